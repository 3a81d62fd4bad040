#include "compile/options.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "support/error.hpp"

namespace gpushim {
namespace {

constexpr std::array<std::string_view, 4> kStandards = {"c++11", "c++14", "c++17", "c++20"};

void check_macro(std::string_view definition, const std::string& word) {
  const std::string_view name = definition.substr(0, definition.find_first_of("=("));
  const auto in_name = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 || !std::ranges::all_of(name, in_name)) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "option '", word, "' does not start with a macro's name; give each option as a ",
         "string of its own");
  }
}

void add_option(Options& options, const std::string& word) {
  // Compilers paste options into source text, where a line break would start new code.
  if (word.find_first_of("\r\n") != std::string::npos) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "option '", word, "' holds a line break");
  }
  std::string value;
  const auto is = [&](std::string_view prefix) {
    if (!word.starts_with(prefix)) return false;
    value = word.substr(prefix.size());
    if (value.empty()) fail(GPUSHIM_ERROR_INVALID_VALUE, "option '", word, "' lacks its value");
    return true;
  };
  if (is("-D") || is("-U")) {
    check_macro(value, word);
    options.macros.push_back(word);
  } else if (is("-I")) {
    options.folders.push_back(value);
  } else if (is("--std=") || is("-std=")) {
    if (std::ranges::find(kStandards, value) == kStandards.end()) {
      fail(GPUSHIM_ERROR_INVALID_VALUE, "option '", word,
           "' is not understood; valid standards: ", join({kStandards.begin(), kStandards.end()}));
    }
    options.standard = value;
  } else if (word == "--fast-math") {
    options.fast_math = true;
  } else if (is("--kernel=")) {
    if (std::ranges::find(options.kernels, value) == options.kernels.end()) options.kernels.push_back(value);
  } else if (is("--name=")) {
    options.name = value;
  } else if (is("--nvrtc=")) {
    options.nvrtc_flags.push_back(value);
  } else if (is("--hiprtc=")) {
    options.hiprtc_flags.push_back(value);
  } else if (is("--hostc=")) {
    options.hostc_flags.push_back(value);
  } else {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "option '", word,
         "' is not understood; valid options: -DNAME=VALUE, -UNAME, -IDIR, --std=c++17, --fast-math, --kernel=EXPR, "
         "--name=FILE, and --nvrtc=FLAG, --hiprtc=FLAG or --hostc=FLAG for a flag of one compiler");
  }
}

}  // namespace

Options parse_options(std::span<const std::string> words) {
  Options options;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string word = words[i];
    if ((word == "-D" || word == "-U" || word == "-I") && i + 1 < words.size()) word += words[++i];
    if (!word.empty()) add_option(options, word);
  }
  return options;
}

std::string clean_source(std::string source, const std::string& name) {
  if (source.size() > kMaxSourceBytes) {
    fail(GPUSHIM_ERROR_LIMIT_EXCEEDED, name, " is larger than the limit of ", readable_bytes(kMaxSourceBytes));
  }
  if (const std::size_t at = source.find('\0'); at != std::string::npos) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, name, " has a NUL byte at offset ", at,
         ", so it is UTF-16 or not text; save it as UTF-8");
  }
  if (source.starts_with("\xEF\xBB\xBF")) source.erase(0, 3);
  return source;
}

}  // namespace gpushim
