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
  // `next` is #include_next, and `data` is #embed.
  enum Use { include, next, data };

  Form form = unknown;
  std::string_view name;
  bool quoted = false;
  Use use = include;
};

struct Definition {
  std::string_view macro;
  Operand value;
};

// Removes each backslash that ends a line, with the line's end. Without this, the other functions miss a directive
// that is split within a word.
void join_spliced_lines(std::string& text);

// The operands of #include, #include_next, #import, #embed and the __has_ tests for them.
std::vector<Operand> included_by(std::string_view text);

// What each #define makes its macro stand for.
std::vector<Definition> definitions_in(std::string_view text);

// The identifiers and numbers in the text.
std::vector<std::string_view> words_of(std::string_view text);

// __DATE__ or one of its kind, if the text has any.
std::optional<std::string_view> clock_macro(std::string_view text);

}  // namespace gpushim
