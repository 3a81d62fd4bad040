#include "compile/options.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "compile/letters.hpp"
#include "support/error.hpp"

namespace gpushim {
namespace {

constexpr std::array<std::string_view, 4> kStandards = {"c++11", "c++14", "c++17", "c++20"};

void check_macro(std::string_view definition, const std::string& word) {
  const std::string_view name = definition.substr(0, definition.find_first_of("=("));
  if (name.empty() || is_digit(name[0]) || !std::ranges::all_of(name, in_identifier)) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "option '", word, "' does not start with a macro's name; give each option as a ",
         "string of its own");
  }
}

void check_limits(std::span<const std::string> words) {
  if (words.size() > kMaxOptions) {
    fail(GPUSHIM_ERROR_LIMIT_EXCEEDED, "there are ", words.size(), " options, and the limit is ", kMaxOptions);
  }
  constexpr std::size_t kShown = 40;
  std::size_t bytes = 0;
  for (const std::string& word : words) {
    if (word.size() > kMaxOptionBytes) {
      fail(GPUSHIM_ERROR_LIMIT_EXCEEDED, "option '", word.substr(0, kShown), "...' is longer than the limit of ",
           readable_bytes(kMaxOptionBytes), "; put it in a header");
    }
    bytes += word.size();
  }
  if (bytes > kMaxAllOptionBytes) {
    fail(GPUSHIM_ERROR_LIMIT_EXCEEDED, "the options together are longer than the limit of ",
         readable_bytes(kMaxAllOptionBytes));
  }
}

void add_option(Options& options, std::set<std::string>& kernels, const std::string& word) {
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
    if (!std::ranges::contains(kStandards, value)) {
      fail(GPUSHIM_ERROR_INVALID_VALUE, "option '", word,
           "' is not understood; valid standards: ", join({kStandards.begin(), kStandards.end()}));
    }
    options.standard = value;
  } else if (word == "--fast-math") {
    options.fast_math = true;
  } else if (is("--kernel=")) {
    if (kernels.insert(value).second) options.kernels.push_back(value);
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
  check_limits(words);
  Options options;
  std::set<std::string> kernels;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string word = words[i];
    if ((word == "-D" || word == "-U" || word == "-I") && i + 1 < words.size()) word += words[++i];
    if (!word.empty()) add_option(options, kernels, word);
  }
  return options;
}

}  // namespace gpushim
