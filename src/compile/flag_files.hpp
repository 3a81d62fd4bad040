// What the options, and the flags for one compiler among them, say about the files that a compile reads.
#pragma once

#include <string>
#include <vector>

#include "compile/options.hpp"

namespace gpushim {

struct FlagFiles {
  std::vector<std::string> folders;  // that any compiler searches
  std::string text;                  // the macros, forced includes and kernel names, as source
  std::string unknown;               // a flag that may name a file in some other way
};

FlagFiles read_flags(const Options& options);

}  // namespace gpushim
