// Seeded kernels that mix loops, guards, returns, barriers and warp operations. They have no races and read no
// undefined value, so every device must give the same answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "gpushim/gpushim.h"

namespace test {

// Holds `__global__ void k0(unsigned* out, unsigned u)` and so on. `out` starts as zeros.
struct RandomModule {
  static constexpr int kKernels = 4;

  std::string source;
  gpushim_dim3 grid;
  gpushim_dim3 block;
  std::size_t words;  // of `out`
};

// The same for a seed with every compiler and library.
RandomModule random_module(std::uint32_t seed);

}  // namespace test
