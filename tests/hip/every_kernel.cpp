// Preloaded into a conformance program, this passes each source that the program compiles to the real hiprtc too, for
// the targets in EVERY_KERNEL_TARGETS. The kernels and their parameters must come out as they do from NVRTC.
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <set>
#include <sstream>

#include "compile/compiler.hpp"
#include "compile/names.hpp"
#include "compile/saved_text.hpp"
#include "gpushim/gpushim.h"
#include "support/files.hpp"

namespace {

using namespace gpushim;

constexpr int kSkipped = 77;

// The layout of each kernel's parameters, by its name. Kinds are left out: the images tell them with different
// precision.
std::set<std::string> layouts(const Program& program) {
  std::set<std::string> all;
  for (const KernelInfo& kernel : program.kernels) {
    std::string layout = text(source_name(kernel.symbol), " [", join(kernel.expressions), "]:");
    for (const Parameter& parameter : kernel.parameters) layout += text(" ", parameter.size, "@", parameter.offset);
    all.insert(layout);
  }
  return all;
}

class Checker {
 public:
  // Not into the programs that this one starts.
  Checker() { unsetenv("LD_PRELOAD"); }

  void check(const std::string& text_of_source, Options options) {
    const std::scoped_lock lock(mutex_);
    const std::string source = clean_source(text_of_source, options.file_name());
    options.hostc_flags.clear();
    if (!seen_.insert(text(source, options.standard, join(options.macros))).second) return;
    Program reference;
    try {
      reference = compile(source, options, {GPUSHIM_BACKEND_CUDA, "compute_90"}).program;
    } catch (const Error& error) {
      if (error.status() != GPUSHIM_ERROR_COMPILE_FAILED) complain(source, error.what());
      return;  // only the host takes it
    }
    const char* wanted = std::getenv("EVERY_KERNEL_TARGETS");
    std::istringstream targets(wanted != nullptr ? wanted : "");
    for (std::string target; targets >> target; ++compiles_) {
      try {
        compare(source, reference, compile(source, options, {GPUSHIM_BACKEND_HIP, target}).program);
      } catch (const Error& error) {
        complain(source, error.what());
      }
    }
  }

  ~Checker() {
    if (getpid() != process_) return;
    std::cerr << "hiprtc: " << compiles_ << " compiles, " << failures_ << " failures\n";
    std::fflush(nullptr);
    if (failures_ > 0) std::_Exit(1);
    if (compiles_ == 0) std::_Exit(kSkipped);  // the host has no compiler
  }

 private:
  void compare(const std::string& source, const Program& reference, const Program& program) {
    const auto expected = layouts(reference);
    const auto found = layouts(program);
    if (found != expected) {
      complain(source, text("for ", program.target, ": ", join({found.begin(), found.end()}),
                            "\nfrom NVRTC: ", join({expected.begin(), expected.end()})));
    }
  }

  void complain(const std::string& source, const std::string& what) {
    ++failures_;
    std::cerr << "FAILED: " << what << "\nin this source:\n" << source << "\n";
  }

  std::mutex mutex_;
  std::set<std::string> seen_;
  int compiles_ = 0;
  int failures_ = 0;
  pid_t process_ = getpid();
} checker;

Options parse(const char* const* words, std::size_t count) {
  return parse_options(std::vector<std::string>(words, words + count));
}

template <class Function>
Function* next(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

gpushim_status gpushim_module_compile(const char* source, const char* const* options, size_t option_count,
                                      gpushim_module* module) {
  const gpushim_status status = next(gpushim_module_compile, __func__)(source, options, option_count, module);
  if (status == GPUSHIM_OK) checker.check(source, parse(options, option_count));
  return status;
}

gpushim_status gpushim_module_compile_file(const char* path, const char* const* options, size_t option_count,
                                           gpushim_module* module) {
  const gpushim_status status = next(gpushim_module_compile_file, __func__)(path, options, option_count, module);
  if (status != GPUSHIM_OK) return status;
  Options parsed = parse(options, option_count);
  parsed.name = path;
  checker.check(read_file(path, kMaxSourceBytes), parsed);
  return status;
}
