#include "options.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include "backends/host/kernel_abi.h"
#include "support/error.hpp"

namespace gpushim::hostc {
namespace {

BlockSize parse_block(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> parts;
  text.split(parts, ',');
  BlockSize block = {1, 1, 1};
  bool valid = parts.size() <= block.size();
  for (size_t axis = 0; valid && axis < parts.size(); ++axis) {
    valid = !parts[axis].getAsInteger(10, block[axis]) && block[axis] >= 1 && block[axis] <= GPUSHIM_HOST_MAX_THREADS;
  }
  if (!valid || block[0] * block[1] * block[2] > GPUSHIM_HOST_MAX_THREADS) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "--block=", text.str(), " is not X[,Y[,Z]] with 1 to ",
         int{GPUSHIM_HOST_MAX_THREADS}, " threads in all");
  }
  return block;
}

void parse_option(llvm::StringRef option, Options& options) {
  if (option.consume_front("--name=")) {
    options.name = option;
  } else if (option.consume_front("--std=")) {
    options.clang_flags.push_back("-std=" + option.str());
  } else if (option.consume_front("--kernel=")) {
    options.kernels.push_back(option.str());
  } else if (option.consume_front("--cpu=")) {
    options.cpu = option;
  } else if (option.consume_front("--block=")) {
    const BlockSize block = parse_block(option);
    if (!llvm::is_contained(options.blocks, block)) options.blocks.push_back(block);
  } else if (option.consume_front("--specialize=")) {
    options.specialize = option;
  } else if (option.consume_front("--pass=")) {
    options.pass = option;
  } else if (option == "--no-recipe") {
    options.keep_recipe = false;
  } else if (option == "--fast-math") {
    options.macros.emplace_back("-D__USE_FAST_MATH__");
  } else if (option == "--print-ir") {
    options.print_ir = true;
  } else if (option == "--version") {
    options.version = true;
  } else if (option.size() > 2 && (option.starts_with("-D") || option.starts_with("-U"))) {
    options.macros.push_back(option.str());
  } else if (option.consume_front("--clang=") || (option.size() > 2 && option.starts_with("-I"))) {
    options.clang_flags.push_back(option.str());
  } else {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "unknown option '", option.str(),
         "'; the options are --name=FILE, -DNAME[=VALUE], -UNAME, -IDIR, --std=c++NN, --fast-math, --kernel=EXPR, "
         "--clang=FLAG, --cpu=NAME, --block=X[,Y[,Z]], --specialize=SYMBOL and --version");
  }
}

}  // namespace

Options parse_options(std::span<char* const> arguments) {
  Options options;
  for (const char* argument : arguments) parse_option(argument, options);
  if (!options.specialize.empty() && options.blocks.empty()) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "--specialize needs at least one --block");
  }
  return options;
}

}  // namespace gpushim::hostc
