// Giving a compiler plain copies of the user's headers, where it would refuse or misread the files as they were saved.
// Both kinds are empty if there is no need.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compile/options.hpp"
#include "support/files.hpp"

namespace gpushim {

// NVRTC finds a header in memory only by the name in the directive, which may stand for several files. So it gets a
// copy of every header, and the directives in them and in the source are rewritten to name the copies.
struct NvrtcCopies {
  NvrtcCopies(const std::string& original, const Options& options);

  std::string source;
  std::map<std::string, std::string> headers;
};

// Clang can be told to read one file for another.
class ClangCopies {
 public:
  ClangCopies(const std::string& source, const Options& options);

  // For Clang's front end, in this process or a child, while this object lives.
  const std::vector<std::string>& flags() const { return flags_; }

 private:
  std::vector<Descriptor> files_;
  std::vector<std::string> flags_;
};

}  // namespace gpushim
