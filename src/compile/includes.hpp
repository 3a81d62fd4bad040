// The files that a compile may read, found with no compiler: for the cache's key, for depfiles, and to see which of
// them a compiler would misread.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compile/options.hpp"
#include "compile/saved_text.hpp"
#include "support/function_ref.hpp"

namespace gpushim {

struct Includes {
  // A header that a macro names.
  struct Computed {
    std::string includer;
    std::string name;
    bool quoted;
  };

  std::vector<std::string> paths;
  std::string contents;  // each path with the digest of its file
  std::string versions;  // each file's inode and change time, which show an edit even if it was undone
  std::string unknown;   // why these files and the options may not settle the result; empty if they do

  Repair repair = Repair::none;      // the most that any of the user's headers needs
  std::vector<std::string> for_all;  // those that no compiler reads as they are
  std::vector<Computed> computed;
};

// Errs on the side of more: it follows every directive, also in comments and under a false #if, into every folder
// that has the file. `compiler_folders` is asked only if there is something to look for. Throws if the headers are
// beyond a limit, or if one is a pipe.
Includes scan_includes(std::string_view source, const Options& options,
                       FunctionRef<std::vector<std::string>()> compiler_folders);

// Without the headers that come with a compiler.
Includes scan_own_includes(std::string_view source, const Options& options);

}  // namespace gpushim
