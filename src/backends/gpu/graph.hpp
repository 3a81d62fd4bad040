// Graphs of kernel nodes.
#pragma once

#include "gpushim/launch.h"

namespace gpushim::gpu {

// CUDA_KERNEL_NODE_PARAMS_v1.
struct KernelNode {
  void* function;
  gpushim_dim3 grid;
  gpushim_dim3 block;
  unsigned shared_bytes;
  const void* const* values;
  void** extra;
};

}  // namespace gpushim::gpu
