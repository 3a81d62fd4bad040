// CUDA's complex numbers, which are two-element vectors.
#pragma once

#define __GPUSHIM_COMPLEX(Complex, Real, f)                                                             \
  typedef Real##2 Complex;                                                                              \
  __device__ inline Complex make_##Complex(Real __re, Real __im) { return make_##Real##2(__re, __im); } \
  __device__ inline Real cuCreal##f(Complex __a) { return __a.x; }                                      \
  __device__ inline Real cuCimag##f(Complex __a) { return __a.y; }                                      \
  __device__ inline Real cuCabs##f(Complex __a) { return hypot(__a.x, __a.y); }                         \
  __device__ inline Complex cuConj##f(Complex __a) { return make_##Complex(__a.x, -__a.y); }            \
  __device__ inline Complex cuCadd##f(Complex __a, Complex __b) {                                       \
    return make_##Complex(__a.x + __b.x, __a.y + __b.y);                                                \
  }                                                                                                     \
  __device__ inline Complex cuCsub##f(Complex __a, Complex __b) {                                       \
    return make_##Complex(__a.x - __b.x, __a.y - __b.y);                                                \
  }                                                                                                     \
  __device__ inline Complex cuCmul##f(Complex __a, Complex __b) {                                       \
    return make_##Complex(__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x);                \
  }                                                                                                     \
  __device__ inline Complex cuCfma##f(Complex __a, Complex __b, Complex __c) {                          \
    return cuCadd##f(cuCmul##f(__a, __b), __c);                                                         \
  }                                                                                                     \
  /* Scaled, so that the square of the divisor neither overflows nor underflows. */                     \
  __device__ inline Complex cuCdiv##f(Complex __a, Complex __b) {                                       \
    const Real __size = fmax(fabs(__b.x), fabs(__b.y));                                                 \
    const Complex __unit = make_##Complex(__b.x / __size, -__b.y / __size);                             \
    const Complex __top = cuCmul##f(make_##Complex(__a.x / __size, __a.y / __size), __unit);            \
    const Real __bottom = __unit.x * __unit.x + __unit.y * __unit.y;                                    \
    return make_##Complex(__top.x / __bottom, __top.y / __bottom);                                      \
  }
__GPUSHIM_COMPLEX(cuFloatComplex, float, f)
__GPUSHIM_COMPLEX(cuDoubleComplex, double, )
#undef __GPUSHIM_COMPLEX

typedef cuFloatComplex cuComplex;
__device__ inline cuComplex make_cuComplex(float __re, float __im) { return make_float2(__re, __im); }
__device__ inline cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex __a) { return make_double2(__a.x, __a.y); }
__device__ inline cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex __a) { return make_float2(__a.x, __a.y); }
