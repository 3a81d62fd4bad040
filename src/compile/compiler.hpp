// From source to a program, whatever the target.
#pragma once

#include <memory>
#include <string>

#include "compile/options.hpp"
#include "support/library.hpp"
#include "support/program.hpp"
#include "support/target.hpp"

namespace gpushim {

struct Compiled {
  Program program;
  std::string log;  // warnings
};

// A compiler fit for one target.
class Compiler {
 public:
  virtual ~Compiler() = default;

  // Such as "NVRTC 12.9".
  virtual std::string description() = 0;

  // All that decides the result apart from the source, its options and its headers: the fingerprint of the compiler's
  // file and the exact architecture. The cache asks for it, so it must load and start nothing.
  virtual std::string identity() = 0;

  // Folders of headers that come with the compiler, searched last. Loads nothing either.
  virtual std::vector<std::string> header_folders() { return {}; }

  // Throws GPUSHIM_ERROR_COMPILE_FAILED with the log. May be called by many threads at once.
  virtual Compiled compile(const std::string& source, const Options& options) = 0;
};

// Throws GPUSHIM_ERROR_LIBRARY_MISSING, saying what to install, if there is none. The places tried are noted.
// For a device that is present, it loads no compiler that has been used before.
std::unique_ptr<Compiler> find_compiler(const Target& target, Attempts& attempts);

// Through the cache. `source` has been through clean_source.
Compiled compile(const std::string& source, const Options& options, const Target& target);

}  // namespace gpushim
