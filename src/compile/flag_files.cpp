#include "compile/flag_files.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "support/files.hpp"

namespace gpushim {
namespace {

// The rest of a flag that starts in one of these ways.
std::optional<std::string> value_of(std::string_view flag, std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (flag.starts_with(prefix) && flag.size() > prefix.size()) return std::string(flag.substr(prefix.size()));
  }
  return std::nullopt;
}

// Whether a flag that we do not know could make the compiler read or write a file.
bool may_name_file(std::string_view flag) {
  constexpr std::array kSigns = {"/", "include", "file", "path", "dir", "config", "pch", "dump", "temps", "-Wp,"};
  const std::size_t equals = flag.rfind('=');
  return !flag.starts_with('-') || flag.starts_with("-i") || flag.starts_with("-I") ||
         std::ranges::any_of(kSigns, [&](const char* sign) { return flag.contains(sign); }) ||
         (equals != std::string_view::npos && exists(std::string(flag.substr(equals + 1))));
}

void read_flag(const std::string& flag, FlagFiles& files) {
  if (auto definition = value_of(flag, {"-D", "--define-macro="})) {
    if (const std::size_t at = definition->find('='); at != std::string::npos) (*definition)[at] = ' ';
    files.text += text("#define ", *definition, "\n\n");  // the value may end in a backslash
  } else if (const auto folder = value_of(flag, {"--include-path=", "-I=", "-I", "-isystem", "-iquote"})) {
    files.folders.push_back(*folder);
  } else if (const auto file = value_of(flag, {"--pre-include=", "-include="})) {
    files.text += text("#include \"", *file, "\"\n");
  } else if (files.unknown.empty() && may_name_file(flag)) {
    files.unknown = flag;
  }
}

}  // namespace

FlagFiles read_flags(const Options& options) {
  FlagFiles files{options.folders};
  // NVRTC searches the source's folder for every include.
  files.folders.push_back(folder_of(options.file_name()));
  for (const std::string& macro : options.macros) {
    if (macro.starts_with("-D")) read_flag(macro, files);
  }
  for (const auto* flags : {&options.nvrtc_flags, &options.hiprtc_flags, &options.hostc_flags}) {
    for (const std::string& flag : *flags) read_flag(value_of(flag, {"--clang="}).value_or(flag), files);
  }
  for (const std::string& expression : options.kernels) files.text += expression + "\n";
  return files;
}

}  // namespace gpushim
