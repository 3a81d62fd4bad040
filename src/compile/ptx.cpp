// The kernels and variables of PTX, read from its declarations.
#include <algorithm>
#include <charconv>
#include <utility>

#include "compile/image.hpp"
#include "compile/letters.hpp"

namespace gpushim {
namespace {

[[noreturn]] void damaged(std::string_view why) {
  fail(GPUSHIM_ERROR_INVALID_IMAGE, "the PTX is truncated or damaged: ", why);
}

bool in_word(char letter) { return in_identifier(letter) || letter == '$' || letter == '%'; }

// Words, directives and single punctuation marks, without comments.
class Tokens {
 public:
  explicit Tokens(std::string_view ptx) : all_(ptx), rest_(ptx) {}

  // Empty at the end.
  std::string_view next() {
    while (!rest_.empty()) {
      if (rest_[0] == ' ' || (rest_[0] >= '\t' && rest_[0] <= '\r')) {
        rest_.remove_prefix(1);
      } else if (rest_.starts_with("//")) {
        take(std::min(rest_.find('\n'), rest_.size()));
      } else if (rest_.starts_with("/*")) {
        const std::size_t end = rest_.find("*/", 2);
        if (end == std::string_view::npos) damaged("a comment does not end");
        take(end + 2);
      } else {
        return take(token_length());
      }
    }
    return {};
  }

  std::string_view required() {
    const std::string_view token = next();
    if (token.empty()) damaged("it ends inside a declaration or a body");
    return token;
  }

  std::uint32_t number() {
    std::string_view token = required();
    const bool hexadecimal = token.starts_with("0x");
    if (hexadecimal) token.remove_prefix(2);
    std::uint16_t value = 0;
    if (std::from_chars(token.begin(), token.end(), value, hexadecimal ? 16 : 10).ec != std::errc()) {
      damaged(text("'", token, "' is not a parameter's size or alignment"));
    }
    return value;
  }

  // After an opening brace.
  void skip_body() {
    for (std::size_t depth = 1; depth > 0;) {
      const std::string_view token = required();
      if (token == "{") ++depth;
      if (token == "}") --depth;
    }
  }

 private:
  std::size_t token_length() const {
    std::size_t length = 1;
    if (rest_[0] == '"') {
      length = rest_.find('"', 1) + 1;  // a backslash escapes nothing
      if (length == 0) damaged("a string does not end");
    } else if (rest_[0] == '.' || in_word(rest_[0])) {
      while (length < rest_.size() && in_word(rest_[length])) ++length;
    } else if (!is_ascii(rest_[0])) {
      damaged(text("line ", std::count(all_.begin(), rest_.begin(), '\n') + 1, " has a letter that is not ASCII"));
    }
    return length;
  }

  std::string_view take(std::size_t length) {
    const std::string_view token = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return token;
  }

  std::string_view all_;
  std::string_view rest_;
};

// The bytes of a type such as ".u32", or 0 for another token.
std::uint32_t type_bytes(std::string_view token) {
  if (token.size() < 3 || token[0] != '.' || !std::string_view("bsuf").contains(token[1])) return 0;
  std::uint8_t bits = 0;
  const auto [end, error] = std::from_chars(token.begin() + 2, token.end(), bits);
  return error == std::errc() && end == token.end() ? bits / 8 : 0;
}

std::uint8_t scalar_kinds(char type, std::uint32_t bytes) {
  if (type == 'f') return kFloat;
  // Newer compilers write .b32 and .b64 for every type, and older ones .u64 for a pointer.
  return kInteger | (type == 'b' ? kFloat : 0) | (bytes == 8 ? kPointer : 0);
}

// Reads such as `.param .u64 .ptr .align 8 x` and `.param .align 16 .b8 v[16]`, up to the comma or parenthesis after
// it.
Parameter read_parameter(Tokens& tokens, std::string_view& token, std::uint32_t offset) {
  Parameter parameter;
  std::uint32_t alignment = 1;
  for (; token != "," && token != ")"; token = tokens.required()) {
    if (const std::uint32_t bytes = type_bytes(token); bytes != 0) {
      parameter.size = bytes;
      parameter.kinds = scalar_kinds(token[1], bytes);
      alignment = std::max(alignment, bytes);
    } else if (token == ".ptr") {
      parameter.kinds = kPointer;
    } else if (token == ".align" && parameter.kinds != kPointer) {
      alignment = std::max(alignment, tokens.number());
    } else if (token == "[") {
      if (__builtin_mul_overflow(parameter.size, tokens.number(), &parameter.size)) parameter.size = 0;
      parameter.kinds = kStruct;
    }
  }
  if (parameter.size == 0 || !std::has_single_bit(alignment)) damaged("a kernel parameter has no valid type");
  if (align_up(offset, alignment) + parameter.size > UINT32_MAX) damaged("a kernel's parameters take over 4 GiB");
  parameter.offset = static_cast<std::uint32_t>(align_up(offset, alignment));
  return parameter;
}

// After `.entry`. Adds the kernel unless this is only its declaration.
void read_entry(Tokens& tokens, Program& program) {
  KernelInfo kernel{std::string(tokens.required()), {}, {}};
  if (!in_word(kernel.symbol[0])) damaged("a kernel has no name");
  std::string_view token = tokens.required();
  if (token == "(") {
    for (std::uint32_t end = 0; token != ")" && (token = tokens.required()) != ")";) {
      const Parameter& parameter = kernel.parameters.emplace_back(read_parameter(tokens, token, end));
      end = parameter.offset + parameter.size;
    }
  }
  for (std::string_view before; token != "{"; before = std::exchange(token, tokens.required())) {
    if (token == ";" && !before.starts_with('"')) return;  // not the end of a .pragma
  }
  tokens.skip_body();
  program.kernels.push_back(std::move(kernel));
}

// After `.global` or `.const`.
void read_variable(Tokens& tokens, Program& program) {
  std::string_view name;
  std::string_view token = tokens.required();
  for (; token != "[" && token != "=" && token != ";"; token = tokens.required()) {
    if (in_word(token[0])) name = token;
  }
  while (token != ";") token = tokens.required();
  if (!name.empty() && !name.contains('$')) program.globals.emplace_back(name);
}

}  // namespace

Program describe_ptx(std::string_view ptx) {
  Tokens tokens(ptx);
  if (tokens.next() != ".version") damaged("it does not start with .version");
  Program program;
  for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (token == ".entry") {
      read_entry(tokens, program);
    } else if (token == ".global" || token == ".const") {
      read_variable(tokens, program);
    } else if (token == "{") {
      tokens.skip_body();
    }
  }
  return program;
}

}  // namespace gpushim
