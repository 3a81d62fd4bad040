// The C maths library with its C++ overloads, CUDA's simple additions to it, and the fast intrinsics.
#pragma once

// The C library's function in both precisions, and the overload for float.
#define GPUSHIM_LIBM(name, double_result, double_parameters, float_result, float_parameters, arguments) \
  extern "C" __device__ double_result name double_parameters;                                           \
  extern "C" __device__ float_result name##f float_parameters;                                          \
  GPUSHIM_INLINE float_result name float_parameters { return name##f arguments; }
#define GPUSHIM_UNARY(name) GPUSHIM_LIBM(name, double, (double x), float, (float x), (x))
#define GPUSHIM_BINARY(name) GPUSHIM_LIBM(name, double, (double x, double y), float, (float x, float y), (x, y))

GPUSHIM_UNARY(acos)
GPUSHIM_UNARY(acosh)
GPUSHIM_UNARY(asin)
GPUSHIM_UNARY(asinh)
GPUSHIM_UNARY(atan)
GPUSHIM_UNARY(atanh)
GPUSHIM_UNARY(cbrt)
GPUSHIM_UNARY(ceil)
GPUSHIM_UNARY(cos)
GPUSHIM_UNARY(cosh)
GPUSHIM_UNARY(erf)
GPUSHIM_UNARY(erfc)
GPUSHIM_UNARY(exp)
GPUSHIM_UNARY(exp10)
GPUSHIM_UNARY(exp2)
GPUSHIM_UNARY(expm1)
GPUSHIM_UNARY(fabs)
GPUSHIM_UNARY(floor)
GPUSHIM_UNARY(j0)
GPUSHIM_UNARY(j1)
GPUSHIM_UNARY(lgamma)
GPUSHIM_UNARY(log)
GPUSHIM_UNARY(log10)
GPUSHIM_UNARY(log1p)
GPUSHIM_UNARY(log2)
GPUSHIM_UNARY(logb)
GPUSHIM_UNARY(nearbyint)
GPUSHIM_UNARY(rint)
GPUSHIM_UNARY(round)
GPUSHIM_UNARY(sin)
GPUSHIM_UNARY(sinh)
GPUSHIM_UNARY(sqrt)
GPUSHIM_UNARY(tan)
GPUSHIM_UNARY(tanh)
GPUSHIM_UNARY(tgamma)
GPUSHIM_UNARY(trunc)
GPUSHIM_UNARY(y0)
GPUSHIM_UNARY(y1)
GPUSHIM_BINARY(atan2)
GPUSHIM_BINARY(copysign)
GPUSHIM_BINARY(fdim)
GPUSHIM_BINARY(fmax)
GPUSHIM_BINARY(fmin)
GPUSHIM_BINARY(fmod)
GPUSHIM_BINARY(hypot)
GPUSHIM_BINARY(nextafter)
GPUSHIM_BINARY(pow)
GPUSHIM_BINARY(remainder)
GPUSHIM_LIBM(fma, double, (double x, double y, double z), float, (float x, float y, float z), (x, y, z))
GPUSHIM_LIBM(ilogb, int, (double x), int, (float x), (x))
GPUSHIM_LIBM(jn, double, (int n, double x), float, (int n, float x), (n, x))
GPUSHIM_LIBM(yn, double, (int n, double x), float, (int n, float x), (n, x))
GPUSHIM_LIBM(ldexp, double, (double x, int n), float, (float x, int n), (x, n))
#undef GPUSHIM_LIBM
#undef GPUSHIM_UNARY
#undef GPUSHIM_BINARY

// What follows is defined for T = double, and for T = float both as an overload and with the suffix f.
#define GPUSHIM_FOR_TYPE(T, f)                                                                      \
  GPUSHIM_INLINE T rsqrt##f(T x) { return 1 / sqrt(x); }                                            \
  GPUSHIM_INLINE T rcbrt##f(T x) { return 1 / cbrt(x); }                                            \
  GPUSHIM_INLINE T rhypot##f(T x, T y) { return 1 / hypot(x, y); }                                  \
  GPUSHIM_INLINE T fdivide##f(T x, T y) { return x / y; }                                           \
  GPUSHIM_INLINE T norm3d##f(T x, T y, T z) { return hypot(hypot(x, y), z); }                       \
  GPUSHIM_INLINE T norm4d##f(T x, T y, T z, T w) { return hypot(hypot(x, y), hypot(z, w)); }        \
  GPUSHIM_INLINE T rnorm3d##f(T x, T y, T z) { return 1 / norm3d##f(x, y, z); }                     \
  GPUSHIM_INLINE T rnorm4d##f(T x, T y, T z, T w) { return 1 / norm4d##f(x, y, z, w); }             \
  GPUSHIM_INLINE T norm##f(int n, const T* x) { return __gpushim::length(n, x); }                   \
  GPUSHIM_INLINE T rnorm##f(int n, const T* x) { return 1 / __gpushim::length(n, x); }              \
  GPUSHIM_INLINE T scalbn##f(T x, int n) { return ldexp(x, n); }                                    \
  GPUSHIM_INLINE T scalbln##f(T x, long n) { return ldexp(x, int(max(-9999L, min(n, 9999L)))); }    \
  GPUSHIM_INLINE long lrint##f(T x) { return rint(x); }                                             \
  GPUSHIM_INLINE long lround##f(T x) { return round(x); }                                           \
  GPUSHIM_INLINE long long llrint##f(T x) { return rint(x); }                                       \
  GPUSHIM_INLINE long long llround##f(T x) { return round(x); }                                     \
  GPUSHIM_INLINE T frexp##f(T x, int* exponent) { return __gpushim::split_exponent(x, exponent); }  \
  GPUSHIM_INLINE T modf##f(T x, T* whole) { return __gpushim::split_fraction(x, whole); }           \
  GPUSHIM_INLINE T remquo##f(T x, T y, int* quotient) { return __gpushim::divide(x, y, quotient); } \
  GPUSHIM_INLINE void sincos##f(T x, T* sine, T* cosine) { *sine = sin(x), *cosine = cos(x); }

namespace __gpushim {

template <class T>
GPUSHIM_INLINE T length(int count, const T* values) {
  double total = 0;
  for (int i = 0; i < count; ++i) total = hypot(total, double(values[i]));
  return total;
}

template <class T>
GPUSHIM_INLINE T split_exponent(T x, int* exponent) {
  *exponent = x != 0 && __builtin_isfinite(x) ? ilogb(x) + 1 : 0;
  return ldexp(x, -*exponent);
}

template <class T>
GPUSHIM_INLINE T split_fraction(T x, T* whole) {
  *whole = trunc(x);
  return copysign(__builtin_isinf(x) ? T(0) : x - *whole, x);
}

// The remainder, and the sign and last three bits of the quotient.
template <class T>
GPUSHIM_INLINE T divide(T x, T y, int* quotient) {
  const T unit = fabs(y);
  const T reduced = fmod(fabs(x), 8 * unit);
  const int bits = int(rint(reduced / unit - remainder(reduced, unit) / unit)) & 7;
  *quotient = (x < 0) != (y < 0) ? -bits : bits;
  return remainder(x, y);
}

}  // namespace __gpushim

GPUSHIM_FOR_TYPE(double, )
GPUSHIM_FOR_TYPE(float, )
GPUSHIM_FOR_TYPE(float, f)
#undef GPUSHIM_FOR_TYPE

#define GPUSHIM_OVERLOADS(T)                                          \
  GPUSHIM_INLINE T abs(T x) { return fabs(x); }                       \
  GPUSHIM_INLINE T min(T x, T y) { return fmin(x, y); }               \
  GPUSHIM_INLINE T max(T x, T y) { return fmax(x, y); }               \
  GPUSHIM_INLINE T pow(T x, int n) { return pow(x, T(n)); }           \
  GPUSHIM_INLINE bool isfinite(T x) { return __builtin_isfinite(x); } \
  GPUSHIM_INLINE bool isinf(T x) { return __builtin_isinf(x); }       \
  GPUSHIM_INLINE bool isnan(T x) { return __builtin_isnan(x); }       \
  GPUSHIM_INLINE bool signbit(T x) { return __builtin_signbit(x); }
GPUSHIM_OVERLOADS(float)
GPUSHIM_OVERLOADS(double)
#undef GPUSHIM_OVERLOADS

GPUSHIM_INLINE double min(float x, double y) { return fmin(double(x), y); }
GPUSHIM_INLINE double min(double x, float y) { return fmin(x, double(y)); }
GPUSHIM_INLINE double max(float x, double y) { return fmax(double(x), y); }
GPUSHIM_INLINE double max(double x, float y) { return fmax(x, double(y)); }
GPUSHIM_INLINE double copysign(float x, double y) { return copysign(double(x), y); }
GPUSHIM_INLINE double copysign(double x, float y) { return copysign(x, double(y)); }
GPUSHIM_INLINE int __finite(double x) { return isfinite(x); }
GPUSHIM_INLINE int __finitef(float x) { return isfinite(x); }
GPUSHIM_INLINE int __isinf(double x) { return isinf(x); }
GPUSHIM_INLINE int __isinff(float x) { return isinf(x); }
GPUSHIM_INLINE int __isnan(double x) { return isnan(x); }
GPUSHIM_INLINE int __isnanf(float x) { return isnan(x); }
GPUSHIM_INLINE int __signbit(double x) { return signbit(x); }
GPUSHIM_INLINE int __signbitf(float x) { return signbit(x); }
GPUSHIM_INLINE double nan(const char*) { return __builtin_nan(""); }
GPUSHIM_INLINE float nanf(const char*) { return __builtin_nanf(""); }

// A GPU's fast intrinsics promise less accuracy than the ordinary functions, so those serve.
GPUSHIM_INLINE float __sinf(float x) { return sinf(x); }
GPUSHIM_INLINE float __cosf(float x) { return cosf(x); }
GPUSHIM_INLINE float __tanf(float x) { return tanf(x); }
GPUSHIM_INLINE float __tanhf(float x) { return tanhf(x); }
GPUSHIM_INLINE float __expf(float x) { return expf(x); }
GPUSHIM_INLINE float __exp10f(float x) { return exp10f(x); }
GPUSHIM_INLINE float __logf(float x) { return logf(x); }
GPUSHIM_INLINE float __log2f(float x) { return log2f(x); }
GPUSHIM_INLINE float __log10f(float x) { return log10f(x); }
GPUSHIM_INLINE float __powf(float x, float y) { return exp2f(y * log2f(x)); }
GPUSHIM_INLINE float __fdividef(float x, float y) { return x / y; }
GPUSHIM_INLINE void __sincosf(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
GPUSHIM_INLINE float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }
