// Compile options and the names of targets. A NUL ends each word of the input.
#include "compile/options.hpp"

#include <algorithm>

#include "compile/flag_files.hpp"
#include "compile/targets.hpp"
#include "fuzz.hpp"

namespace gpushim::fuzz {
namespace {

std::vector<std::string> spelled(const Options& options) {
  std::vector<std::string> words = options.macros;
  const auto add = [&](const char* prefix, const std::vector<std::string>& values) {
    for (const std::string& value : values) words.push_back(prefix + value);
  };
  if (!options.name.empty()) add("--name=", {options.name});
  if (options.fast_math) words.emplace_back("--fast-math");
  add("--std=", {options.standard});
  add("-I", options.folders);
  add("--kernel=", options.kernels);
  add("--nvrtc=", options.nvrtc_flags);
  add("--hiprtc=", options.hiprtc_flags);
  add("--hostc=", options.hostc_flags);
  return words;
}

}  // namespace

void check(std::string_view input) {
  std::vector<std::string> words(1);
  for (const char letter : input) {
    if (letter == '\0') {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  // Code runs on the device that it is named for.
  if (const auto backend = backend_of(words[0])) REQUIRE(fitness(words[0], {*backend, words[0]}));

  const auto options = unless_refused(GPUSHIM_ERROR_INVALID_VALUE, [&] { return parse_options(words); });
  if (!options) return;
  words = spelled(*options);
  REQUIRE(parse_options(words) == *options);
  REQUIRE(join(words).find_first_of("\r\n") == std::string::npos);
  const FlagFiles files = read_flags(*options);
  REQUIRE(std::ranges::search(files.folders, options->folders).begin() == files.folders.begin());
}

}  // namespace gpushim::fuzz
