#include "compile/rtc.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/files.hpp"

namespace gpushim {
namespace {

// With -D, a macro such as T or N would also rewrite the header that the compiler has built in.
std::string macro_header(const Options& options) {
  std::string lines;
  for (const std::string& macro : options.macros) {
    const std::size_t equals = std::min(macro.find('='), macro.size());
    const std::string name = macro.substr(2, equals - 2);
    lines += text("#undef ", name.substr(0, name.find('(')), "\n");
    // The empty line takes the continuation of a value that ends in a backslash.
    if (macro[1] == 'D')
      lines += text("#define ", name, " ", equals < macro.size() ? macro.substr(equals + 1) : "1", "\n\n");
  }
  return lines;
}

}  // namespace

void RtcApi::bind(const Library& library, gpushim_backend vendor) {
  const bool is_cuda = vendor == GPUSHIM_BACKEND_CUDA;
  name = is_cuda ? "NVRTC" : "hiprtc";
#define GPUSHIM_FUNCTION(member, required, nvrtc, hiprtc, parameters) \
  library.resolve(member, is_cuda ? #nvrtc : #hiprtc, required);
#include "compile/rtc_functions.def"
#undef GPUSHIM_FUNCTION
}

void name_kernels(Program& program, const Options& options, FunctionRef<std::string(const std::string&)> key_of_symbol,
                  FunctionRef<std::string(std::size_t)> key_of_option) {
  if (options.kernels.empty()) return;
  std::map<std::string, KernelInfo*> kernels;
  for (KernelInfo& kernel : program.kernels) kernels[key_of_symbol(kernel.symbol)] = &kernel;
  for (std::size_t i = 0; i < options.kernels.size(); ++i) {
    KernelInfo* const kernel = kernels[key_of_option(i)];
    if (kernel == nullptr)
      fail(GPUSHIM_ERROR_COMPILE_FAILED, "--kernel=", options.kernels[i], " does not name a kernel");
    kernel->expressions.push_back(options.kernels[i]);
  }
}

RtcProgram::RtcProgram(const RtcApi& api, const std::string& source, const std::string& name,
                       std::span<const EmbeddedFile> headers, const Options& options,
                       const std::map<std::string, std::string>& own_headers)
    : api_(api) {
  const std::string macros = macro_header(options) + "\n";
  std::vector<const char*> names = {kMacroHeader};
  std::vector<const char*> contents = {macros.c_str()};
  for (const auto& [own_name, own_contents] : own_headers) {
    names.push_back(own_name.c_str());
    contents.push_back(own_contents.c_str());
  }
  for (const EmbeddedFile& header : headers) {
    // Headers in memory would be found first.
    const auto has_it = [&](const std::string& folder) { return exists(text(folder, "/", header.name)); };
    if (own_headers.contains(std::string(header.name)) || std::ranges::any_of(options.folders, has_it)) continue;
    // NOLINTBEGIN(bugprone-suspicious-stringview-data-usage)
    names.push_back(header.name.data());
    contents.push_back(header.contents.empty() ? "\n" : header.contents.data());  // hiprtc refuses an empty one
    // NOLINTEND(bugprone-suspicious-stringview-data-usage)
  }
  check(api.create(&program_, source.c_str(), name.c_str(), static_cast<int>(names.size()), contents.data(),
                   names.data()));
}

int RtcProgram::compile(const std::vector<std::string>& flags) {
  std::vector<const char*> pointers;
  pointers.reserve(flags.size());
  for (const std::string& flag : flags) pointers.push_back(flag.c_str());
  return api_.compile(program_, static_cast<int>(pointers.size()), pointers.data());
}

std::string RtcProgram::log() const {
  std::string log = output(api_.log_size, api_.log);
  log.erase(log.find_last_not_of(std::string_view("\n\0", 2)) + 1);
  return log;
}

std::string RtcProgram::output(int (*get_size)(void*, std::size_t*), int (*get)(void*, char*)) const {
  std::size_t size = 0;
  check(get_size(program_, &size));
  std::string bytes(size, '\0');
  if (size > 0) check(get(program_, bytes.data()));
  return bytes;
}

void RtcProgram::check(int result) const {
  constexpr int kOutOfMemory = 1;
  if (result == 0) return;
  fail(result == kOutOfMemory ? GPUSHIM_ERROR_OUT_OF_MEMORY : GPUSHIM_ERROR_VENDOR, api_.name, " failed with code ",
       result);
}

}  // namespace gpushim
