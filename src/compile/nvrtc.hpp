// Compiling with NVRTC.
#pragma once

#include "compile/compiler.hpp"

namespace gpushim {

// Prefers a copy that makes a cubin for the target to one that can only make PTX for an older architecture.
std::unique_ptr<Compiler> find_nvrtc(const Target& target, Attempts& attempts);

}  // namespace gpushim
