// What NVRTC has built in and hiprtc lacks, where the host compiler needs it in another form or not at all.
#pragma once

#undef __managed__
#define __managed__ __attribute__((device, managed))

#undef assert
#define assert(...) ((__VA_ARGS__) ? static_cast<void>(0) : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))

GPUSHIM_INLINE void __trap() { __builtin_trap(); }
GPUSHIM_INLINE void __nanosleep(unsigned) { __builtin_amdgcn_s_sleep(1); }

// HIP's own do not convert to uint3. They stay variables, since programs also use these names for their own.
#define GPUSHIM_COORDINATES(name)                                                            \
  struct __gpushim_##name##_type {                                                           \
    __declspec(property(get = __x)) unsigned x;                                              \
    __declspec(property(get = __y)) unsigned y;                                              \
    __declspec(property(get = __z)) unsigned z;                                              \
    static GPUSHIM_INLINE unsigned __x() { return name.x; }                                  \
    static GPUSHIM_INLINE unsigned __y() { return name.y; }                                  \
    static GPUSHIM_INLINE unsigned __z() { return name.z; }                                  \
    __device__ __forceinline__ operator uint3() const { return uint3(__x(), __y(), __z()); } \
    __device__ __forceinline__ operator dim3() const { return dim3(__x(), __y(), __z()); }   \
  };                                                                                         \
  static constexpr __gpushim_##name##_type __gpushim_##name{};
GPUSHIM_COORDINATES(threadIdx)
GPUSHIM_COORDINATES(blockIdx)
GPUSHIM_COORDINATES(blockDim)
GPUSHIM_COORDINATES(gridDim)
#undef GPUSHIM_COORDINATES
#define threadIdx __gpushim_threadIdx
#define blockIdx __gpushim_blockIdx
#define blockDim __gpushim_blockDim
#define gridDim __gpushim_gridDim

// A wider scope is as good.
#define atomicAdd_block atomicAdd
#define atomicSub_block atomicSub
#define atomicExch_block atomicExch
#define atomicMin_block atomicMin
#define atomicMax_block atomicMax
#define atomicInc_block atomicInc
#define atomicDec_block atomicDec
#define atomicCAS_block atomicCAS
#define atomicAnd_block atomicAnd
#define atomicOr_block atomicOr
#define atomicXor_block atomicXor

#define GPUSHIM_ATOMIC(name, operation)                                                                \
  GPUSHIM_INLINE long long name(long long* address, long long value) {                                 \
    return __hip_atomic_fetch_##operation(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); \
  }
GPUSHIM_ATOMIC(atomicMin, min)
GPUSHIM_ATOMIC(atomicMax, max)
GPUSHIM_ATOMIC(atomicAnd, and)
GPUSHIM_ATOMIC(atomicOr, or)
GPUSHIM_ATOMIC(atomicXor, xor)
#undef GPUSHIM_ATOMIC

GPUSHIM_INLINE unsigned short atomicCAS(unsigned short* address, unsigned short expected, unsigned short value) {
  __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}
