// The start of what stands before every source that hiprtc compiles. meson.build lists the parts in order.
#pragma once

#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#define CUDART_VERSION 12000
#define __CUDA_ARCH__ 700  // the first with all of the *_sync functions

// NVRTC takes `int2 at = {threadIdx.x, 0}`.
#pragma clang diagnostic ignored "-Wc++11-narrowing"

// Of two functions with one signature, Clang takes the one with enable_if, so these override HIP's own.
#define GPUSHIM_INLINE __attribute__((device, always_inline, enable_if(true, ""))) inline
