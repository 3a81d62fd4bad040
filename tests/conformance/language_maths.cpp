// The maths library in both precisions, against the C library's long double.
#include <cmath>
#include <limits>
#include <numbers>

#include "language.hpp"

namespace test {
namespace {

class Maths : public DeviceTest {};
using Wide = long double;

constexpr Wide kPi = std::numbers::pi_v<Wide>;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

struct Function {
  const char* name;
  const char* arguments;  // of x, and of the type T
  double from;
  double to;
  Wide (*exact)(Wide x);
  double ulps = 4;
};

// The x in [-30, 30] at which a monotonic function is y.
Wide invert(Wide (*function)(Wide), Wide y) {
  Wide low = -30;
  Wide high = 30;
  const bool rising = function(high) > function(low);
  for (int step = 0; step < 90; ++step) ((function((low + high) / 2) < y) == rising ? low : high) = (low + high) / 2;
  return low;
}

Wide normal_cdf(Wide x) { return erfcl(-x / sqrtl(2)) / 2; }

Wide bessel_i(int order, Wide x) {
  Wide sum = 0;
  for (int k = 0; k < 150; ++k) sum += powl(x / 2, 2 * k + order) / tgammal(k + 1) / tgammal(k + 1 + order);
  return sum;
}

const std::vector<Function> kStandard = {
    {"acos", "x", -1, 1, acosl},
    {"acosh", "x", 1, 50, acoshl},
    {"asin", "x", -1, 1, asinl},
    {"asinh", "x", -50, 50, asinhl},
    {"atan", "x", -50, 50, atanl},
    {"atanh", "x", -1, 1, atanhl},
    {"cbrt", "x", -50, 50, cbrtl},
    {"cos", "x", -1000, 1000, cosl},
    {"cosh", "x", -50, 50, coshl},
    {"erf", "x", -4, 4, erfl},
    {"erfc", "x", -4, 9, erfcl, 6},
    {"exp", "x", -80, 80, expl},
    {"exp2", "x", -80, 80, exp2l},
    {"exp10", "x", -30, 30, exp10l},
    {"expm1", "x", -1, 1, expm1l},
    {"lgamma", "x", 3, 50, lgammal, 7},
    {"log", "x", 0, 50, logl},
    {"log2", "x", 0, 50, log2l},
    {"log10", "x", 0, 50, log10l},
    {"log1p", "x", -1, 1, log1pl},
    {"sin", "x", -1000, 1000, sinl},
    {"sinh", "x", -50, 50, sinhl},
    {"sqrt", "x", 0, 50, sqrtl, 0.5},
    {"tan", "x", -10, 10, tanl},
    {"tanh", "x", -5, 5, tanhl},
    {"tgamma", "x", 0, 20, tgammal, 11},
    {"ceil", "x", -9, 9, ceill, 0},
    {"floor", "x", -9, 9, floorl, 0},
    {"trunc", "x", -9, 9, truncl, 0},
    {"round", "x", -9, 9, roundl, 0},
    {"rint", "x", -9, 9, rintl, 0},
    {"nearbyint", "x", -9, 9, nearbyintl, 0},
    {"fabs", "x", -9, 9, fabsl, 0},
    {"logb", "x", -9, 9, logbl, 0},
    {"atan2", "x, T(-2)", -9, 9, [](Wide x) { return atan2l(x, -2); }},
    {"hypot", "x, T(3)", -9, 9, [](Wide x) { return hypotl(x, 3); }},
    {"pow", "x, x", 0, 9, [](Wide x) { return powl(x, x); }, 5},
    {"fmod", "x, T(1.25)", -9, 9, [](Wide x) { return fmodl(x, 1.25); }, 0},
    {"remainder", "x, T(1.25)", -9, 9, [](Wide x) { return remainderl(x, 1.25); }, 0},
    {"fdim", "x, T(1)", -9, 9, [](Wide x) { return fdiml(x, 1); }, 0.5},
    {"fma", "x, x, T(-2)", -9, 9, [](Wide x) { return fmal(x, x, -2); }, 0.51},
    {"ldexp", "x, 5", -9, 9, [](Wide x) { return 32 * x; }, 0},
    {"scalbn", "x, -1", -9, 9, [](Wide x) { return x / 2; }, 0},
};

const std::vector<Function> kAdditions = {
    {"rsqrt", "x", 0, 50, [](Wide x) { return 1 / sqrtl(x); }},
    {"rcbrt", "x", -50, 50, [](Wide x) { return 1 / cbrtl(x); }},
    {"rhypot", "x, T(3)", -9, 9, [](Wide x) { return 1 / hypotl(x, 3); }},
    {"norm3d", "x, T(3), T(4)", -9, 9, [](Wide x) { return hypotl(x, 5); }},
    {"rnorm3d", "x, T(3), T(4)", -9, 9, [](Wide x) { return 1 / hypotl(x, 5); }},
    {"norm4d", "x, T(1), T(2), T(2)", -9, 9, [](Wide x) { return hypotl(x, 3); }},
    {"rnorm4d", "x, T(1), T(2), T(2)", -9, 9, [](Wide x) { return 1 / hypotl(x, 3); }},
    {"sinpi", "x", -5, 5, [](Wide x) { return sinl(kPi * x); }},
    {"cospi", "x", -5, 5, [](Wide x) { return cosl(kPi * x); }},
    {"erfinv", "x", -1, 1, [](Wide x) { return invert(erfl, x); }, 8},
    {"erfcinv", "x", 0, 2, [](Wide x) { return invert(erfcl, x); }, 8},
    {"erfcinv", "x", 0, 1e-30, [](Wide x) { return invert(erfcl, x); }, 8},
    {"erfcx", "x", -8, 60, [](Wide x) { return expl(x * x) * erfcl(x); }, 8},
    {"normcdf", "x", -12, 6, normal_cdf, 8},
    {"normcdfinv", "x", 0, 1, [](Wide x) { return invert(normal_cdf, x); }, 8},
    {"cyl_bessel_i0", "x", -40, 40, [](Wide x) { return bessel_i(0, x); }, 12},
    {"cyl_bessel_i1", "x", -40, 40, [](Wide x) { return bessel_i(1, x); }, 12},
    // Away from their zeros, where only the absolute error is small.
    {"j0", "x", -2, 2, j0l, 12},
    {"j1", "x", 0, 3, j1l, 12},
    {"y0", "x", 1.5, 3, y0l, 12},
    {"y1", "x", 0, 1.5, y1l, 12},
    {"jn", "2, x", 2.5, 4, [](Wide x) { return jnl(2, x); }, 100},
    {"yn", "2, x", 0.5, 2, [](Wide x) { return ynl(2, x); }, 100},
};

template <class T>
void expect_accuracy(const std::vector<Function>& functions, const std::string& type, const std::string& suffix) {
  constexpr std::size_t kPoints = 200;
  std::string source = "typedef " + type + " T; __global__ void k(T* at) { T x; at += threadIdx.x;\n";
  std::vector<T> points;
  for (const Function& function : functions) {
    source.append("x = *at; *at = ").append(function.name).append(suffix).append("(").append(function.arguments);
    source.append("); at += blockDim.x;\n");
    for (std::size_t i = 0; i < kPoints; ++i) {
      points.push_back(
          static_cast<T>(std::lerp(function.from, function.to, (static_cast<double>(i) + 0.37) / kPoints)));
    }
  }
  const auto out = run(source + "}", {1, kPoints}, points);
  for (std::size_t first = 0; first < points.size(); first += kPoints) {
    const Function& function = functions[first / kPoints];
    for (std::size_t i = first; i < first + kPoints; ++i) {
      const Wide exact = function.exact(points[i]);
      const Wide ulp = exact == 0 ? 0 : ldexpl(std::numeric_limits<T>::epsilon(), ilogbl(exact));
      if (fabsl(out[i] - exact) <= function.ulps * ulp) continue;
      ADD_FAILURE() << function.name << suffix << " at " << points[i] << " is off by " << (out[i] - exact) / ulp
                    << " ulp";
      break;
    }
  }
}

TEST_P(Maths, StandardFunctionsInDoublePrecision) { expect_accuracy<double>(kStandard, "double", ""); }
TEST_P(Maths, StandardFunctionsInSinglePrecision) { expect_accuracy<float>(kStandard, "float", "f"); }
TEST_P(Maths, AdditionsInDoublePrecision) { expect_accuracy<double>(kAdditions, "double", ""); }
TEST_P(Maths, AdditionsInSinglePrecision) { expect_accuracy<float>(kAdditions, "float", "f"); }

TEST_P(Maths, SpecialValues) {
  check_values(
      {{"fmin(in(NAN), 2.f) + fmax(2.0, in(nan(\"\")))", 4},
       {"min(in(NAN), 2.f)", 2},
       {"sqrt(in(-1.0))", kNan},
       {"log(in(0.0))", -kInfinity},
       {"exp(in(1000.f))", kInfinity},
       {"pow(in(-2.0), in(3.0))", -8},
       {"round(in(2.5)) + rint(in(2.5))", 5},
       {"copysign(in(0.0), -1.0)", -0.0},
       {"nextafter(in(1.f), 2.f)", 1 + 0x1p-23},
       {"sinpi(in(-3.0))", -0.0},
       {"sinpi(in(1e300))", 0},
       {"fabs(cospi(in(2.5)))", 0},
       {"erfinv(in(-1.0))", -kInfinity},
       {"erfinv(in(1.5))", kNan},
       {"erfcinv(in(0.0))", kInfinity},
       {"erfcinv(in(1e-300))", 26.209469960516124, 1e-14},
       {"erfcx(in(-30.0))", kInfinity},
       {"erfcx(in(HUGE_VAL))", 0},
       {"normcdf(in(-HUGE_VAL))", 0},
       {"normcdfinv(in(1.0))", kInfinity},
       {"rsqrt(in(0.f))", kInfinity},
       {"norm3d(in(3e300), 0.0, 4e300)", 5e300, 1e-15},
       {"!!isnan(in(NAN)) + 2 * !!isinf(in(-HUGE_VAL)) + 4 * !!isfinite(in(INFINITY)) + 8 * !!signbit(in(-0.f))", 11}},
      "#include <math.h>");
}

TEST_P(Maths, CudasNamesForConstantsAndClasses) {
  check_values({{"CUDART_PI", std::numbers::pi},
                {"CUDART_SQRT_TWO_F", std::numbers::sqrt2_v<float>},
                {"!!__isnanf(in(CUDART_NAN_F)) + 2 * !!__finite(in(CUDART_INF)) + 4 * !!__signbitf(in(-1.f))", 5}},
               "#include <math_constants.h>");
}

TEST_P(Maths, ResultsInPartsAndAsIntegers) {
  check_values({{"[] { int e; const double m = frexp(in(-48.0), &e); return e + m; }()", 5.25},
                {"[] { int e; const float m = frexpf(in(0x1p-140f), &e); return e + m; }()", -138.5},
                {"[] { double w; const double f = modf(in(-3.25), &w); return 10 * w + f; }()", -30.25},
                {"[] { int q; const double r = remquo(in(-13.5), 2.0, &q); return 10 * (q % 8) + r; }()", -69.5},
                {"[] { double s, c; sincos(in(0.5), &s, &c); return s / c; }()", std::tan(0.5), 1e-15},
                {"[] { float s, c; sincospif(in(0.5f), &s, &c); return s + c; }()", 1},
                {"[] { const double v[] = {in(2.0), 3, 6}; return norm(3, v) + rnorm(3, v); }()", 7 + 1.0 / 7, 1e-15},
                {"ilogb(in(1000.0))", 9},
                {"lround(in(-2.5)) + llrintf(in(3.5f)) + lrint(in(0.5)) + llround(in(0.5))", 2},
                {"scalbln(in(3.0), 2l)", 12}});
}

TEST_P(Maths, OverloadsFollowTheirArguments) {
  check_values({{"sizeof(sin(1.f)) + sizeof(rsqrt(1.f)) + sizeof(std::exp(1.f)) + sizeof(pow(1.f, 2))", 16},
                {"sizeof(sqrt(2)) + sizeof(fmax(1.f, 0.0)) + sizeof(min(1.f, 2.0)) + sizeof(pow(2, 3))", 32},
                {"sqrt(in(16)) + std::fabs(in(-2))", 6},
                {"abs(in(-2.5)) + std::abs(in(-0.25f))", 2.75},
                {"pow(in(1.5), 2) + pow(in(2.f), -1)", 2.75, 1e-7},
                {"cuCimag(cuCdiv(cuCmul(make_cuDoubleComplex(in(1), 2), {3, 4}), {3, 4}))", 2, 1e-15},
                {"cuCabsf(cuConjf(make_cuComplex(in(3), 4)))", 5, 1e-6}},
               "#include <cmath>\n#include <cuComplex.h>");
}

ON_EVERY_DEVICE(Maths);

}  // namespace
}  // namespace test
