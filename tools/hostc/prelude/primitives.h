// What the compiler's passes understand. The rest of the prelude is ordinary CUDA C++ on top of this.
//
// Every device function is inlined, and unused ones cost only their parsing. Spell things as follows.
//
// Maths     Declare a function of the C library and do not define it: `extern "C" __device__ float sinf(float);`.
//           It becomes an instruction, a call of its vector form, or else one call per thread. maths.cpp lists the
//           names; a call of any other undefined function is refused. Builtins that are LLVM intrinsics
//           (__builtin_fma, __builtin_popcount, __builtin_elementwise_*) are vectorised too. Avoid results through
//           pointers: write sincos as sin and cos.
// Rounding  a * b + c is fused, as on the GPU. `#pragma clang fp contract(off)` in a function's body prevents it.
// Integers  Casts from floating point saturate, wide shifts clamp and division by zero is harmless, as on the GPU.
// Atomics   __atomic_fetch_add (floating point too), _sub, _min, _max, _and, _or, _xor, __atomic_exchange_n and
//           __atomic_compare_exchange_n, all __ATOMIC_RELAXED. Prefer the first kinds to a compare-and-swap loop.
// Fences    __atomic_thread_fence(__ATOMIC_SEQ_CST) for the device, __atomic_signal_fence for the block.
// Refusals  Declare the function or type GPUSHIM_REFUSED("textures"). Clang then names it and the line of its use.
//           Inline PTX, __nvvm builtins and device-side launches are refused without the prelude's help.
#pragma once

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

#define GPUSHIM_REFUSED(what) __attribute__((unavailable("the host back end does not support " what)))

extern "C" {

// `axis` is the constant 0, 1 or 2.
__device__ __attribute__((const)) unsigned __gpushim_thread_idx(int axis);
__device__ __attribute__((const)) unsigned __gpushim_block_idx(int axis);
__device__ __attribute__((const)) unsigned __gpushim_block_dim(int axis);
__device__ __attribute__((const)) unsigned __gpushim_grid_dim(int axis);
// The thread's place in its warp, 0 to 31. A shuffle whose source follows from this and constants is one permute.
__device__ __attribute__((const)) unsigned __gpushim_lane();

// Waits for all threads of the block that have not returned.
__device__ void __gpushim_barrier();
// The same, and counts those whose predicate is not 0.
__device__ int __gpushim_barrier_count(int predicate);

// A warp runs in lockstep and reconverges as early as it can. `members` is the mask of CUDA's *_sync functions.
__device__ void __gpushim_sync_warp(unsigned members);
// The value of lane `source % 32`, or 0 if that lane is not active.
__device__ unsigned __gpushim_shuffle32(unsigned members, unsigned value, unsigned source);
__device__ unsigned long long __gpushim_shuffle64(unsigned members, unsigned long long value, unsigned source);
// The active lanes whose predicate is not 0. The caller applies its mask; __activemask() is __gpushim_ballot(1).
__device__ unsigned __gpushim_ballot(int predicate);

// Fails the launch. A trap passes null pointers.
[[noreturn]] __device__ void __gpushim_fail(const char* assertion, const char* file, unsigned line,
                                            const char* function);

// Clang packs printf's arguments and calls vprintf, which becomes the library's service.
__device__ int printf(const char* format, ...);
}
