// The stand-in's hiprtc and comgr.
#pragma GCC visibility push(default)
#include <amd_comgr.h>
#include <hip/hiprtc.h>
#pragma GCC visibility pop

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include "compile/header_copies.hpp"
#include "compile/image.hpp"
#include "compile/kind_probe.hpp"
#include "compile/names.hpp"
#include "compile/nvrtc_library.hpp"
#include "hip/code_object_writer.hpp"

struct _hiprtcProgram {
  std::string source;
  std::string name;
  std::vector<std::pair<std::string, std::string>> headers;
  std::string log;
  std::string code;
};

namespace {

constexpr std::array kKnown = {"amdgcn-amd-amdhsa--gfx90a", "amdgcn-amd-amdhsa--gfx1030"};

bool is_known(std::string_view isa) { return std::ranges::contains(kKnown, isa.substr(0, isa.find(':'))); }

std::vector<std::string> nvrtc_flags(std::span<const char*> options) {
  std::vector<std::string> flags = {"--gpu-architecture=compute_80", "-default-device", "--no-cache"};
  for (const std::string_view option : options) {
    const auto after = [&](std::string_view prefix) { return std::string(option.substr(prefix.size())); };
    if (option.starts_with("-I") || option.starts_with("-std=")) flags.emplace_back(option);
    if (option.starts_with("-iquote")) flags.push_back("-I" + after("-iquote"));
    if (option == "-fgpu-flush-denormals-to-zero") flags.emplace_back("--use_fast_math");
    // As the real one does.
    if (option.starts_with("--gpu-architecture=") && !is_known("amdgcn-amd-amdhsa--" + after("--gpu-architecture=")))
      std::abort();
  }
  return flags;
}

std::vector<std::string> functions_of(const std::string& ptx) {
  std::vector<std::string> symbols;
  for (std::size_t at = ptx.find(".func _Z"); at != std::string::npos; at = ptx.find(".func _Z", at)) {
    at = ptx.find('_', at);
    symbols.push_back(ptx.substr(at, ptx.find_first_of("(\n", at) - at));
  }
  return symbols;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

hiprtcResult hiprtcCreateProgram(hiprtcProgram* program, const char* source, const char* name, int count,
                                 const char** headers, const char** names) {
  *program = new _hiprtcProgram{source, name};
  for (int i = 0; i < count; ++i) {
    if (*headers[i] == '\0') return HIPRTC_ERROR_INVALID_INPUT;
    if (std::strcmp(names[i], "cuda_fp16.h") != 0) (*program)->headers.emplace_back(names[i], headers[i]);
  }
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram* program) {
  delete *program;
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int count, const char** options) {
  std::string path;
  gpushim::Attempts attempts;
  gpushim::search_nvrtc(13, attempts, [&](const gpushim::NvrtcFacts& facts) { return !(path = facts.path).empty(); });
  if (path.empty()) {
    program->log = "the stand-in needs NVRTC: " + describe(attempts);
    return HIPRTC_ERROR_COMPILATION;
  }
  const gpushim::NvrtcLibrary& nvrtc = gpushim::load_nvrtc(path);
  std::vector<gpushim::EmbeddedFile> headers;
  std::string source = program->source;
  for (const auto& [name, contents] : program->headers) {
    if (name != gpushim::kMacroHeader) headers.push_back({name, contents});
  }
  // RtcProgram adds a header of that name itself.
  const std::string macros = gpushim::text("#include <", gpushim::kMacroHeader, ">");
  source.replace(source.find(macros), macros.size(), program->headers.front().second);
  std::vector<std::string> flags = nvrtc_flags({options, static_cast<std::size_t>(count)});
  // The real one reads headers that NVRTC cannot.
  gpushim::Options search;
  for (const std::string_view option : std::span(options, static_cast<std::size_t>(count))) {
    if (option.starts_with("-I")) search.folders.emplace_back(option.substr(2));
    if (option.starts_with("-iquote")) search.name = gpushim::text(option.substr(7), "/", program->name);
  }
  const gpushim::NvrtcCopies copies(source, search);
  gpushim::RtcProgram compilation(nvrtc, copies.source, program->name, headers, {}, copies.headers);
  for (const std::string& folder : gpushim::nvrtc_header_folders(path)) flags.push_back("-I" + folder);
  const int result = compilation.compile(flags);
  program->log = compilation.log();
  if (result != 0) return HIPRTC_ERROR_COMPILATION;

  gpushim::Program compiled = gpushim::read_image(compilation.output(nvrtc.ptx_size, nvrtc.ptx));
  gpushim::KindProbe(source).apply(compiled.image, compiled);
  for (gpushim::KernelInfo& kernel : compiled.kernels) gpushim::narrow_kinds(kernel.parameters, kernel.symbol);
  program->code = test::write_code_object(compiled, functions_of(compiled.image));
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t* size) {
  *size = program->log.size();
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char* log) {
  program->log.copy(log, std::string::npos);
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t* size) {
  *size = program->code.size();
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetCode(hiprtcProgram program, char* code) {
  program->code.copy(code, std::string::npos);
  return HIPRTC_SUCCESS;
}

amd_comgr_status_t amd_comgr_get_isa_count(size_t* count) {
  *count = kKnown.size();
  return AMD_COMGR_STATUS_SUCCESS;
}

amd_comgr_status_t amd_comgr_get_isa_name(size_t index, const char** name) {
  *name = kKnown.at(index);
  return AMD_COMGR_STATUS_SUCCESS;
}

amd_comgr_status_t amd_comgr_get_isa_metadata(const char* name, amd_comgr_metadata_node_t* /*node*/) {
  return is_known(name) ? AMD_COMGR_STATUS_SUCCESS : AMD_COMGR_STATUS_ERROR_INVALID_ARGUMENT;
}

amd_comgr_status_t amd_comgr_destroy_metadata(amd_comgr_metadata_node_t /*node*/) { return AMD_COMGR_STATUS_SUCCESS; }

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
