// Text as editors save it, made into the one form that every compiler reads alike.
#pragma once

#include <string>
#include <string_view>

namespace gpushim {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// What a text needed, in rising order of the compilers that cannot do without.
enum class Repair {
  none,       // or only CRLF
  for_nvrtc,  // Clang reads the text the same either way
  for_all,
};

// Removes a byte-order mark and a final Ctrl-Z or NUL, and ends each line with LF.
Repair make_plain(std::string& text);

// The same for C++, where a backslash also continues its line across blanks, and not past the end of the file.
Repair make_plain_source(std::string& text);

// Why plain text is no text after all, to follow a file's name in a message. Empty if it is text.
std::string why_not_text(std::string_view plain);

// Plain source. Refuses what is not text or is too large.
std::string clean_source(std::string source, const std::string& name);

// Plain source too. One that is not text becomes an #error, since it may never really be included.
std::string read_header(const std::string& path);

// A directive that makes the next line the first of that file.
std::string line_one_of(std::string_view path);

}  // namespace gpushim
