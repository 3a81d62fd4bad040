#pragma once

#include <sys/wait.h>

#include "support/harness.hpp"
#include "support/process.hpp"

namespace test {

inline gpushim::Finished run_hostc(std::vector<std::string> options, std::string_view input) {
  options.insert(options.begin(), HOSTC);
  return gpushim::run_program(options, input);
}

// -1 if it was killed.
inline int exit_status(const gpushim::Finished& finished) {
  const int status = finished.wait_status.value();
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace test
