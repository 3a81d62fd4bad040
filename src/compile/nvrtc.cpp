#include "compile/nvrtc.hpp"

#include <algorithm>

#include "compile/header_copies.hpp"
#include "compile/image.hpp"
#include "compile/kind_probe.hpp"
#include "compile/nvrtc_library.hpp"
#include "compile/standard_headers.hpp"
#include "compile/targets.hpp"
#include "support/error.hpp"

namespace gpushim {
namespace {

constexpr int kNewestMajor = 14;

class Nvrtc final : public Compiler {
 public:
  Nvrtc(NvrtcFacts nvrtc, std::string architecture)
      : nvrtc_(std::move(nvrtc)), architecture_(std::move(architecture)) {}

  std::string description() override { return text("NVRTC ", nvrtc_.major, ".", nvrtc_.minor); }

  std::string identity() override { return text("NVRTC ", nvrtc_fingerprint(nvrtc_.path), " ", architecture_); }

  std::vector<std::string> header_folders() override { return nvrtc_header_folders(nvrtc_.path); }

  Compiled compile(const std::string& source, const Options& options) override {
    const KindProbe probe(source);
    const NvrtcCopies copies(source, options);
    const NvrtcLibrary& nvrtc = load_nvrtc(nvrtc_.path);
    const std::string name = (options.file_name().starts_with('-') ? "./" : "") + options.file_name();  // no flag
    std::optional<RtcProgram> attempt;
    const auto run = [&](const std::string& appendix) {
      attempt.emplace(nvrtc, copies.source + appendix, name, standard_headers(), options, copies.headers);
      for (const std::string& expression : options.kernels) attempt->call(nvrtc.add_name, expression.c_str());
      return attempt->compile(flags(options));
    };
    const std::string appendix = probe.appendix();
    int result = run(appendix);
    if (result != 0 && !appendix.empty()) result = run("");
    const RtcProgram& compilation = *attempt;
    if (result != 0) {
      fail(GPUSHIM_ERROR_COMPILE_FAILED, description(), " could not compile ", options.file_name(), " for ",
           architecture_, " (code ", result, "):\n", compilation.log());
    }
    // The PTX tells floats from integers, which the cubin does not.
    Program program = read_image(compilation.output(nvrtc.ptx_size, nvrtc.ptx));
    probe.apply(program.image, program);
    program.target = architecture_;
    if (architecture_.starts_with("sm_")) program.image = compilation.code();
    name_kernels(
        program, options, [](const std::string& symbol) { return symbol; },
        [&](std::size_t i) {
          const char* symbol = nullptr;
          compilation.call(nvrtc.lowered_name, options.kernels[i].c_str(), &symbol);
          return symbol;
        });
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
    flags.append_range(options.nvrtc_flags);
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
