// The parts of the C and C++ libraries that kernels have without an include.
#pragma once

typedef decltype(sizeof(0)) size_t;
typedef long ptrdiff_t;
typedef long clock_t;

// assert depends on NDEBUG, so the compiler includes <assert.h> after the command line's macros.
[[noreturn]] GPUSHIM_INLINE void __trap() { __gpushim_fail(nullptr, nullptr, 0, nullptr); }
[[noreturn]] GPUSHIM_INLINE void __brkpt() { __trap(); }

GPUSHIM_INLINE void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
GPUSHIM_INLINE void* memset(void* to, int value, size_t bytes) { return __builtin_memset(to, value, bytes); }

extern "C" __device__ void* malloc(size_t bytes);
extern "C" __device__ void free(void* address);

GPUSHIM_INLINE long long clock64() { return __builtin_readcyclecounter(); }
GPUSHIM_INLINE clock_t clock() { return clock64(); }
// A GPU may sleep for no time at all, too.
GPUSHIM_INLINE void __nanosleep(unsigned) {}
