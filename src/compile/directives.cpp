#include "compile/directives.hpp"

#include <algorithm>
#include <cstring>

#include "compile/letters.hpp"

namespace gpushim {
namespace {

constexpr std::string_view kBlanks = " \t\f\v";

// Headers run to megabytes, and memmem is several times faster than string_view::find.
std::size_t search(std::string_view text, std::string_view word, std::size_t from = 0) {
  const void* found = memmem(text.data() + from, text.size() - from, word.data(), word.size());
  return found == nullptr ? kNowhere : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

bool in_word(char letter) { return in_identifier(letter) || letter == '$' || !is_ascii(letter); }

std::string_view take_word(std::string_view& rest) {
  const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, in_word));
  rest.remove_prefix(word.size());
  return word;
}

// Skips blanks and comments within one logical line.
std::string_view skip_space(std::string_view rest) {
  for (;;) {
    rest.remove_prefix(std::min(rest.find_first_not_of(kBlanks), rest.size()));
    const bool splice = rest.starts_with("\\\n");
    if (!splice && !rest.starts_with("/*")) return rest;
    const std::size_t end = splice ? 0 : search(rest, "*/", 2);
    rest.remove_prefix(end == kNowhere ? rest.size() : end + 2);
  }
}

std::string_view without_final_blanks(std::string_view text) {
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

// A comment may lie between the # and the word.
bool opens_directive(std::string_view before) {
  before = without_final_blanks(before);
  return before.ends_with('#') || before.ends_with("%:") || before.ends_with("?\?=") || before.ends_with("*/");
}

bool ends_line(std::string_view rest) {
  return rest.empty() || rest.starts_with('\n') || rest.starts_with('\r') || rest.starts_with("//");
}

// Nothing if the text cannot name a header.
std::optional<Operand> read_operand(std::string_view rest) {
  rest = skip_space(rest);
  if (rest.starts_with('"') || rest.starts_with('<')) {
    const std::size_t end = rest.find_first_of(rest.starts_with('"') ? "\"\n" : ">\n", 1);
    if (end == kNowhere || rest[end] == '\n') return std::nullopt;
    return Operand{Operand::header, rest.substr(1, end - 1), rest.starts_with('"')};
  }
  const std::string_view word = take_word(rest);
  if (word.empty()) return std::nullopt;
  return Operand{skip_space(rest).starts_with('(') ? Operand::unknown : Operand::macro, word};
}

// `rest` follows __has_include or its like, and `before` leads up to it.
std::optional<Operand> read_test(std::string_view before, std::string_view rest) {
  before = without_final_blanks(before);
  rest = skip_space(rest);
  if (before.ends_with("define")) return std::nullopt;  // a stand-in for compilers that lack the test
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const bool in_macro = line.contains("define ") || line.contains("define\t");
  if (!rest.starts_with('(')) return in_macro ? std::optional(Operand()) : std::nullopt;
  const auto operand = read_operand(rest.substr(1));
  return in_macro && operand && operand->form == Operand::macro ? Operand() : operand;  // it may be a parameter
}

}  // namespace

void join_spliced_lines(std::string& text) {
  std::size_t kept = 0;
  for (std::size_t from = 0; from < text.size();) {
    const std::size_t slash = std::min(text.find('\\', from), text.size());
    const std::size_t after = text.find_first_not_of(" \t\r", slash + 1);
    const bool splice = after != kNowhere && text[after] == '\n';
    const std::size_t end = splice ? slash : std::min(slash + 1, text.size());
    if (kept != from) std::memmove(&text[kept], &text[from], end - from);
    kept += end - from;
    from = splice ? after + 1 : end;
  }
  text.resize(kept);
}

std::vector<Operand> included_by(std::string_view text) {
  constexpr std::string_view kTest = "__has_";
  std::vector<Operand> operands;
  for (const std::string_view stem : {"include", "import", "embed"}) {
    for (std::size_t at = search(text, stem); at != kNowhere; at = search(text, stem, at + 1)) {
      const std::string_view before = text.substr(0, at);
      std::string_view rest = text.substr(at);
      const std::string_view word = take_word(rest);
      if (word != stem && word != "include_next") continue;
      auto operand = before.ends_with(kTest)   ? read_test(before.substr(0, at - kTest.size()), rest)
                     : opens_directive(before) ? read_operand(rest)
                                               : std::nullopt;
      if (!operand) continue;
      operand->use = word != stem ? Operand::next : word == "embed" ? Operand::data : Operand::include;
      operands.push_back(*operand);
    }
  }
  return operands;
}

std::vector<Definition> definitions_in(std::string_view text) {
  constexpr std::string_view kDefine = "define";
  std::vector<Definition> definitions;
  for (std::size_t at = search(text, kDefine); at != kNowhere; at = search(text, kDefine, at + 1)) {
    if (!opens_directive(text.substr(0, at))) continue;
    std::string_view rest = skip_space(text.substr(at + kDefine.size()));
    const std::string_view macro = take_word(rest);
    rest = skip_space(rest);
    Operand operand = read_operand(rest).value_or(Operand());
    if (operand.form == Operand::macro && !ends_line(skip_space(rest.substr(operand.name.size())))) operand = {};
    if (operand.form == Operand::header && rest.starts_with('<')) {
      operand.form = operand.name.find_first_of(" \t*") == kNowhere ? Operand::tokens : Operand::unknown;
    }
    definitions.push_back({macro, operand});
  }
  return definitions;
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    if (in_word(text.front())) {
      words.push_back(take_word(text));
    } else {
      text.remove_prefix(1);
    }
  }
  return words;
}

std::optional<std::string_view> clock_macro(std::string_view text) {
  for (const std::string_view macro : {"__DATE__", "__TIME__", "__TIMESTAMP__"}) {
    if (search(text, macro) != kNowhere) return macro;
  }
  return std::nullopt;
}

}  // namespace gpushim
