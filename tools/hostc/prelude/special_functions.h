// CUDA's functions that the C library lacks. The single-precision forms round the double-precision results.
#pragma once

namespace __gpushim {

constexpr double kPi = 3.141592653589793;
constexpr double kHalfRootPi = 0.886226925452758;
constexpr double kRootHalf = 0.7071067811865476;
constexpr double kRootHalfRest = -4.833646656726457e-17;

// x less the nearest even number, which is exact.
GPUSHIM_INLINE double half_turns(double x) { return x - 2 * rint(x / 2); }

// The modified Bessel function of order 0 or 1, for x >= 0: its power series, then its asymptotic one.
GPUSHIM_INLINE double bessel_i(int order, double x) {
  double sum = 1;
  if (x < 20) {
    for (int k = 40; k > 0; --k) sum = 1 + sum * (x / (2 * k)) * (x / (2 * (k + order)));
    return order == 0 ? sum : sum * x / 2;
  }
  for (int k = 30; k > 0; --k) sum = 1 + sum * ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k * x);
  const double root = exp(x / 2);  // exp(x) overflows before the result does
  return isinf(root) ? root : root * sum / sqrt(2 * kPi * x) * root;
}

}  // namespace __gpushim

GPUSHIM_INLINE double sinpi(double x) {
  const double turns = __gpushim::half_turns(x);
  const double size = sin(__gpushim::kPi * fmin(fabs(turns), 1 - fabs(turns)));
  return copysign(size, size == 0 ? x : turns);
}
GPUSHIM_INLINE double cospi(double x) { return sin(__gpushim::kPi * (0.5 - fabs(__gpushim::half_turns(x)))); }

GPUSHIM_INLINE double cyl_bessel_i0(double x) { return __gpushim::bessel_i(0, fabs(x)); }
GPUSHIM_INLINE double cyl_bessel_i1(double x) { return copysign(__gpushim::bessel_i(1, fabs(x)), x); }

GPUSHIM_INLINE double erfcx(double x) {
#pragma clang fp contract(off)
  const double square = x * x;
  if (x < -27) return __builtin_inf();
  // exp magnifies the rounding error of the square, so that is added back.
  if (x < 26) return exp(square) * erfc(x) * (1 + fma(x, x, -square));
  double sum = 1;
  for (int k = 15; k > 0; k -= 2) sum = 1 - sum * k / (2 * square);
  return sum / (2 * __gpushim::kHalfRootPi) / x;
}

namespace __gpushim {

// Both inverses take Newton steps from a rough start. This one is for |y| <= 1/2.
GPUSHIM_INLINE double invert_erf(double y) {
  double x = kHalfRootPi * y * (1 + kPi / 12 * y * y);
  for (int step = 0; step < 3; ++step) x -= (erf(x) - y) * kHalfRootPi * exp(x * x);
  return copysign(x, y);
}

// For y <= 1/2. It solves log(erfc(x)) = log(y), which is nearly a parabola and does not underflow.
GPUSHIM_INLINE double invert_erfc(double y) {
  const double depth = -log(y);
  double x = sqrt(depth - 0.5 * log(1 + 2.2 * depth));
  for (int step = 0; step < 4; ++step) {
    const double scaled = erfcx(x);
    x += (log(scaled) + fma(-x, x, depth)) * kHalfRootPi * scaled;
  }
  return y == 0 ? __builtin_inf() : x;
}

}  // namespace __gpushim

GPUSHIM_INLINE double erfinv(double y) {
  return fabs(y) <= 0.5 ? __gpushim::invert_erf(y) : copysign(__gpushim::invert_erfc(1 - fabs(y)), y);
}
GPUSHIM_INLINE double erfcinv(double y) {
  return fabs(1 - y) <= 0.5 ? __gpushim::invert_erf(1 - y) : copysign(__gpushim::invert_erfc(fmin(y, 2 - y)), 1 - y);
}

GPUSHIM_INLINE double normcdf(double x) {
#pragma clang fp contract(off)
  // Far out, erfc magnifies the rounding error of its argument, so that is added back.
  const double t = -x * __gpushim::kRootHalf;
  const double error = fma(-x, __gpushim::kRootHalf, -t) - x * __gpushim::kRootHalfRest;
  return erfc(t) / 2 * (t > 1 && t < 30 ? 1 - 2 * t * error : 1);
}
GPUSHIM_INLINE double normcdfinv(double p) { return 0 - erfcinv(2 * p) / __gpushim::kRootHalf; }

#define GPUSHIM_SINGLE(name)                                        \
  GPUSHIM_INLINE float name##f(float x) { return name(double(x)); } \
  GPUSHIM_INLINE float name(float x) { return name##f(x); }
GPUSHIM_SINGLE(sinpi)
GPUSHIM_SINGLE(cospi)
GPUSHIM_SINGLE(cyl_bessel_i0)
GPUSHIM_SINGLE(cyl_bessel_i1)
GPUSHIM_SINGLE(erfcx)
GPUSHIM_SINGLE(erfinv)
GPUSHIM_SINGLE(erfcinv)
GPUSHIM_SINGLE(normcdf)
GPUSHIM_SINGLE(normcdfinv)
#undef GPUSHIM_SINGLE

GPUSHIM_INLINE void sincospi(double x, double* sine, double* cosine) { *sine = sinpi(x), *cosine = cospi(x); }
GPUSHIM_INLINE void sincospi(float x, float* sine, float* cosine) { *sine = sinpi(x), *cosine = cospi(x); }
GPUSHIM_INLINE void sincospif(float x, float* sine, float* cosine) { sincospi(x, sine, cosine); }
