// The files that a compile may read, found with no compiler: for the cache's key and for depfiles.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compile/options.hpp"
#include "support/function_ref.hpp"

namespace gpushim {

struct Includes {
  std::vector<std::string> paths;
  std::string contents;  // each path with the digest of its file
  std::string versions;  // each file's inode and change time, which show an edit even if it was undone
  std::string unknown;   // why these files and the options may not settle the result; empty if they do
};

// Errs on the side of more: it follows every directive, also in comments and under a false #if, into every folder
// that has the file. `compiler_folders` is asked only if there is something to look for.
Includes scan_includes(std::string_view source, const Options& options,
                       FunctionRef<std::vector<std::string>()> compiler_folders);

}  // namespace gpushim
