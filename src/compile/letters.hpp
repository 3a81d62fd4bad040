// Classes of letters in code. Those of <cctype> change with the application's locale.
#pragma once

#include <string_view>

namespace gpushim {

inline constexpr auto kNowhere = std::string_view::npos;

constexpr bool is_ascii(char letter) { return static_cast<unsigned char>(letter) < 0x80; }
constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
constexpr bool is_alphabetic(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}
constexpr bool in_identifier(char letter) { return is_alphabetic(letter) || is_digit(letter) || letter == '_'; }

}  // namespace gpushim
