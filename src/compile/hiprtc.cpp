#include "compile/hiprtc.hpp"

#include <algorithm>

#include "compile/elf.hpp"
#include "compile/header_copies.hpp"
#include "compile/hiprtc_library.hpp"
#include "compile/image.hpp"
#include "compile/kind_probe.hpp"
#include "compile/names.hpp"
#include "compile/saved_text.hpp"
#include "compile/standard_headers.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/mutex.hpp"
#include "support/rocm.hpp"
#include "support/settings.hpp"

namespace gpushim {

std::span<const EmbeddedFile> hip_prelude_files();

namespace {

// What CUDA C++ has and hiprtc lacks or defines otherwise.
std::string prelude() {
  std::string code = "#ifdef __HIP__\n#pragma clang system_header\n";
  for (const EmbeddedFile& file : hip_prelude_files()) code += file.contents;
  // Functions with no __device__ are device functions too, as on the other back ends.
  return code + "#pragma clang force_cuda_host_device begin\n#endif\n";
}

std::vector<EmbeddedFile> headers(const std::string& prelude) {
  std::vector<EmbeddedFile> all = standard_headers();
  // hiprtc has the contents of these built in.
  all.insert(all.end(), {{"cuda_fp16.h", ""}, {"hip/hip_fp16.h", ""}, {"hip/hip_runtime.h", ""}});
  all.push_back({"gpushim_hip.h", prelude});
  return all;
}

// hiprtc makes a file of the name that it is given, so the user's name is told to the preprocessor instead.
std::string preamble(const Options& options) {
  return text("#include <gpushim_hip.h>\n#include <", kMacroHeader, ">\n#include <assert.h>\n",
              line_one_of(options.file_name()));
}

// Older hiprtc finds a kernel only by the demangler's spelling of its name. So the compiler is asked another way: for
// each --kernel= it emits an empty function, which has the kernel as a template argument and so in its symbol.
std::string name_probes(const Options& options) {
  std::string code = options.kernels.empty() ? "" : R"(

template <int, class gpushim_T, gpushim_T&> struct gpushim_named {
  static __attribute__((used)) __device__ __noinline__ void gpushim_probe() {}
};
)";
  for (std::size_t i = 0; i < options.kernels.size(); ++i) {
    const std::string_view kernel = std::string_view(options.kernels[i]).substr(options.kernels[i].starts_with('&'));
    code += text(line_one_of("--kernel"), "template struct gpushim_named<", i, ", decltype(", kernel, "), ", kernel,
                 ">;\n");
  }
  return code;
}

void add_expressions(const Options& options, std::vector<std::string_view> symbols, Program& program) {
  std::ranges::sort(symbols);
  const auto key_of_symbol = [](const std::string& symbol) { return name_key(readable_symbol(symbol)); };
  name_kernels(program, options, key_of_symbol, [&](std::size_t i) {
    const std::string prefix = text("_ZN13gpushim_namedILi", i, "E");
    const auto probe = std::ranges::lower_bound(symbols, prefix);
    const bool found = probe != symbols.end() && probe->starts_with(prefix);
    return found ? name_key(last_template_argument(std::string(*probe))) : "";
  });
}

// The LLVM in ROCm 5 resets its global options in each compile, and crashes if two overlap.
constinit LongMutex one_at_a_time;

class HiprtcCompiler final : public Compiler {
 public:
  HiprtcCompiler(std::string path, std::string architecture)
      : path_(std::move(path)), architecture_(std::move(architecture)) {}

  std::string description() override {
    const std::scoped_lock lock(one_at_a_time);
    return library().description();
  }

  std::string identity() override {
    std::string identity = text("hiprtc ", fingerprint(path_), " ", architecture_);
    for (const char* name : {"HIPRTC_COMPILE_OPTIONS_APPEND", "HIPRTC_LINK_OPTIONS_APPEND",
                             "AMD_COMGR_DRIVER_OPTIONS_APPEND", "GPU_ENABLE_WAVE32_MODE", "GPU_ENABLE_WGP_MODE"}) {
      put_string(identity, environment(name).value_or(""));
    }
    return identity;
  }

