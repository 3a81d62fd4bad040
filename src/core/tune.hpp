// Timing a launch over candidate shapes, with the program's data put back after each run.
#pragma once

#include "core/kernel.hpp"

namespace gpushim {

struct Timings {
  std::vector<double> milliseconds;  // -1 for a shape that the kernel cannot have
  std::size_t fastest = 0;
};

Timings tune(Kernel& kernel, std::span<const gpushim_shape> shapes, Stream* stream, const Pack* pack);

}  // namespace gpushim
