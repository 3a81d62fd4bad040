// Compile options, as every compiler takes them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compile/limits.hpp"

namespace gpushim {

struct Options {
  std::string name;                  // the source's file name; empty for a string
  std::vector<std::string> macros;   // "-DNAME=VALUE" and "-UNAME", in order
  std::vector<std::string> folders;  // of -I, in order
  std::string standard = "c++17";
  bool fast_math = false;
  std::vector<std::string> kernels;  // --kernel= expressions
  std::vector<std::string> nvrtc_flags;
  std::vector<std::string> hiprtc_flags;
  std::vector<std::string> hostc_flags;

  // What the log calls the source.
  std::string file_name() const { return name.empty() ? "source.cu" : name; }

  bool operator==(const Options&) const = default;
};

// Refuses what it does not know, and lists what it does.
Options parse_options(std::span<const std::string> words);

}  // namespace gpushim
