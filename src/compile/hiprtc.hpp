// Compiling CUDA C++ for AMD GPUs with hiprtc.
#pragma once

#include "compile/compiler.hpp"

namespace gpushim {

// For a device, the copy that came with its runtime. Otherwise the first copy that knows the architecture.
std::unique_ptr<Compiler> find_hiprtc(const Target& target, Attempts& attempts);

}  // namespace gpushim
