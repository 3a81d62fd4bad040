// The qualifiers, cache hints, types and pieces of the standard library that NVRTC has built in and Clang lacks.
#pragma once

#define __grid_constant__
#define __maxnreg__(count)
#define __inline_hint__
#define __builtin_align__(bytes) __align__(bytes)
#define __assume(condition) __builtin_assume(condition)
#ifndef NULL
#define NULL __null
#endif

// For headers that also declare functions of the host.
typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef enum cudaError { cudaSuccess } cudaError_t;

__device__ inline void* operator new(size_t bytes) { return malloc(bytes); }
__device__ inline void* operator new[](size_t bytes) { return malloc(bytes); }
__device__ inline void* operator new(size_t, void* place) noexcept { return place; }
__device__ inline void* operator new[](size_t, void* place) noexcept { return place; }
__device__ inline void operator delete(void* address) noexcept { free(address); }
__device__ inline void operator delete[](void* address) noexcept { free(address); }
__device__ inline void operator delete(void* address, size_t) noexcept { free(address); }
__device__ inline void operator delete[](void* address, size_t) noexcept { free(address); }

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

// Programs poll with __ldcg and __ldcv, which must not be served from an AMD GPU's first cache.
#ifdef __HIP__
#define GPUSHIM_REFRESH(scope) __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, scope)
#else
#define GPUSHIM_REFRESH(scope)
#endif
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
#ifndef __HIP__
GPUSHIM_LOAD(__ldg, )
#endif
GPUSHIM_LOAD(__ldca, )
GPUSHIM_LOAD(__ldcs, )
GPUSHIM_LOAD(__ldlu, )
GPUSHIM_LOAD(__ldcg, GPUSHIM_REFRESH("agent"))
GPUSHIM_LOAD(__ldcv, GPUSHIM_REFRESH(""))
GPUSHIM_STORE(__stwb)
GPUSHIM_STORE(__stcg)
GPUSHIM_STORE(__stcs)
GPUSHIM_STORE(__stwt)
#undef GPUSHIM_REFRESH
#undef GPUSHIM_LOAD
#undef GPUSHIM_STORE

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
constexpr T&& forward(typename __gpushim::bare<T>::type&& value) noexcept {
  return static_cast<T&&>(value);
}

template <class T>
class initializer_list {
  const T* first_ = nullptr;
  size_t size_ = 0;

 public:
  using value_type = T;
  using iterator = const T*;
  using const_iterator = const T*;

  constexpr size_t size() const noexcept { return size_; }
  constexpr const T* begin() const noexcept { return first_; }
  constexpr const T* end() const noexcept { return first_ + size_; }
};

}  // namespace std
