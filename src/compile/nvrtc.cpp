#include "compile/nvrtc.hpp"

#include <algorithm>

#include "compile/image.hpp"
#include "compile/kind_probe.hpp"
#include "compile/nvrtc_library.hpp"
#include "compile/standard_headers.hpp"
#include "compile/targets.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace gpushim {
namespace {

constexpr int kNewestMajor = 14;
constexpr int kOutOfMemory = 1;

constexpr const char* kMacroHeader = "command-line";

// With -D, a macro such as T or N would also rewrite the header that NVRTC has built in.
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

// One nvrtcProgram.
class Compilation {
 public:
  Compilation(const NvrtcLibrary& nvrtc, const std::string& source, const Options& options) : nvrtc_(nvrtc) {
    const std::string macros = macro_header(options);
    std::vector<const char*> names = {kMacroHeader};
    std::vector<const char*> contents = {macros.c_str()};
    for (const EmbeddedFile& header : standard_headers()) {
      // NVRTC looks at headers in memory first, so leave out those that the user has a file for.
      const auto has_it = [&](const std::string& folder) { return exists(text(folder, "/", header.name)); };
      if (std::ranges::any_of(options.folders, has_it)) continue;
      names.push_back(header.name.data());         // NOLINT(bugprone-suspicious-stringview-data-usage)
      contents.push_back(header.contents.data());  // NOLINT(bugprone-suspicious-stringview-data-usage)
    }
    check(nvrtc.create(&program_, source.c_str(), options.file_name().c_str(), static_cast<int>(names.size()),
                       contents.data(), names.data()));
  }
  ~Compilation() { nvrtc_.destroy(&program_); }
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;

  void add_name(const std::string& expression) { check(nvrtc_.add_name(program_, expression.c_str())); }

  int run(const std::vector<std::string>& flags) {
    std::vector<const char*> pointers;
    pointers.reserve(flags.size());
    for (const std::string& flag : flags) pointers.push_back(flag.c_str());
    return nvrtc_.compile(program_, static_cast<int>(pointers.size()), pointers.data());
  }

  std::string symbol(const std::string& expression) const {
    const char* name = nullptr;
    check(nvrtc_.lowered_name(program_, expression.c_str(), &name));
    return name;
  }

  std::string cubin() const { return output(nvrtc_.code_size, nvrtc_.code); }
  std::string ptx() const { return output(nvrtc_.ptx_size, nvrtc_.ptx); }
  std::string log() const {
    std::string log = output(nvrtc_.log_size, nvrtc_.log);
    log.erase(log.find_last_not_of(std::string_view("\n\0", 2)) + 1);
    return log;
  }

 private:
  static void check(int result) {
    if (result == 0) return;
    fail(result == kOutOfMemory ? GPUSHIM_ERROR_OUT_OF_MEMORY : GPUSHIM_ERROR_VENDOR, "NVRTC failed with code ",
         result);
  }

  std::string output(int (*get_size)(void*, std::size_t*), int (*get)(void*, char*)) const {
    std::size_t size = 0;
    check(get_size(program_, &size));
    std::string bytes(size, '\0');
    if (size > 0) check(get(program_, bytes.data()));
    return bytes;
  }

  const NvrtcLibrary& nvrtc_;
  void* program_ = nullptr;
};

class Nvrtc final : public Compiler {
 public:
  Nvrtc(NvrtcFacts nvrtc, std::string architecture)
      : nvrtc_(std::move(nvrtc)), architecture_(std::move(architecture)) {}

  std::string description() override { return text("NVRTC ", nvrtc_.major, ".", nvrtc_.minor); }

  std::string identity() override { return text("NVRTC ", nvrtc_fingerprint(nvrtc_.path), " ", architecture_); }

  std::vector<std::string> header_folders() override { return nvrtc_header_folders(nvrtc_.path); }

