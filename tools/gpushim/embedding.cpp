#include "embedding.hpp"

#include <algorithm>
#include <filesystem>
#include <functional>

#include "compile/letters.hpp"
#include "support/error.hpp"

namespace gpushim::command {
namespace {

// Fortran allows 63 characters, and "_bytes" is added.
constexpr std::size_t kLongestSymbol = 57;

std::string fill_in(std::string_view pattern, const std::string& symbol) {
  std::string out;
  for (const char letter : pattern) out += letter == '@' ? symbol : std::string(1, letter);
  return out;
}

constexpr std::string_view kDeclarations = R"(#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
/* The arguments for gpushim_module_load. */
const void* @_data(void);
size_t @_size(void);
#ifdef __cplusplus
}
#endif
)";

// A string compiles many times faster than a list of numbers.
constexpr std::string_view kBeforeBytes = R"(
#pragma GCC diagnostic ignored "-Woverlength-strings"
static const char @_text[] =)";

constexpr std::string_view kAfterBytes = R"(;

const void* @_data(void) { return @_text; }
size_t @_size(void) { return sizeof @_text - 1; }
)";

constexpr std::string_view kFortran = R"(! Written by gpushim pack.
module @
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_int8_t, c_ptr, c_size_t
  implicit none
  private
  public :: @_bytes

  interface
    type(c_ptr) function address() &
      bind(C, name="@_data")
      import :: c_ptr
      implicit none
    end function
    integer(c_size_t) function length() &
      bind(C, name="@_size")
      import :: c_size_t
      implicit none
    end function
  end interface

contains

  ! The image for gpushim_module_load. It is read-only.
  function @_bytes() result(bytes)
    integer(c_int8_t), pointer, contiguous :: bytes(:)
    call c_f_pointer(address(), bytes, [length()])
  end function
end module
)";

constexpr std::string_view kNotice = "/* Written by gpushim pack. */\n";

}  // namespace

std::string choose_symbol(const std::string& asked, const std::string& output) {
  std::string symbol = asked;
  if (asked.empty()) {
    symbol = std::filesystem::path(output).stem();
    std::ranges::replace_if(symbol, std::not_fn(in_identifier), '_');
    symbol = text(is_alphabetic(symbol[0]) ? "" : "k", symbol, symbol.ends_with("_bundle") ? "" : "_bundle");
  }
  if (!is_alphabetic(symbol[0]) || !std::ranges::all_of(symbol, in_identifier) || symbol.size() > kLongestSymbol) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "'", symbol, "' cannot name the bundle in a program; give --symbol a letter ",
         "followed by letters, digits and underscores, ", kLongestSymbol, " at most");
  }
  return symbol;
}

std::string c_source(const std::string& symbol, std::string_view bundle) {
  constexpr std::size_t kBytesInLine = 28;
  std::string out = text(kNotice, fill_in(kDeclarations, symbol), fill_in(kBeforeBytes, symbol));
  for (std::size_t at = 0; at < bundle.size(); at += kBytesInLine) {
    out += "\n  \"";
    for (const unsigned char byte : bundle.substr(at, kBytesInLine)) {
      const char escape[] = {'\\', char('0' + byte / 64), char('0' + byte / 8 % 8), char('0' + byte % 8)};
      out.append(escape, sizeof escape);
    }
    out += '"';
  }
  return out + fill_in(kAfterBytes, symbol);
}

std::string c_header(const std::string& symbol) { return text(kNotice, fill_in(kDeclarations, symbol)); }

std::string fortran_module(const std::string& symbol) { return fill_in(kFortran, symbol); }

}  // namespace gpushim::command
