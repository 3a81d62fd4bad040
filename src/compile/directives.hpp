// Finding preprocessor directives in text. Nothing here keeps track of comments, strings or conditions, so it finds
// too much, and no odd quote or comment can hide a directive from it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpushim {

// What stands where a header is named.
struct Operand {
  // `tokens` is a definition such as <a/b.h>: a header's name, unless one of its words is a macro too.
  enum Form { header, macro, tokens, unknown };
  Form form = unknown;
  std::string_view name;
};

// Removes each backslash that ends a line, with the line's end. The other functions expect this.
void join_spliced_lines(std::string& text);

// The operands of #include, #include_next, #import, #embed and the __has_ tests for them.
std::vector<Operand> included_by(std::string_view text);

// What each #define of the macro makes it stand for.
std::vector<Operand> definitions_of(std::string_view macro, std::string_view text);

// The identifiers and numbers in the text.
std::vector<std::string_view> words_of(std::string_view text);

// __DATE__ or one of its kind, if the text has any.
std::optional<std::string_view> clock_macro(std::string_view text);

}  // namespace gpushim
