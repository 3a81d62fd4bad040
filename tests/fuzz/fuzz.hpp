// What the fuzz targets share.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "support/error.hpp"

// Stops the run as a crash would, so that libFuzzer keeps the input.
#define REQUIRE(property) ::gpushim::fuzz::require(static_cast<bool>(property), #property, __FILE__, __LINE__)

namespace gpushim::fuzz {

// Each target defines this.
void check(std::string_view input);

inline void require(bool holds, const char* property, const char* file, int line) {
  if (holds) return;
  std::fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, property);
  std::abort();
}

// Nothing if the parser refuses the input. It may do that with this status only, and in no other way.
template <class Parse>
auto unless_refused(gpushim_status status, const Parse& parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const Error& error) {
    REQUIRE(error.status() == status);
    return std::nullopt;
  }
}

// Text with LF, as it is saved with another line end.
inline std::string with_line_ends(std::string_view plain, std::string_view end) {
  std::string saved;
  for (const char& letter : plain) saved += letter == '\n' ? end : std::string_view(&letter, 1);
  return saved;
}

}  // namespace gpushim::fuzz