  Compiled compile(const std::string& source, const Options& options) override {
    const KindProbe probe(source);
    std::optional<Compilation> attempt;
    const auto run = [&](const std::string& code) {
      attempt.emplace(load_nvrtc(nvrtc_.path), code, options);
      for (const std::string& expression : options.kernels) attempt->add_name(expression);
      return attempt->run(flags(options));
    };
    const std::string appendix = probe.appendix();
    int result = run(source + appendix);
    if (result != 0 && !appendix.empty()) result = run(source);
    const Compilation& compilation = *attempt;
    if (result != 0) {
      fail(GPUSHIM_ERROR_COMPILE_FAILED, description(), " could not compile ", options.file_name(), " for ",
           architecture_, " (code ", result, "):\n", compilation.log());
    }
    // The PTX tells floats from integers, which the cubin does not.
    Program program = read_image(compilation.ptx());
    probe.apply(program.image, program);
    program.target = architecture_;
    if (architecture_.starts_with("sm_")) program.image = compilation.cubin();
    for (const std::string& expression : options.kernels) {
      const auto kernel = std::ranges::find(program.kernels, compilation.symbol(expression), &KernelInfo::symbol);
      if (kernel == program.kernels.end()) {
        fail(GPUSHIM_ERROR_COMPILE_FAILED, "--kernel=", expression, " does not name a kernel");
      }
      kernel->expressions.push_back(expression);
    }
    return {std::move(program), compilation.log()};
  }

 private:
  std::vector<std::string> flags(const Options& options) const {
    // Without -default-device NVRTC refuses even a constexpr function that lacks __device__.
    std::vector<std::string> flags = {"--gpu-architecture=" + architecture_, "--std=" + options.standard,
                                      "-default-device"};
    // Its own cache would start the driver, which a process that only compiles may lack or not want.
    if (std::pair(nvrtc_.major, nvrtc_.minor) >= std::pair(12, 9)) flags.emplace_back("--no-cache");
    if (options.fast_math) flags.emplace_back("--use_fast_math");
    if (!options.macros.empty()) flags.push_back(text("--pre-include=", kMacroHeader));
    // The built-in header defines assert, so it must see this one.
    std::ranges::copy_if(options.macros, std::back_inserter(flags),
                         [](const std::string& macro) { return macro.substr(2, macro.find('=') - 2) == "NDEBUG"; });
    for (const std::string& folder : options.folders) flags.push_back("-I" + folder);
    for (const std::string& folder : nvrtc_header_folders(nvrtc_.path)) flags.push_back("-I" + folder);
    flags.insert(flags.end(), options.nvrtc_flags.begin(), options.nvrtc_flags.end());
    return flags;
  }

  NvrtcFacts nvrtc_;
  std::string architecture_;
};

}  // namespace

std::unique_ptr<Compiler> find_nvrtc(const Target& target, Attempts& attempts) {
  const bool for_device = target.driver_version != 0;
  const std::pair driver(target.driver_version / 1000, target.driver_version % 1000 / 10);
  const int wanted = cuda_architecture(target.architecture).value_or(CudaArchitecture()).number;
  std::unique_ptr<Compiler> best;
  search_nvrtc(for_device ? driver.first : kNewestMajor, attempts, [&](const NvrtcFacts& nvrtc) {
    std::string& outcome = attempts.back().outcome;
    const auto& known = nvrtc.known_architectures;
    if (for_device && nvrtc.major > driver.first) {
      outcome += text(", newer than the driver's ", driver.first, ".", driver.second);
      return false;
    }
    if (std::ranges::binary_search(known, wanted)) {
      best = std::make_unique<Nvrtc>(nvrtc, target.architecture);
      return true;
    }
    outcome += text(", which does not know ", target.architecture);
    // A driver takes cubins from any compiler of its major version, but no PTX newer than itself.
    const auto above = std::ranges::upper_bound(known, wanted);
    if (!best && above != known.begin() && std::pair(nvrtc.major, nvrtc.minor) <= driver) {
      best = std::make_unique<Nvrtc>(nvrtc, text("compute_", *(above - 1)));
    }
    return false;
  });
  if (best) return best;
  fail(GPUSHIM_ERROR_LIBRARY_MISSING, "no NVRTC for ", target.architecture, " was found (", describe(attempts),
       "); install the CUDA toolkit or its NVRTC package",
       for_device ? text(", version ", driver.first, " or older") : "",
       ", name the library with GPUSHIM_NVRTC, or load code that was compiled beforehand");
}

}  // namespace gpushim
