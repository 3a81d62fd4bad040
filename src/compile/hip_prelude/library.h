// The qualifiers, cache hints, atomics and pieces of the standard library that NVRTC has built in and hiprtc lacks.
#pragma once

#undef __managed__
#define __managed__ __attribute__((device, managed))
#define __grid_constant__
#define __maxnreg__(count)
#define __inline_hint__
#define __builtin_align__(bytes) __align__(bytes)
#define __assume(condition) __builtin_assume(condition)

#ifndef NULL
#define NULL __null
#endif
#undef assert
#define assert(...) ((__VA_ARGS__) ? static_cast<void>(0) : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))

GPUSHIM_INLINE void __trap() { __builtin_trap(); }
GPUSHIM_INLINE void __nanosleep(unsigned) { __builtin_amdgcn_s_sleep(1); }

__device__ inline void* operator new(size_t bytes) { return malloc(bytes); }
__device__ inline void* operator new[](size_t bytes) { return malloc(bytes); }
__device__ inline void* operator new(size_t, void* place) noexcept { return place; }
__device__ inline void* operator new[](size_t, void* place) noexcept { return place; }
__device__ inline void operator delete(void* address) noexcept { free(address); }
__device__ inline void operator delete[](void* address) noexcept { free(address); }
__device__ inline void operator delete(void* address, size_t) noexcept { free(address); }
__device__ inline void operator delete[](void* address, size_t) noexcept { free(address); }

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

namespace __gpushim {

template <class T>
struct bare {
  using type = T;
};
template <class T>
struct bare<T&> : bare<T> {};
template <class T>
struct bare<T&&> : bare<T> {};

}  // namespace __gpushim

// Programs poll with __ldcg and __ldcv, which must not be served from the first cache.
#define GPUSHIM_LOAD(name, fence)           \
  template <class T>                        \
  GPUSHIM_INLINE T name(const T* address) { \
    fence;                                  \
    return *address;                        \
  }
#define GPUSHIM_STORE(name)                                                       \
  template <class T>                                                              \
  GPUSHIM_INLINE void name(T* address, typename __gpushim::bare<T>::type value) { \
    *address = value;                                                             \
  }
GPUSHIM_LOAD(__ldca, )
GPUSHIM_LOAD(__ldcs, )
GPUSHIM_LOAD(__ldlu, )
GPUSHIM_LOAD(__ldcg, __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent"))
GPUSHIM_LOAD(__ldcv, __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, ""))
GPUSHIM_STORE(__stwb)
GPUSHIM_STORE(__stcg)
GPUSHIM_STORE(__stcs)
GPUSHIM_STORE(__stwt)
#undef GPUSHIM_LOAD
#undef GPUSHIM_STORE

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

namespace std {

template <class T>
constexpr typename __gpushim::bare<T>::type&& move(T&& value) noexcept {
  return static_cast<typename __gpushim::bare<T>::type&&>(value);
}
template <class T>
constexpr T&& forward(typename __gpushim::bare<T>::type& value) noexcept {
  return static_cast<T&&>(value);
}

template <class T>
class initializer_list {
  const T* first_ = nullptr;
  size_t size_ = 0;

 public:
  constexpr size_t size() const noexcept { return size_; }
  constexpr const T* begin() const noexcept { return first_; }
  constexpr const T* end() const noexcept { return first_ + size_; }
};

}  // namespace std
