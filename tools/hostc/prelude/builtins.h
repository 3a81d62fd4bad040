// Predefined macros, qualifiers, the built-in variables, barriers and fences.
#pragma once

#define __GPUSHIM_HOST__ 1
#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
#define __CUDACC_RTC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#define CUDART_VERSION 12000
// The first architecture with all of the *_sync functions. Code for later ones tends to use inline PTX.
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ 700

#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __managed__ __device__

// Variables, not macros, since programs also use these names for their own parameters.
#define GPUSHIM_COORDINATES(name, read)                                       \
  namespace __gpushim {                                                       \
  struct name##_type {                                                        \
    __declspec(property(get = get_x)) unsigned x;                             \
    __declspec(property(get = get_y)) unsigned y;                             \
    __declspec(property(get = get_z)) unsigned z;                             \
    static __device__ unsigned get_x() { return read(0); }                    \
    static __device__ unsigned get_y() { return read(1); }                    \
    static __device__ unsigned get_z() { return read(2); }                    \
    __device__ operator uint3() const { return {read(0), read(1), read(2)}; } \
    __device__ operator dim3() const { return {read(0), read(1), read(2)}; }  \
  };                                                                          \
  }                                                                           \
  extern const __device__ __gpushim::name##_type name;

GPUSHIM_COORDINATES(threadIdx, __gpushim_thread_idx)
GPUSHIM_COORDINATES(blockIdx, __gpushim_block_idx)
GPUSHIM_COORDINATES(blockDim, __gpushim_block_dim)
GPUSHIM_COORDINATES(gridDim, __gpushim_grid_dim)
#undef GPUSHIM_COORDINATES

constexpr int warpSize = 32;

// Clang has a builtin of this name, which cannot be defined.
#define __syncthreads __gpushim_barrier
GPUSHIM_INLINE int __syncthreads_count(int predicate) { return __gpushim_barrier_count(predicate); }
GPUSHIM_INLINE int __syncthreads_and(int predicate) { return __gpushim_barrier_count(!predicate) == 0; }
GPUSHIM_INLINE int __syncthreads_or(int predicate) { return __gpushim_barrier_count(predicate) != 0; }

GPUSHIM_INLINE void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
GPUSHIM_INLINE void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
GPUSHIM_INLINE void __threadfence_system() { __threadfence(); }
