// Atomic functions. All scopes are the widest: the CPU has no other.
#pragma once

namespace __gpushim {

template <class T>
GPUSHIM_INLINE T compare_and_swap(T* address, T expected, T value) {
  __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

// Counts up or down, going round between 0 and `limit`.
GPUSHIM_INLINE unsigned count(unsigned* address, unsigned limit, bool up) {
  for (unsigned old = __atomic_load_n(address, __ATOMIC_RELAXED);;) {
    const unsigned next = up ? (old >= limit ? 0 : old + 1) : (old == 0 || old > limit ? limit : old - 1);
    const unsigned seen = compare_and_swap(address, old, next);
    if (seen == old) return old;
    old = seen;
  }
}

}  // namespace __gpushim

#define GPUSHIM_ATOMIC(name, builtin, T) \
  GPUSHIM_INLINE T name(T* address, T value) { return builtin(address, value, __ATOMIC_RELAXED); }
#define GPUSHIM_ATOMIC_CAS(name, T)                               \
  GPUSHIM_INLINE T name(T* address, T expected, T value) {        \
    return __gpushim::compare_and_swap(address, expected, value); \
  }

#define GPUSHIM_BITWISE_AND_ORDER(scope, T)               \
  GPUSHIM_ATOMIC(atomicMin##scope, __atomic_fetch_min, T) \
  GPUSHIM_ATOMIC(atomicMax##scope, __atomic_fetch_max, T) \
  GPUSHIM_ATOMIC(atomicAnd##scope, __atomic_fetch_and, T) \
  GPUSHIM_ATOMIC(atomicOr##scope, __atomic_fetch_or, T)   \
  GPUSHIM_ATOMIC(atomicXor##scope, __atomic_fetch_xor, T)

#define GPUSHIM_INTEGER_ATOMICS(scope, T)                   \
  GPUSHIM_BITWISE_AND_ORDER(scope, T)                       \
  GPUSHIM_ATOMIC(atomicAdd##scope, __atomic_fetch_add, T)   \
  GPUSHIM_ATOMIC(atomicExch##scope, __atomic_exchange_n, T) \
  GPUSHIM_ATOMIC_CAS(atomicCAS##scope, T)

// The overloads are CUDA's and no more, since programs define the missing ones themselves.
#define GPUSHIM_SCOPE(scope)                                                                   \
  GPUSHIM_INTEGER_ATOMICS(scope, int)                                                          \
  GPUSHIM_INTEGER_ATOMICS(scope, unsigned)                                                     \
  GPUSHIM_INTEGER_ATOMICS(scope, unsigned long long)                                           \
  GPUSHIM_BITWISE_AND_ORDER(scope, long long)                                                  \
  GPUSHIM_ATOMIC(atomicSub##scope, __atomic_fetch_sub, int)                                    \
  GPUSHIM_ATOMIC(atomicSub##scope, __atomic_fetch_sub, unsigned)                               \
  GPUSHIM_ATOMIC(atomicAdd##scope, __atomic_fetch_add, float)                                  \
  GPUSHIM_ATOMIC(atomicAdd##scope, __atomic_fetch_add, double)                                 \
  GPUSHIM_INLINE float atomicExch##scope(float* address, float value) {                        \
    return __int_as_float(atomicExch(reinterpret_cast<int*>(address), __float_as_int(value))); \
  }                                                                                            \
  GPUSHIM_INLINE unsigned atomicInc##scope(unsigned* address, unsigned limit) {                \
    return __gpushim::count(address, limit, true);                                             \
  }                                                                                            \
  GPUSHIM_INLINE unsigned atomicDec##scope(unsigned* address, unsigned limit) {                \
    return __gpushim::count(address, limit, false);                                            \
  }

GPUSHIM_SCOPE()
GPUSHIM_SCOPE(_block)
GPUSHIM_SCOPE(_system)
GPUSHIM_ATOMIC_CAS(atomicCAS, unsigned short)

#undef GPUSHIM_SCOPE
#undef GPUSHIM_INTEGER_ATOMICS
#undef GPUSHIM_BITWISE_AND_ORDER
#undef GPUSHIM_ATOMIC_CAS
#undef GPUSHIM_ATOMIC

// Atomic for each element, as on a GPU. Being templates, they give way to a program's own.
template <class = void>
GPUSHIM_INLINE float2 atomicAdd(float2* address, float2 value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
template <class = void>
GPUSHIM_INLINE float4 atomicAdd(float4* address, float4 value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y), atomicAdd(&address->z, value.z),
          atomicAdd(&address->w, value.w)};
}
