// What HIP has beside the functions and constants that it shares with CUDA.
#pragma once

#include "backends/gpu/api.hpp"
#include "gpushim/launch.h"

namespace gpushim::hip {

inline constexpr int kInferDirection = 4;  // hipMemcpyDefault

// hipPointerAttribute_t
struct PointerAttributes {
  int type;
  int device;
  void* device_address;
  void* host_address;
  int managed;
  unsigned flags;
};

// hipKernelNodeParams
struct KernelNode {
  gpushim_dim3 block;
  void** extra;
  void* function;
  gpushim_dim3 grid;
  const void* const* arguments;
  unsigned shared_bytes;
};

// What changed with ROCm 6.
struct Layout {
  const char* properties_function;  // fills a hipDeviceProp_t
  std::size_t properties_bytes;
  std::size_t architecture_offset;  // of its gcnArchName
  int host_memory;                  // values of hipMemoryType
  int device_memory;
};
inline constexpr Layout kRocm5Layout = {"hipGetDeviceProperties", 792, 396, 0, 1};
inline constexpr Layout kRocm6Layout = {"hipGetDevicePropertiesR0600", 1472, 1160, 1, 2};
inline constexpr std::size_t kArchitectureBytes = 256;

struct OwnApi {
  // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GPUSHIM_FUNCTION(member, required, symbol, parameters) gpu::Function<int parameters> member;
#include "backends/hip/functions.def"
#undef GPUSHIM_FUNCTION

  gpu::Function<int(void*, int)> properties;
  gpu::Function<const char*(int)> error_name;
};

}  // namespace gpushim::hip
