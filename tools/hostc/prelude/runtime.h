// The parts of the C and C++ libraries that kernels have without an include.
#pragma once

typedef decltype(sizeof(0)) size_t;
typedef long ptrdiff_t;
typedef long clock_t;
#define NULL __null

// assert depends on NDEBUG, so the compiler includes <assert.h> after the command line's macros.
[[noreturn]] GPUSHIM_INLINE void __trap() { __gpushim_fail(nullptr, nullptr, 0, nullptr); }
[[noreturn]] GPUSHIM_INLINE void __brkpt() { __trap(); }

GPUSHIM_INLINE void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
GPUSHIM_INLINE void* memset(void* to, int value, size_t bytes) { return __builtin_memset(to, value, bytes); }

extern "C" __device__ void* malloc(size_t bytes);
extern "C" __device__ void free(void* address);
GPUSHIM_INLINE void* operator new(size_t bytes) { return malloc(bytes); }
GPUSHIM_INLINE void* operator new[](size_t bytes) { return malloc(bytes); }
GPUSHIM_INLINE void* operator new(size_t, void* place) noexcept { return place; }
GPUSHIM_INLINE void* operator new[](size_t, void* place) noexcept { return place; }
GPUSHIM_INLINE void operator delete(void* address) noexcept { free(address); }
GPUSHIM_INLINE void operator delete[](void* address) noexcept { free(address); }
GPUSHIM_INLINE void operator delete(void* address, size_t) noexcept { free(address); }
GPUSHIM_INLINE void operator delete[](void* address, size_t) noexcept { free(address); }

GPUSHIM_INLINE long long clock64() { return __builtin_readcyclecounter(); }
GPUSHIM_INLINE clock_t clock() { return clock64(); }
// A GPU may sleep for no time at all, too.
GPUSHIM_INLINE void __nanosleep(unsigned) {}

namespace std {

template <class T>
constexpr __remove_reference_t(T)&& move(T&& value) noexcept {
  return static_cast<__remove_reference_t(T)&&>(value);
}
template <class T>
constexpr T&& forward(__remove_reference_t(T)& value) noexcept {
  return static_cast<T&&>(value);
}
template <class T>
constexpr T&& forward(__remove_reference_t(T)&& value) noexcept {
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
