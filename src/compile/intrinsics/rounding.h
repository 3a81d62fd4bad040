// Arithmetic and conversions with a stated rounding.
//
// Changing the CPU's rounding mode would stop vectorisation. So each operation rounds to nearest, finds on which side
// the exact result lies, and steps to the neighbour if its mode asks for that.
#pragma once

namespace __gpushim {

enum Rounding { rn, rz, ru, rd };

// `rest` has the sign of the exact result less `nearest`.
template <class T>
GPUSHIM_INLINE T steer(Rounding mode, T nearest, double rest) {
  if (rest > 0 && (mode == ru || (mode == rz && nearest < 0))) return nextafter(nearest, T(__builtin_inf()));
  if (rest < 0 && (mode == rd || (mode == rz && nearest > 0))) return nextafter(nearest, T(-__builtin_inf()));
  return nearest;
}

// Adds y to x and returns what the rounding lost.
GPUSHIM_INLINE double add_exactly(double& x, double y) {
  const double sum = x + y;
  const double lost = fabs(x) > fabs(y) ? (x - sum) + y : (y - sum) + x;
  x = sum;
  return lost;
}

// A number with the sign of a * b + c - r, where r is close to a * b + c. It is 0 if an operand is not finite.
GPUSHIM_INLINE double excess(double a, double b, double c, double r) {
#pragma clang fp contract(off)
  if (!isfinite(a) || !isfinite(b) || !isfinite(c)) return 0;
  if (a == 0 || b == 0 || isinf(r)) return c - r;
  // Scaled so that the product is near 1, nothing that matters overflows or underflows.
  int exponent_a, exponent_b;
  a = frexp(a, &exponent_a);
  b = frexp(b, &exponent_b);
  const int scale = -exponent_a - exponent_b;
  if (c == r) return a * b;
  c = c == 0 ? 0 : copysign(fmax(fabs(ldexp(c, scale)), 1e-100), c);
  // Sums the four terms into parts that do not overlap, so that the largest one that is not 0 has the sum's sign.
  double high = a * b;
  double low = fma(a, b, -high);
  double sum = c;
  low = add_exactly(sum, low);
  high = add_exactly(sum, high);
  double total = -ldexp(r, scale);
  low = add_exactly(total, low);
  high = add_exactly(total, high);
  sum = add_exactly(total, sum);
  return total != 0 ? total : sum != 0 ? sum : high != 0 ? high : low;
}

template <Rounding mode, class T>
GPUSHIM_INLINE T multiply_add(T a, T b, T c) {
  const T nearest = fma(a, b, c);
  if (mode == rn) return nearest;
  // Terms that cancel give -0 when rounding down.
  const T result = mode == rd && nearest == 0 ? -fma(-a, b, -c) : nearest;
  return steer(mode, result, excess(a, b, c, nearest));
}

// Neither of these two is ever fused with a neighbouring operation.
template <Rounding mode, class T>
GPUSHIM_INLINE T add(T a, T b) {
#pragma clang fp contract(off)
  const T sum = mode == rd ? -(-a - b) : a + b;
  if (mode == rn || !isfinite(a) || !isfinite(b)) return sum;
  return steer(mode, sum, fabs(a) > fabs(b) ? (a - sum) + b : (b - sum) + a);
}

template <Rounding mode, class T>
GPUSHIM_INLINE T multiply(T a, T b) {
#pragma clang fp contract(off)
  return mode == rn ? a * b : steer(mode, a * b, excess(a, b, 0, a * b));
}

template <Rounding mode, class T>
GPUSHIM_INLINE T quotient(T a, T b) {
  const T q = a / b;
  if (mode == rn || b == 0 || !isfinite(a)) return q;
  return steer(mode, q, isinf(q) ? -q : excess(q, b, 0, a) * (b < 0 ? 1 : -1));
}

template <Rounding mode, class T>
GPUSHIM_INLINE T root(T x) {
  return mode == rn ? sqrt(x) : steer(mode, sqrt(x), -excess(sqrt(x), sqrt(x), 0, x));
}

template <Rounding mode, class T>
GPUSHIM_INLINE T whole(T x) {
  return mode == rn ? rint(x) : mode == rz ? trunc(x) : mode == ru ? ceil(x) : floor(x);
}

template <Rounding mode, class T, class Integer>
GPUSHIM_INLINE T from_integer(Integer n) {
  if (mode == rn) return n;
  // Both parts are exact as doubles.
  const Integer low = n & 0xffff;
  return steer(mode, T(n), (double(n - low) - T(n)) + double(low));
}

}  // namespace __gpushim

