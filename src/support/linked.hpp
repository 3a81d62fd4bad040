#pragma once

#include <string>
#include <vector>

namespace gpushim {

// What a program's dynamic section says. Both are empty for a file that is not a 64-bit ELF program.
struct Linked {
  std::vector<std::string> libraries;
  std::vector<std::string> run_path;  // with $ORIGIN filled in
};

// Reads a few kilobytes, however large the file.
Linked read_linked(const std::string& path);

}  // namespace gpushim
