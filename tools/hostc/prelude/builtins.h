// Predefined macros, qualifiers, the built-in variables, barriers, fences and cache hints.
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
#define __inline_hint__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __managed__ __device__
#define __grid_constant__
#define __maxnreg__(count)
#define __assume(condition) __builtin_assume(condition)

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

namespace __gpushim {

// A parameter of this type takes no part in deduction.
template <class T>
struct identity {
  using type = T;
};

}  // namespace __gpushim

#define GPUSHIM_LOAD(name)                  \
  template <class T>                        \
  GPUSHIM_INLINE T name(const T* address) { \
    return *address;                        \
  }
#define GPUSHIM_STORE(name)                                                           \
  template <class T>                                                                  \
  GPUSHIM_INLINE void name(T* address, typename __gpushim::identity<T>::type value) { \
    *address = value;                                                                 \
  }
GPUSHIM_LOAD(__ldg)
GPUSHIM_LOAD(__ldca)
GPUSHIM_LOAD(__ldcg)
GPUSHIM_LOAD(__ldcs)
GPUSHIM_LOAD(__ldcv)
GPUSHIM_LOAD(__ldlu)
GPUSHIM_STORE(__stwb)
GPUSHIM_STORE(__stcg)
GPUSHIM_STORE(__stcs)
GPUSHIM_STORE(__stwt)
#undef GPUSHIM_LOAD
#undef GPUSHIM_STORE
