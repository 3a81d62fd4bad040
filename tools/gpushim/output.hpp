// The files that a build system waits for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpushim::command {

// A file that appears whole or not at all. Making one early shows a bad path before any long work.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);

  void write(std::string_view contents) const;

 private:
  std::string name_;
  std::string path_;  // with links followed
  bool in_place_;     // a device, a pipe or a link to no named file, which must not be replaced
};

// "target: input...", as Make, Ninja and CMake read it.
std::string depfile_text(const std::string& target, const std::vector<std::string>& inputs);

}  // namespace gpushim::command
