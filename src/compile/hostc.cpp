#include "compile/hostc.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/wait.h>

#include <array>
#include <climits>
#include <filesystem>

#include "compile/cache.hpp"
#include "compile/header_copies.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/linked.hpp"
#include "support/loader_path.hpp"
#include "support/process.hpp"
#include "support/settings.hpp"

namespace gpushim {
namespace {

namespace fs = std::filesystem;

// The loader notes a library's folder as an absolute path, so this holds after the application changes directory.
// Nothing if this code is linked into the program, as it is in the gpushim command.
std::optional<fs::path> library_file() {
  Dl_info info{};
  link_map* library = nullptr;
  dladdr1(reinterpret_cast<const void*>(&library_file), &info, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP);
  std::array<char, PATH_MAX> origin{};
  if (library == nullptr || *library->l_name == '\0' || dlinfo(library, RTLD_DI_ORIGIN, origin.data()) != 0) return {};
  return origin.data() / fs::path(library->l_name).filename();
}

// Where it is installed, wherever the installation has been moved, and where it is built.
std::vector<fs::path> places() {
  if (const auto chosen = environment("GPUSHIM_HOSTC")) return {*chosen};
  const auto library = library_file();
  std::error_code ignored;
  const fs::path here = fs::canonical(library.value_or("/proc/self/exe"), ignored).parent_path();
  const auto beside = [&](const fs::path& program_folder, const fs::path& own_folder) {
    return (here / program_folder.lexically_relative(own_folder) / "gpushim-hostc").lexically_normal();
  };
  return {beside(GPUSHIM_HOSTC_DIR, library ? GPUSHIM_LIBRARY_DIR : GPUSHIM_COMMAND_DIR),
          beside("tools/hostc", library ? "src" : "tools/gpushim")};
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

// Most of the compiler is in LLVM's libraries, which a distribution may update by themselves.
std::string identity_of(const std::string& program) {
  std::string identity = fingerprint(program);
  const Linked linked = read_linked(program);
  LoaderPath loader;
  Attempts ignored;
  for (const std::string& name : linked.libraries) {
    if (!name.starts_with("libLLVM") && !name.starts_with("libclang")) continue;
    std::string found;
    for (const std::string& folder : linked.run_path) found += fingerprint(text(folder, "/", name));
    identity += text(" ", found.empty() ? fingerprint(loader.find(name, ignored).value_or("")) : found);
  }
  return identity;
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

  std::string identity() override { return text("hostc ", identity_of(program_), " ", cpu_); }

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
    const ClangCopies copies(source, options);
    add("--clang=", copies.flags());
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
  const std::string program = find_program(attempts);
  const std::string size = text("--block=", block.x, ",", block.y, ",", block.z);
  const auto key = [&] { return text("variant ", identity_of(program), " ", target, " ", symbol, " ", size, " "); };
  const std::string before = key();
  return decode_program(cached(text(before, recipe), [&] {
    const Compiled made = run_compiler({program, "--cpu=" + target, "--specialize=" + symbol, size}, recipe);
    return Made{encode(made.program), key() == before};
  }));
}

}  // namespace gpushim
