// What the 32 threads of a warp do together.
#pragma once

GPUSHIM_INLINE void __syncwarp(unsigned members = ~0U) { __gpushim_sync_warp(members); }

GPUSHIM_INLINE unsigned __activemask() { return __gpushim_ballot(1); }
GPUSHIM_INLINE unsigned __ballot_sync(unsigned members, int predicate) {
  __gpushim_sync_warp(members);
  return __gpushim_ballot(predicate) & members;
}
GPUSHIM_INLINE int __any_sync(unsigned members, int predicate) { return __ballot_sync(members, predicate) != 0; }
GPUSHIM_INLINE int __all_sync(unsigned members, int predicate) { return __ballot_sync(members, !predicate) == 0; }
GPUSHIM_INLINE int __uni_sync(unsigned members, int predicate) {
  return __all_sync(members, predicate) | __all_sync(members, !predicate);
}

namespace __gpushim {

// Which lane a shuffle reads. A warp is cut into sections of `width` lanes, and a lane that would read past its
// section reads itself.
GPUSHIM_INLINE unsigned lane_at(int index, int width) { return (__gpushim_lane() & -width) | (index & (width - 1)); }
GPUSHIM_INLINE unsigned lane_up(unsigned delta, int width) {
  const unsigned lane = __gpushim_lane();
  return (lane & (width - 1)) >= delta % 32 ? lane - delta % 32 : lane;
}
GPUSHIM_INLINE unsigned lane_down(unsigned delta, int width) {
  const unsigned lane = __gpushim_lane();
  return (lane & (width - 1)) + delta % 32 < unsigned(width) ? lane + delta % 32 : lane;
}
// This one may read an earlier section.
GPUSHIM_INLINE unsigned lane_xor(int bits, int width) {
  const unsigned lane = __gpushim_lane();
  return (lane ^ (bits & 31)) <= (lane | (width - 1)) ? lane ^ (bits & 31) : lane;
}

GPUSHIM_INLINE unsigned shuffle(unsigned members, unsigned value, unsigned source) {
  return __gpushim_shuffle32(members, value, source);
}
GPUSHIM_INLINE u64 shuffle(unsigned members, u64 value, unsigned source) {
  return __gpushim_shuffle64(members, value, source);
}

// The members whose value has the same bits.
template <class Bits>
GPUSHIM_INLINE unsigned match(unsigned members, Bits value) {
  unsigned same = 0;
  for (unsigned lane = 0; lane < 32; ++lane) same |= unsigned(shuffle(members, value, lane) == value) << lane;
  return same & __ballot_sync(members, 1);
}

template <class Bits>
GPUSHIM_INLINE unsigned match_all(unsigned members, Bits value, int* all) {
  const unsigned present = __ballot_sync(members, 1);
  *all = __all_sync(members, shuffle(members, value, __ffs(present) - 1) == value);
  return *all ? present : 0;
}

template <class T, class Combine>
GPUSHIM_INLINE T reduce(unsigned members, T value, T total, Combine combine) {
  const unsigned present = __ballot_sync(members, 1);
  for (unsigned lane = 0; lane < 32; ++lane) {
    const T other = shuffle(members, unsigned(value), lane);
    total = (present >> lane & 1) != 0 ? combine(total, other) : total;
  }
  return total;
}

}  // namespace __gpushim

#define GPUSHIM_SHUFFLE(name, T, Bits, Distance, source)                                              \
  GPUSHIM_INLINE T name(unsigned members, T value, Distance distance, int width = 32) {               \
    const unsigned lane = __gpushim::source(distance, width);                                         \
    return __builtin_bit_cast(T, __gpushim::shuffle(members, __builtin_bit_cast(Bits, value), lane)); \
  }
#define GPUSHIM_EXCHANGES(T, Bits)                                                \
  GPUSHIM_SHUFFLE(__shfl_sync, T, Bits, int, lane_at)                             \
  GPUSHIM_SHUFFLE(__shfl_up_sync, T, Bits, unsigned, lane_up)                     \
  GPUSHIM_SHUFFLE(__shfl_down_sync, T, Bits, unsigned, lane_down)                 \
  GPUSHIM_SHUFFLE(__shfl_xor_sync, T, Bits, int, lane_xor)                        \
  GPUSHIM_INLINE unsigned __match_any_sync(unsigned members, T value) {           \
    return __gpushim::match(members, __builtin_bit_cast(Bits, value));            \
  }                                                                               \
  GPUSHIM_INLINE unsigned __match_all_sync(unsigned members, T value, int* all) { \
    return __gpushim::match_all(members, __builtin_bit_cast(Bits, value), all);   \
  }
GPUSHIM_EXCHANGES(int, unsigned)
GPUSHIM_EXCHANGES(unsigned, unsigned)
GPUSHIM_EXCHANGES(float, unsigned)
GPUSHIM_EXCHANGES(long, __gpushim::u64)
GPUSHIM_EXCHANGES(unsigned long, __gpushim::u64)
GPUSHIM_EXCHANGES(long long, __gpushim::u64)
GPUSHIM_EXCHANGES(unsigned long long, __gpushim::u64)
GPUSHIM_EXCHANGES(double, __gpushim::u64)
#undef GPUSHIM_EXCHANGES
#undef GPUSHIM_SHUFFLE

// GPUs have these from compute capability 8.0. Being templates, they give way to a program's own.
#define GPUSHIM_REDUCE(name, T, start, combined)                                                \
  template <class = void>                                                                       \
  GPUSHIM_INLINE T __reduce_##name##_sync(unsigned members, T value) {                          \
    return __gpushim::reduce<T>(members, value, start, [](T a, T b) -> T { return combined; }); \
  }
GPUSHIM_REDUCE(add, int, 0, unsigned(a) + b)
GPUSHIM_REDUCE(add, unsigned, 0, a + b)
GPUSHIM_REDUCE(min, int, value, min(a, b))
GPUSHIM_REDUCE(min, unsigned, value, min(a, b))
GPUSHIM_REDUCE(max, int, value, max(a, b))
GPUSHIM_REDUCE(max, unsigned, value, max(a, b))
GPUSHIM_REDUCE(and, unsigned, value, (a & b))
GPUSHIM_REDUCE(or, unsigned, 0, a | b)
GPUSHIM_REDUCE(xor, unsigned, 0, a ^ b)
#undef GPUSHIM_REDUCE
