#include "compile/compiler.hpp"

#include <utility>

#include "compile/cache.hpp"
#include "compile/cache_entry.hpp"
#include "compile/hiprtc.hpp"
#include "compile/hostc.hpp"
#include "compile/includes.hpp"
#include "compile/nvrtc.hpp"
#include "support/hash.hpp"
#include "support/log.hpp"

namespace gpushim {
namespace {

// All that decides a compile's result, as it stands at one moment.
struct Inputs {
  Inputs(Compiler& compiler, const std::string& source, const Options& options)
      : includes(scan_includes(source, options, [&] { return compiler.header_folders(); })) {
    const auto& [name, macros, folders, standard, fast_math, kernels, nvrtc_flags, hiprtc_flags, hostc_flags] = options;
    key = text("source ", Digest(source).bytes(), fast_math ? "fast" : "slow");
    for (const std::string& part : {compiler.identity(), includes.contents, name, standard}) put_string(key, part);
    for (const auto* list : {&macros, &folders, &kernels, &nvrtc_flags, &hiprtc_flags, &hostc_flags}) {
      put(key, list->size());
      for (const std::string& word : *list) put_string(key, word);
    }
  }

  bool same_as(const Inputs& other) const { return key == other.key && includes.versions == other.includes.versions; }

  Includes includes;
  std::string key;
};

Compiled run(Compiler& compiler, const std::string& source, const Options& options) {
  Compiled compiled = compiler.compile(source, options);
  if (logging(GPUSHIM_LOG_INFO)) {
    log(GPUSHIM_LOG_INFO, "compiled ", options.file_name(), " for ", compiled.program.target, " with ",
        compiler.description(), compiled.log.empty() ? "" : "\n", compiled.log);
  }
  return compiled;
}

}  // namespace

std::unique_ptr<Compiler> find_compiler(const Target& target, Attempts& attempts) {
  if (target.backend == GPUSHIM_BACKEND_CUDA) return find_nvrtc(target, attempts);
  if (target.backend == GPUSHIM_BACKEND_HIP) return find_hiprtc(target, attempts);
  return find_hostc(target, attempts);
}

Compiled compile(const std::string& source, const Options& options, const Target& target) {
  Attempts attempts;
  const auto compiler = find_compiler(target, attempts);
  const Inputs inputs(*compiler, source, options);
  if (!inputs.includes.unknown.empty()) {
    log(GPUSHIM_LOG_INFO, "not caching ", options.file_name(), ": ", inputs.includes.unknown);
    return run(*compiler, source, options);
  }
  bool hit = true;
  Compiled compiled = decode_compiled(cached(inputs.key, [&] {
    hit = false;
    std::string entry = encode_compiled(run(*compiler, source, options));
    return Made{std::move(entry), inputs.same_as(Inputs(*compiler, source, options))};
  }));
  if (hit) log(GPUSHIM_LOG_INFO, "found ", options.file_name(), " for ", compiled.program.target, " in the cache");
  return compiled;
}

}  // namespace gpushim
