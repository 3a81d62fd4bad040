// Integer functions and intrinsics, and casts of bits.
#pragma once

#define GPUSHIM_MIN_MAX(prefix, Result, A, B)                                                             \
  GPUSHIM_INLINE Result prefix##min(A a, B b) { return __builtin_elementwise_min(Result(a), Result(b)); } \
  GPUSHIM_INLINE Result prefix##max(A a, B b) { return __builtin_elementwise_max(Result(a), Result(b)); }
// Mixed signs compare as unsigned.
#define GPUSHIM_SIGNED_AND_UNSIGNED(Signed, Unsigned) \
  GPUSHIM_MIN_MAX(, Signed, Signed, Signed)           \
  GPUSHIM_MIN_MAX(, Unsigned, Unsigned, Unsigned)     \
  GPUSHIM_MIN_MAX(, Unsigned, Signed, Unsigned)       \
  GPUSHIM_MIN_MAX(, Unsigned, Unsigned, Signed)       \
  GPUSHIM_INLINE Signed abs(Signed a) { return __builtin_elementwise_abs(a); }

namespace __gpushim {
using i64 = long long;
using u64 = unsigned long long;
using ulong = unsigned long;
}  // namespace __gpushim

GPUSHIM_SIGNED_AND_UNSIGNED(int, unsigned)
GPUSHIM_SIGNED_AND_UNSIGNED(long, __gpushim::ulong)
GPUSHIM_SIGNED_AND_UNSIGNED(__gpushim::i64, __gpushim::u64)
GPUSHIM_MIN_MAX(u, unsigned, unsigned, unsigned)
GPUSHIM_MIN_MAX(ll, __gpushim::i64, long long, long long)
GPUSHIM_MIN_MAX(ull, __gpushim::u64, unsigned long long, unsigned long long)
#undef GPUSHIM_SIGNED_AND_UNSIGNED
#undef GPUSHIM_MIN_MAX

GPUSHIM_INLINE long labs(long a) { return abs(a); }
GPUSHIM_INLINE long long llabs(long long a) { return abs(a); }

GPUSHIM_INLINE int __popc(unsigned x) { return __builtin_popcount(x); }
GPUSHIM_INLINE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
GPUSHIM_INLINE int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
GPUSHIM_INLINE int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
GPUSHIM_INLINE int __ffs(int x) { return __builtin_ffs(x); }
GPUSHIM_INLINE int __ffsll(long long x) { return __builtin_ffsll(x); }
GPUSHIM_INLINE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
GPUSHIM_INLINE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }

// The place of the nth set bit from `base`, which counts too: upwards, or downwards if n is negative.
GPUSHIM_INLINE unsigned __fns(unsigned mask, unsigned base, int n) {
  if (n == 0) return base < 32 && (mask >> base & 1) != 0 ? base : ~0U;
  const int step = n > 0 ? 1 : -1;
  for (; base < 32; base += step) {
    if ((mask >> base & 1) != 0 && (n -= step) == 0) return base;
  }
  return ~0U;
}

GPUSHIM_INLINE int __mul24(int a, int b) { return unsigned(int(unsigned(a) << 8) >> 8) * (int(unsigned(b) << 8) >> 8); }
GPUSHIM_INLINE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
GPUSHIM_INLINE int __mulhi(int a, int b) { return __gpushim::i64(a) * b >> 32; }
GPUSHIM_INLINE unsigned __umulhi(unsigned a, unsigned b) { return __gpushim::u64(a) * b >> 32; }
GPUSHIM_INLINE long long __mul64hi(long long a, long long b) { return __int128_t(a) * b >> 64; }
GPUSHIM_INLINE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return __uint128_t(a) * b >> 64;
}

GPUSHIM_INLINE unsigned __sad(int a, int b, unsigned sum) { return unsigned(max(a, b)) - min(a, b) + sum; }
GPUSHIM_INLINE unsigned __usad(unsigned a, unsigned b, unsigned sum) { return max(a, b) - min(a, b) + sum; }
GPUSHIM_INLINE int __hadd(int a, int b) { return (__gpushim::i64(a) + b) >> 1; }
GPUSHIM_INLINE int __rhadd(int a, int b) { return (__gpushim::i64(a) + b + 1) >> 1; }
GPUSHIM_INLINE unsigned __uhadd(unsigned a, unsigned b) { return (__gpushim::u64(a) + b) >> 1; }
GPUSHIM_INLINE unsigned __urhadd(unsigned a, unsigned b) { return (__gpushim::u64(a) + b + 1) >> 1; }

namespace __gpushim {

GPUSHIM_INLINE u64 join(unsigned low, unsigned high) { return u64(high) << 32 | low; }

// The ith part of a word, signed if Part is.
template <class Part>
GPUSHIM_INLINE unsigned part(unsigned word, int i) {
  return Part(word >> 8 * sizeof(Part) * i);
}

// The parts of `a` times as many bytes of `b`, from the one numbered `first`.
template <class Part, class Byte>
GPUSHIM_INLINE unsigned dot(unsigned a, unsigned b, int first, unsigned sum) {
  for (int i = 0; i < int(4 / sizeof(Part)); ++i) sum += part<Part>(a, i) * part<Byte>(b, first + i);
  return sum;
}

}  // namespace __gpushim

GPUSHIM_INLINE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __gpushim::join(low, high) << (shift & 31) >> 32;
}
GPUSHIM_INLINE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return __gpushim::join(low, high) << umin(shift, 32) >> 32;
}
GPUSHIM_INLINE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __gpushim::join(low, high) >> (shift & 31);
}
GPUSHIM_INLINE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return __gpushim::join(low, high) >> umin(shift, 32);
}

GPUSHIM_INLINE unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  const auto pick = [&](int i) { return (__gpushim::join(low, high) >> 8 * (selectors >> 4 * i & 7) & 0xff) << 8 * i; };
  return pick(0) | pick(1) | pick(2) | pick(3);
}

#define GPUSHIM_DOT(name, Word, Part, Byte, Parts, Bytes, first)                                              \
  GPUSHIM_INLINE Word name(Word a, Word b, Word sum) { return __gpushim::dot<Part, Byte>(a, b, first, sum); } \
  GPUSHIM_INLINE Word name(Parts a, Bytes b, Word sum) {                                                      \
    return name(reinterpret_cast<Word&>(a), reinterpret_cast<Word&>(b), sum);                                 \
  }
GPUSHIM_DOT(__dp4a, int, signed char, signed char, char4, char4, 0)
GPUSHIM_DOT(__dp4a, unsigned, unsigned char, unsigned char, uchar4, uchar4, 0)
GPUSHIM_DOT(__dp2a_lo, int, short, signed char, short2, char4, 0)
GPUSHIM_DOT(__dp2a_lo, unsigned, unsigned short, unsigned char, ushort2, uchar4, 0)
GPUSHIM_DOT(__dp2a_hi, int, short, signed char, short2, char4, 2)
GPUSHIM_DOT(__dp2a_hi, unsigned, unsigned short, unsigned char, ushort2, uchar4, 2)
#undef GPUSHIM_DOT

GPUSHIM_INLINE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
GPUSHIM_INLINE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
GPUSHIM_INLINE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
GPUSHIM_INLINE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
GPUSHIM_INLINE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
GPUSHIM_INLINE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
GPUSHIM_INLINE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
GPUSHIM_INLINE int __double2loint(double x) { return __double_as_longlong(x); }
GPUSHIM_INLINE double __hiloint2double(int high, int low) { return __longlong_as_double(__gpushim::join(low, high)); }