  // Unlike the other compilers, it also searches the folders of a C compiler.
  std::vector<std::string> header_folders() override {
    std::vector<std::string> folders;
    for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
      const auto list = environment(name);
      for (std::size_t from = 0; list && from <= list->size();) {
        const std::size_t end = std::min(list->find(':', from), list->size());
        folders.push_back(end == from ? "." : list->substr(from, end - from));
        from = end + 1;
      }
    }
    folders.insert(folders.end(), {"/usr/local/include", "/usr/include"});
    return folders;
  }

  Compiled compile(const std::string& source, const Options& options) override {
    const std::scoped_lock lock(one_at_a_time);
    const Hiprtc& hiprtc = library();
    const KindProbe probe(source);
    const ClangCopies copies(source, options);
    std::optional<RtcProgram> attempt;
    const auto run = [&](const std::string& appendix) {
      attempt.emplace(hiprtc, text(preamble(options), source, appendix, name_probes(options), "\n"), "gpushim.cu",
                      headers(prelude()), options);
      return attempt->compile(flags(options, copies));
    };
    const std::string appendix = probe.appendix();
    int result = run(appendix);
    if (result != 0 && !appendix.empty()) result = run("");
    std::string log = attempt->log();
    if (result != 0) {
      fail(GPUSHIM_ERROR_COMPILE_FAILED, hiprtc.description(), " could not compile ", options.file_name(), " for ",
           architecture_, " (code ", result, "):\n",
           log.empty() ? "it gave no reason, as when it cannot write files in TMPDIR" : log);
    }
    Program program = read_image(attempt->code());
    program.target = architecture_;
    const Elf code(program.image, "the code object");
    std::vector<std::string_view> symbols;
    for (const Elf::Symbol& symbol : code.symbols()) {
      if (ELF64_ST_TYPE(symbol.entry.st_info) == STT_FUNC) symbols.push_back(symbol.name);
    }
    probe.apply(symbols, program);
    add_expressions(options, symbols, program);
    return {std::move(program), std::move(log)};
  }

 private:
  const Hiprtc& library() const {
    const Hiprtc& hiprtc = Hiprtc::load(path_);
    hiprtc.require(architecture_);
    return hiprtc;
  }

  std::vector<std::string> flags(const Options& options, const ClangCopies& copies) const {
    // The prelude has warp functions with CUDA's masks, in place of those of ROCm 7.
    std::vector<std::string> flags = {"--gpu-architecture=" + architecture_, "-std=" + options.standard,
                                      "-DHIP_DISABLE_WARP_SYNC_BUILTINS", "-fno-strict-aliasing"};
    flags.emplace_back("-cuid=gpushim");  // or ROCm 6 names a symbol after its temporary folder, anew each time
    // Not -ffast-math, which unlike CUDA's option assumes that there are no infinities and NaNs.
    if (options.fast_math) {
      flags.insert(flags.end(), {"-fgpu-flush-denormals-to-zero", "-fno-hip-fp32-correctly-rounded-divide-sqrt"});
    }
    flags.push_back("-iquote" + folder_of(options.file_name()));
    for (const std::string& folder : options.folders) flags.push_back("-I" + folder);
    for (const std::string& flag : copies.flags()) flags.insert(flags.end(), {"-Xclang", flag});
    flags.append_range(options.hiprtc_flags);
    return flags;
  }

  std::string path_;
  std::string architecture_;
};

}  // namespace

std::unique_ptr<Compiler> find_hiprtc(const Target& target, Attempts& attempts) {
  for (const std::string& path : hiprtc_candidates(rocm_major(target.driver_version), attempts)) {
    auto compiler = std::make_unique<HiprtcCompiler>(path, target.architecture);
    try {
      attempts.push_back({path, target.driver_version != 0 ? "found" : compiler->description()});
      return compiler;
    } catch (const Error& error) {
      attempts.push_back({path, error.what()});
    }
  }
  fail(
      GPUSHIM_ERROR_LIBRARY_MISSING, "no hiprtc for ", target.architecture, " was found (", describe(attempts),
      "); install ROCm's HIP runtime, name the library with GPUSHIM_HIPRTC, or load code that was compiled beforehand");
}

}  // namespace gpushim
