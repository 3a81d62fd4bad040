// Symbols, and what is read from the C++ library's demangling of them.
#include "compile/names.hpp"

#include "fuzz.hpp"

namespace gpushim::fuzz {

void check(std::string_view input) {
  const std::string symbol(input);
  const std::string name = source_name(symbol);
  REQUIRE(signature(symbol).starts_with(name));
  REQUIRE(symbol.starts_with("_Z") || name == symbol);
  REQUIRE(name_key(" " + name) == name_key(name));
  last_template_argument(symbol);
  // Kinds only narrow, and never to nothing.
  for (std::size_t count = 1; count <= 3; ++count) {
    constexpr std::uint8_t kBefore = kInteger | kPointer;
    std::vector<Parameter> parameters(count, {0, 8, kBefore});
    narrow_kinds(parameters, symbol);
    for (const Parameter& parameter : parameters) REQUIRE(parameter.kinds != 0 && (parameter.kinds & ~kBefore) == 0);
  }
}

}  // namespace gpushim::fuzz
