// PTX does not tell a 64-bit integer from a pointer, and an extern "C" kernel's symbol does not either. This asks the
// compiler, by adding to the source an empty function with each such kernel's parameters, whose symbol is mangled.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "support/program.hpp"

namespace gpushim {

class KindProbe {
 public:
  explicit KindProbe(std::string_view source);

  // What to append to the source; empty if there is nothing to ask. The kernels' names are only guessed from the text,
  // so a compile that fails with it must be tried again without.
  std::string appendix() const;

  // Narrows the kinds of the program's parameters, from the PTX of the source with its appendix.
  void apply(std::string_view ptx, Program& program) const;

  // The same from the symbols of functions, which need not all be probes.
  void apply(std::span<const std::string_view> symbols, Program& program) const;

 private:
  std::vector<std::string> names_;  // sorted
};

}  // namespace gpushim