#define GPUSHIM_ARITHMETIC(T, prefix, fused, mode)                                                     \
  GPUSHIM_INLINE T prefix##add_##mode(T a, T b) { return __gpushim::add<__gpushim::mode>(a, b); }      \
  GPUSHIM_INLINE T prefix##sub_##mode(T a, T b) { return __gpushim::add<__gpushim::mode>(a, -b); }     \
  GPUSHIM_INLINE T prefix##mul_##mode(T a, T b) { return __gpushim::multiply<__gpushim::mode>(a, b); } \
  GPUSHIM_INLINE T prefix##div_##mode(T a, T b) { return __gpushim::quotient<__gpushim::mode>(a, b); } \
  GPUSHIM_INLINE T prefix##rcp_##mode(T a) { return __gpushim::quotient<__gpushim::mode>(T(1), a); }   \
  GPUSHIM_INLINE T prefix##sqrt_##mode(T a) { return __gpushim::root<__gpushim::mode>(a); }            \
  GPUSHIM_INLINE T fused##_##mode(T a, T b, T c) { return __gpushim::multiply_add<__gpushim::mode>(a, b, c); }

#define GPUSHIM_CONVERSIONS(Integer, name, mode)                                                             \
  GPUSHIM_INLINE Integer __float2##name##_##mode(float x) { return __gpushim::whole<__gpushim::mode>(x); }   \
  GPUSHIM_INLINE Integer __double2##name##_##mode(double x) { return __gpushim::whole<__gpushim::mode>(x); } \
  GPUSHIM_INLINE float __##name##2float_##mode(Integer n) {                                                  \
    return __gpushim::from_integer<__gpushim::mode, float>(n);                                               \
  }                                                                                                          \
  GPUSHIM_INLINE double __##name##2double_##mode(Integer n) {                                                \
    return __gpushim::from_integer<__gpushim::mode, double>(n);                                              \
  }

#define GPUSHIM_MODE(mode)                                                                              \
  GPUSHIM_ARITHMETIC(float, __f, __fmaf, mode)                                                          \
  GPUSHIM_ARITHMETIC(double, __d, __fma, mode)                                                          \
  GPUSHIM_CONVERSIONS(int, int, mode)                                                                   \
  GPUSHIM_CONVERSIONS(unsigned, uint, mode)                                                             \
  GPUSHIM_CONVERSIONS(long long, ll, mode)                                                              \
  GPUSHIM_CONVERSIONS(unsigned long long, ull, mode)                                                    \
  GPUSHIM_INLINE float __fmaf_ieee_##mode(float a, float b, float c) { return __fmaf_##mode(a, b, c); } \
  GPUSHIM_INLINE float __double2float_##mode(double x) {                                                \
    return __gpushim::steer(__gpushim::mode, float(x), x - float(x));                                   \
  }

GPUSHIM_MODE(rn)
GPUSHIM_MODE(rz)
GPUSHIM_MODE(ru)
GPUSHIM_MODE(rd)
#undef GPUSHIM_MODE
#undef GPUSHIM_CONVERSIONS
#undef GPUSHIM_ARITHMETIC

GPUSHIM_INLINE float __frsqrt_rn(float x) { return rsqrt(double(x)); }
