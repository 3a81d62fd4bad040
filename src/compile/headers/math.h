// Every compiler declares the functions itself. Names here are reserved ones, which no -D option will change.
#pragma once

#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476

#ifndef INFINITY
#ifdef __clang__
#define INFINITY __builtin_huge_valf()
#define NAN __builtin_nanf("")
#else
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#endif
#endif
#ifndef HUGE_VAL
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#endif

// As in C++, integer and mixed arguments mean double. HIP has this built in.
#ifndef __HIP__
template <class _Tp, class _Up = _Tp, class _Vp = _Tp, bool = __is_class(_Tp) || __is_class(_Up) || __is_class(_Vp)>
struct __gpushim_promoted {};
template <class _Tp, class _Up, class _Vp>
struct __gpushim_promoted<_Tp, _Up, _Vp, false> {
  typedef double type;
};

#define __GPUSHIM_PROMOTE_1(name)                                   \
  template <class _Tp>                                              \
  __device__ typename __gpushim_promoted<_Tp>::type name(_Tp __x) { \
    return name(double(__x));                                       \
  }
#define __GPUSHIM_PROMOTE_2(name)                                                 \
  template <class _Tp, class _Up>                                                 \
  __device__ typename __gpushim_promoted<_Tp, _Up>::type name(_Tp __x, _Up __y) { \
    return name(double(__x), double(__y));                                        \
  }
__GPUSHIM_PROMOTE_1(acos)
__GPUSHIM_PROMOTE_1(acosh)
__GPUSHIM_PROMOTE_1(asin)
__GPUSHIM_PROMOTE_1(asinh)
__GPUSHIM_PROMOTE_1(atan)
__GPUSHIM_PROMOTE_1(atanh)
__GPUSHIM_PROMOTE_1(cbrt)
__GPUSHIM_PROMOTE_1(ceil)
__GPUSHIM_PROMOTE_1(cos)
__GPUSHIM_PROMOTE_1(cosh)
__GPUSHIM_PROMOTE_1(erf)
__GPUSHIM_PROMOTE_1(erfc)
__GPUSHIM_PROMOTE_1(exp)
__GPUSHIM_PROMOTE_1(exp2)
__GPUSHIM_PROMOTE_1(expm1)
__GPUSHIM_PROMOTE_1(fabs)
__GPUSHIM_PROMOTE_1(floor)
__GPUSHIM_PROMOTE_1(lgamma)
__GPUSHIM_PROMOTE_1(log)
__GPUSHIM_PROMOTE_1(log10)
__GPUSHIM_PROMOTE_1(log1p)
__GPUSHIM_PROMOTE_1(log2)
__GPUSHIM_PROMOTE_1(logb)
__GPUSHIM_PROMOTE_1(nearbyint)
__GPUSHIM_PROMOTE_1(rint)
__GPUSHIM_PROMOTE_1(round)
__GPUSHIM_PROMOTE_1(sin)
__GPUSHIM_PROMOTE_1(sinh)
__GPUSHIM_PROMOTE_1(sqrt)
__GPUSHIM_PROMOTE_1(tan)
__GPUSHIM_PROMOTE_1(tanh)
__GPUSHIM_PROMOTE_1(tgamma)
__GPUSHIM_PROMOTE_1(trunc)
__GPUSHIM_PROMOTE_2(atan2)
__GPUSHIM_PROMOTE_2(copysign)
__GPUSHIM_PROMOTE_2(fdim)
__GPUSHIM_PROMOTE_2(fmax)
__GPUSHIM_PROMOTE_2(fmin)
__GPUSHIM_PROMOTE_2(fmod)
__GPUSHIM_PROMOTE_2(hypot)
__GPUSHIM_PROMOTE_2(nextafter)
__GPUSHIM_PROMOTE_2(pow)
__GPUSHIM_PROMOTE_2(remainder)
#undef __GPUSHIM_PROMOTE_1
#undef __GPUSHIM_PROMOTE_2

template <class _Tp, class _Up, class _Vp>
__device__ typename __gpushim_promoted<_Tp, _Up, _Vp>::type fma(_Tp __x, _Up __y, _Vp __z) {
  return fma(double(__x), double(__y), double(__z));
}
#endif
