// Running another program, and the files in memory that carry its input and output.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace gpushim {

// A file with no name on any disk.
Descriptor memory_file(std::string_view contents = {});

struct Finished {
  std::string output;
  std::string errors;
  std::optional<int> wait_status;  // lost if the application ignores SIGCHLD or reaps every child
};

// Runs the program at the path command[0], with no shell, and waits for it.
Finished run_program(const std::vector<std::string>& command, std::string_view input);

}  // namespace gpushim
