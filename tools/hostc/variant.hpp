// The passes that make one variant of a kernel from the recipe.
#pragma once

#include "finish/passes.hpp"

namespace gpushim::hostc {

// For one thread's code.
void simplify(Function& function, const Cpu& cpu);

// What every function needs last, widened or not.
void finish(Function& function);

void add_variant(CompiledKernel& compiled, Function& kernel, const BlockSize& block, const Cpu& cpu);

}  // namespace gpushim::hostc
