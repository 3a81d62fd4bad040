#include "compile/compiler.hpp"

#include "compile/hostc.hpp"
#include "compile/nvrtc.hpp"
#include "support/log.hpp"

namespace gpushim {

std::unique_ptr<Compiler> find_compiler(const Target& target, Attempts& attempts) {
  if (target.backend == GPUSHIM_BACKEND_CUDA) return find_nvrtc(target, attempts);
  return find_hostc(target, attempts);
}

Compiled compile(const std::string& source, const Options& options, const Target& target) {
  Attempts attempts;
  const auto compiler = find_compiler(target, attempts);
  Compiled compiled = compiler->compile(source, options);
  log(GPUSHIM_LOG_INFO, "compiled ", options.file_name(), " for ", compiled.program.target, " with ",
      compiler->description(), compiled.log.empty() ? "" : "\n", compiled.log);
  return compiled;
}

}  // namespace gpushim
