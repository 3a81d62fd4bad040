#include "compile/hostc.hpp"

#include <dlfcn.h>
#include <sys/wait.h>

#include <array>
#include <climits>
#include <filesystem>

#include "support/error.hpp"
#include "support/process.hpp"
#include "support/settings.hpp"

namespace gpushim {
namespace {

namespace fs = std::filesystem;

// The loader notes a library's folder as an absolute path, so this holds after the application changes directory.
fs::path library_folder() {
  Dl_info info{};
  dladdr(reinterpret_cast<const void*>(&library_folder), &info);
  std::array<char, PATH_MAX> origin{};
  fs::path file = "/proc/self/exe";
  if (void* library = dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD)) {
    if (dlinfo(library, RTLD_DI_ORIGIN, origin.data()) == 0) file = origin.data() / fs::path(info.dli_fname).filename();
    dlclose(library);
  }
  std::error_code ignored;
  return fs::canonical(file, ignored).parent_path();
}

// Where it is installed, wherever the installation has been moved, and where it is built.
std::vector<fs::path> places() {
  if (const auto chosen = environment("GPUSHIM_HOSTC")) return {*chosen};
  const fs::path here = library_folder();
  const auto beside = [&](const fs::path& program_folder, const fs::path& own_folder) {
    return (here / program_folder.lexically_relative(own_folder) / "gpushim-hostc").lexically_normal();
  };
  return {beside(GPUSHIM_HOSTC_DIR, GPUSHIM_LIBRARY_DIR), beside("tools/hostc", "src")};
}

std::string find_program(Attempts& attempts) {
  Attempts tried;
  for (const fs::path& place : places()) {
    const bool found = access(place.c_str(), X_OK) == 0;
    const std::string outcome = found ? "found" : system_error_text();
    tried.push_back({place, outcome});
    attempts.push_back(tried.back());
    if (found) return place;
  }
  fail(GPUSHIM_ERROR_LIBRARY_MISSING, "compiling for the CPU needs the program gpushim-hostc (", describe(tried),
       "). Install the gpushim-hostc package, build gpushim with -Dhostc=enabled, or set GPUSHIM_HOSTC to its path. A "
       "bundle from `gpushim pack --target=host` runs without it");
}

[[noreturn]] void report_failure(const std::string& program, const Finished& finished) {
  const int status = finished.wait_status.value_or(0);
  if (WIFSIGNALED(status)) {
    fail(GPUSHIM_ERROR_COMPILE_FAILED, program, " was ended by signal ", WTERMSIG(status), "\n", finished.errors);
  }
  if (WEXITSTATUS(status) <= 1 && !finished.errors.empty()) fail(GPUSHIM_ERROR_COMPILE_FAILED, finished.errors);
  fail(GPUSHIM_ERROR_COMPILE_FAILED, program, " gave no result",
       finished.wait_status ? text(" and exit status ", WEXITSTATUS(status)) : "", "\n", finished.errors);
}

Compiled run_compiler(const std::vector<std::string>& command, std::string_view input) {
  Finished finished = run_program(command, input);
  if (finished.wait_status.value_or(0) != 0) report_failure(command[0], finished);
  // The exit status may have been lost, so only a whole answer shows success.
  try {
    return {decode_program(finished.output), finished.errors};
  } catch (const Error&) {
    report_failure(command[0], finished);
  }
}

class Hostc final : public Compiler {
 public:
  Hostc(std::string program, std::string cpu) : program_(std::move(program)), cpu_(std::move(cpu)) {}

  std::string description() override {
    const Finished finished = run_program({program_, "--version"}, "");
    if (finished.output.empty()) report_failure(program_, finished);
    return finished.output.substr(0, finished.output.find('\n'));
  }

  Compiled compile(const std::string& source, const Options& options) override {
    std::vector<std::string> command{program_, "--name=" + options.file_name(), "--std=" + options.standard};
    const auto add = [&](const char* prefix, const std::vector<std::string>& values) {
      for (const std::string& value : values) command.push_back(prefix + value);
    };
    if (!cpu_.empty()) command.push_back("--cpu=" + cpu_);
    if (options.fast_math) command.emplace_back("--fast-math");
    add("", options.macros);
    add("-I", options.folders);
    add("--kernel=", options.kernels);
    add("", options.hostc_flags);
    return run_compiler(command, source);
  }

 private:
  std::string program_;
  std::string cpu_;
};

}  // namespace

std::unique_ptr<Compiler> find_hostc(const Target& target, Attempts& attempts) {
  return std::make_unique<Hostc>(find_program(attempts), target.architecture);
}

Program specialize_for_host(std::string_view recipe, const std::string& target, const std::string& symbol,
                            gpushim_dim3 block) {
  Attempts attempts;
  return run_compiler({find_program(attempts), "--cpu=" + target, "--specialize=" + symbol,
                       text("--block=", block.x, ",", block.y, ",", block.z)},
                      recipe)
      .program;
}

}  // namespace gpushim
