// CUDA C++ to unoptimised IR for a GPU, by Clang in this process.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "ir.hpp"
#include "options.hpp"

namespace gpushim::hostc {

// The built-in headers are served from below here.
inline constexpr StringLiteral kBuiltInFolder = "/gpushim/";

struct ParsedSource {
  std::unique_ptr<Module> module;
  std::map<std::string, std::vector<std::string>> expressions;  // the --kernel= texts of each symbol
};

// Clang's diagnostics go to standard error.
ParsedSource parse_source(StringRef source, const Options& options, StringRef cpu_triple, LLVMContext& context);

}  // namespace gpushim::hostc
