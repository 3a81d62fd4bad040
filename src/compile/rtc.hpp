// One compile by NVRTC or hiprtc, whose interfaces differ only in name.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "compile/options.hpp"
#include "gpushim/device.h"
#include "support/embedded.hpp"
#include "support/function_ref.hpp"
#include "support/library.hpp"
#include "support/program.hpp"

namespace gpushim {

struct RtcApi {
  // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GPUSHIM_FUNCTION(member, required, nvrtc, hiprtc, parameters) int(*member) parameters = nullptr;
#include "compile/rtc_functions.def"
#undef GPUSHIM_FUNCTION

  // `vendor` is CUDA or HIP.
  void bind(const Library& library, gpushim_backend vendor);

  const char* name = nullptr;
};

// The header that every program has, with the options' macros. It is for the caller to include.
inline constexpr const char* kMacroHeader = "command-line";

// Gives each --kernel= text to the kernel that it names: the one whose symbol has the key of that option's index.
void name_kernels(Program& program, const Options& options, FunctionRef<std::string(const std::string&)> key_of_symbol,
                  FunctionRef<std::string(std::size_t)> key_of_option);

class RtcProgram {
 public:
  // Of the headers, it leaves out those that the user has a file for. `own_headers` stand in for the user's files.
  RtcProgram(const RtcApi& api, const std::string& source, const std::string& name,
             std::span<const EmbeddedFile> headers, const Options& options,
             const std::map<std::string, std::string>& own_headers = {});
  ~RtcProgram() { api_.destroy(&program_); }
  RtcProgram(const RtcProgram&) = delete;
  RtcProgram& operator=(const RtcProgram&) = delete;

  // Gives the compiler's result, which is 0 for success.
  int compile(const std::vector<std::string>& flags);

  std::string code() const { return output(api_.code_size, api_.code); }
  std::string log() const;
  std::string output(int (*get_size)(void*, std::size_t*), int (*get)(void*, char*)) const;

  // Any function whose first parameter is the program.
  template <class... Parameters>
  void call(int (*function)(void*, Parameters...), std::type_identity_t<Parameters>... args) const {
    check(function(program_, args...));
  }

 private:
  void check(int result) const;

  const RtcApi& api_;
  void* program_ = nullptr;
};

}  // namespace gpushim
