// float4 and its kin, with CUDA's sizes and alignments.
#pragma once

#define GPUSHIM_VECTOR4(Name, T, alignment) \
  struct alignas(alignment) Name {          \
    T x, y, z, w;                           \
  };                                        \
  __host__ GPUSHIM_INLINE Name make_##Name(T x, T y, T z, T w) { return {x, y, z, w}; }

#define GPUSHIM_VECTORS(Name, T)                                                      \
  struct Name##1 { T x; };                                                            \
  struct alignas(2 * sizeof(T)) Name##2 { T x, y; };                                  \
  struct Name##3 { T x, y, z; };                                                      \
  __host__ GPUSHIM_INLINE Name##1 make_##Name##1(T x) { return {x}; }                 \
  __host__ GPUSHIM_INLINE Name##2 make_##Name##2(T x, T y) { return {x, y}; }         \
  __host__ GPUSHIM_INLINE Name##3 make_##Name##3(T x, T y, T z) { return {x, y, z}; } \
  GPUSHIM_VECTOR4(Name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)

// CUDA 13 names the alignment of its 32-byte vectors.
#define GPUSHIM_WIDE_VECTORS(Name, T) \
  GPUSHIM_VECTORS(Name, T)            \
  GPUSHIM_VECTOR4(Name##4_16a, T, 16) \
  GPUSHIM_VECTOR4(Name##4_32a, T, 32)

GPUSHIM_VECTORS(char, signed char)
GPUSHIM_VECTORS(uchar, unsigned char)
GPUSHIM_VECTORS(short, short)
GPUSHIM_VECTORS(ushort, unsigned short)
GPUSHIM_VECTORS(int, int)
GPUSHIM_VECTORS(uint, unsigned)
GPUSHIM_VECTORS(float, float)
GPUSHIM_WIDE_VECTORS(long, long)
GPUSHIM_WIDE_VECTORS(ulong, unsigned long)
GPUSHIM_WIDE_VECTORS(longlong, long long)
GPUSHIM_WIDE_VECTORS(ulonglong, unsigned long long)
GPUSHIM_WIDE_VECTORS(double, double)

#undef GPUSHIM_VECTOR4
#undef GPUSHIM_VECTORS
#undef GPUSHIM_WIDE_VECTORS

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
