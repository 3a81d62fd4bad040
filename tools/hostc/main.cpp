// gpushim-hostc: CUDA C++ on standard input, a program for the CPU on standard output.
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/raw_ostream.h>

#include <sys/prctl.h>

#include <csignal>
#include <cstdlib>

#include "limits.hpp"
#include "pipeline.hpp"
#include "run_pass.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace {

constexpr size_t kLargestInput = size_t{1} << 30;

int run(std::span<char* const> arguments) {
  using namespace gpushim;
  try {
    const hostc::Options options = hostc::parse_options(arguments);
    if (options.version) {
      llvm::outs() << "gpushim-hostc " GPUSHIM_VERSION ", LLVM " LLVM_VERSION_STRING "\n";
    } else {
      const std::string input = read_all(Descriptor(dup(STDIN_FILENO)), "standard input", kLargestInput);
      llvm::outs() << (options.pass.empty() ? encode(hostc::compile(input, options)) : hostc::run_pass(input, options));
    }
    llvm::outs().flush();
    return llvm::outs().has_error() ? 1 : 0;
  } catch (const Error& error) {
    llvm::errs() << "gpushim-hostc: " << error.what() << "\n";
    return error.status() == GPUSHIM_ERROR_INVALID_VALUE ? 2 : 1;
  }
}

}  // namespace

int main(int count, char** arguments) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // nobody would read the result
  // Taking LLVM apart again would add milliseconds to every compile.
  std::_Exit(gpushim::hostc::run_within_limits([&] { return run(std::span(arguments, count).subspan(1)); }));
}
