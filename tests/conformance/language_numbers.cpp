// Integer, conversion and fast intrinsics, and arithmetic at its edges.
#include <cfenv>
#include <cmath>
#include <limits>
#include <random>

#include "language.hpp"

namespace test {
namespace {

class Numbers : public DeviceTest {};

constexpr double kInfinity = std::numeric_limits<double>::infinity();

TEST_P(Numbers, BitIntrinsics) {
  check_values({{"__popc(in(0xf0f1u))", 9},
                {"__popcll(in(~0ull))", 64},
                {"__clz(in(0))", 32},
                {"__clz(in(0x100))", 23},
                {"__clzll(in(1ll))", 63},
                {"__ffs(in(0))", 0},
                {"__ffs(in(0x50))", 5},
                {"__ffsll(in(1ll << 40))", 41},
                {"__brev(in(6u))", 0x60000000},
                {"__brevll(in(1ull << 62))", 2},
                {"__fns(in(0xaau), 2, 2)", 5},
                {"__fns(in(0xaau), 5, -2)", 3},
                {"__fns(in(0xaau), 2, 0)", 0xffffffff},
                {"__byte_perm(in(0x33221100u), 0x77665544u, in(0x0572u))", 0x00557722},
                {"__funnelshift_l(in(0x80000001u), 1u, in(33u))", 3},
                {"__funnelshift_lc(in(7u), 1u, in(33u))", 7},
                {"__funnelshift_r(in(16u), 1u, in(36u))", 0x10000001},
                {"__funnelshift_rc(in(16u), 9u, in(36u))", 9}});
}

TEST_P(Numbers, IntegerIntrinsics) {
  check_values({{"__mul24(in(0x01ffffff), 3)", -3},
                {"__umul24(in(0x01000002u), 3)", 6},
                {"__mulhi(in(-1 << 30), 8)", -2},
                {"__umulhi(in(~0u), 8)", 7},
                {"__mul64hi(in(-1ll << 62), 8)", -2},
                {"__umul64hi(in(~0ull), 8)", 7},
                {"__sad(in(-5), 3, 100)", 108},
                {"__usad(in(3u), 5, 100)", 102},
                {"__hadd(in(0x7fffffff), 0x7ffffffc)", 0x7ffffffd},
                {"__rhadd(in(-3), 0)", -1},
                {"__uhadd(in(~0u), 2)", 0x80000000},
                {"__urhadd(in(~0u), 2)", 0x80000001},
                {"__dp4a(in(0x01ff0203), 0x02020202, 100)", 110},
                {"__dp4a(in(0x01ff0203u), 0x02020202u, 100u)", 622},
                {"__dp2a_lo(in(0x0002ffff), 0x09090403, 0)", 5},
                {"__dp2a_hi(make_ushort2(in(1), 2), make_uchar4(9, 9, 3, 4), 0u)", 11},
                {"min(in(-1), 2u)", 2},
                {"max(in(-1ll), 2ll)", 2},
                {"min(in(size_t(5)), size_t(3))", 3},
                {"umax(in(1), 2) + llmin(in(-4), 2) + ullmax(in(7), 2)", 5},
                {"abs(in(-3)) + labs(in(-4l)) + llabs(in(-5ll))", 12}});
}

TEST_P(Numbers, ConversionsRoundAndSaturate) {
  check_values({{"__float2int_rn(in(2.5f))", 2},
                {"__float2int_rz(in(-2.7f))", -2},
                {"__float2int_ru(in(2.1f))", 3},
                {"__float2int_rd(in(-2.1f))", -3},
                {"__float2uint_rn(in(-3.f))", 0},
                {"__float2ll_ru(in(1e30f))", 0x1p63},
                {"__double2int_rn(in(3.5))", 4},
                {"__double2uint_rd(in(1e12))", 0xffffffff},
                {"__double2ull_rz(in(1e19))", 1e19},
                {"int(in(3e9f))", 0x7fffffff},
                {"int(in(-1e20))", -0x1p31},
                {"unsigned(in(-1.5))", 0},
                {"int(in(nanf(\"\")))", 0},
                {"__int2float_rn(in(0x1000001))", 0x1000000},
                {"__int2float_ru(in(0x1000001))", 0x1000002},
                {"__int2float_rd(in(-0x1000001))", -0x1000002},
                {"__uint2float_rz(in(~0u))", 0xffffff00},
                {"__ll2double_rz(in(0x7fffffffffffffffll))", 0x1p63 - 1024},
                {"__ull2double_ru(in((1ull << 60) + 1))", 0x1p60 + 256},
                {"__ull2float_rd(in(~0ull))", 0x1p64 - 0x1p40},
                {"__double2float_ru(in(1 + 1e-12))", 1 + 0x1p-23},
                {"__double2float_rz(in(1e300))", std::numeric_limits<float>::max()},
                {"__double2float_rd(in(-1e-300))", -0x1p-149},
                {"__float_as_int(in(-2.f))", -0x40000000},
                {"__uint_as_float(in(0x3fc00000u))", 1.5},
                {"__double_as_longlong(in(2.0))", 0x1p62},
                {"__hiloint2double(__double2hiint(in(0.1)), __double2loint(in(0.1)))", 0.1}});
}

TEST_P(Numbers, ArithmeticAtItsEdges) {
  check_values({{"__dmul_rn(in(1 + 0x1p-30), in(1 - 0x1p-30)) - in(1.0)", 0},
                {"__fadd_rn(in(1 + 0x1p-20f) * in(1 - 0x1p-20f), in(-1.f))", 0},
                {"in(0x1p-140f) * in(0.5f)", 0x1p-141},
                {"in(1.0) / in(0.0)", kInfinity},
                {"in(-7) / in(2) * 10 + in(-7) % in(2)", -31},
                {"sizeof(long) * 100 + sizeof(void*) * 10 + sizeof(bool)", 881}});
}

TEST_P(Numbers, AProductAndASumAreFused) {
  const auto out = run("__global__ void k(double* x) { x[0] = x[0] * x[1] - x[2]; }", {},
                       std::vector<double>{1 + 0x1p-30, 1 - 0x1p-30, 1});
  EXPECT_EQ(out[0], -0x1p-60);
}

TEST_P(Numbers, WideShiftsClamp) {
  const auto out = run("__global__ void k(int* x) { x[0] <<= x[2]; x[1] >>= x[2]; }", {}, std::vector<int>{1, -8, 40});
  EXPECT_EQ(out, (std::vector<int>{0, -1, 40}));
}

TEST_P(Numbers, DivisionByZeroDoesNotStopTheKernel) {
  check(33, R"(
    const int zero = mine + 1;
    s[t] = t / zero + t % zero + (-0x7fffffff - 1) / (zero - 1) + int(5ull / (unsigned long long)zero);
    __syncthreads();
    mine = s[(t + 1) % 33] == 123456789 ? 0 : 1;)",
        [](int) { return 1; });
}

TEST_P(Numbers, FastIntrinsicsAreClose) {
  check_values({{"__sinf(in(0.5f))", std::sin(0.5), 1e-5},
                {"__cosf(in(0.5f))", std::cos(0.5), 1e-5},
                {"__tanf(in(0.5f))", std::tan(0.5), 1e-5},
                {"__expf(in(0.5f))", std::exp(0.5), 1e-5},
                {"__exp10f(in(0.5f))", std::sqrt(10), 1e-5},
                {"__logf(in(3.f))", std::log(3), 1e-5},
                {"__log2f(in(3.f))", std::log2(3), 1e-5},
                {"__log10f(in(3.f))", std::log10(3), 1e-5},
                {"__powf(in(3.f), 2.5f)", std::pow(3, 2.5), 1e-5},
                {"__fdividef(in(1.f), in(3.f))", 1.0 / 3, 1e-5},
                {"[] { float s, c; __sincosf(in(0.5f), &s, &c); return s / c; }()", std::tan(0.5), 1e-5},
                {"__frsqrt_rn(in(4.f))", 0.5},
                {"__saturatef(in(1.5f)) + __saturatef(in(-1.f)) + __saturatef(in(0.25f))", 1.25},
                {"__saturatef(in(nanf(\"\")))", 0}});
}

TEST_P(Numbers, FastMathIsClose) {
  const auto out = run("__global__ void k(float* x) { x[0] = expf(x[0]) / sqrtf(x[1]) + sinf(x[0]); }", {},
                       std::vector<float>{0.5F, 3}, {"--fast-math"});
  EXPECT_NEAR(out[0], std::exp(0.5) / std::sqrt(3) + std::sin(0.5), 1e-5);
}

// Near 1, where operands cancel; of any size, where results overflow and underflow; and the special values.
template <class T>
T random_operand(std::mt19937_64& random) {
  using Limits = std::numeric_limits<T>;
  const T sign = random() % 2 == 0 ? 1 : -1;
  const T fraction = 1 + static_cast<T>(random() >> 11) * T(0x1p-53);
  switch (random() % 8) {
    case 0:
      return sign * std::array<T, 6>{0, 1, 2, Limits::max(), Limits::denorm_min(), Limits::infinity()}[random() % 6];
    case 1:
    case 2:
      return sign * std::ldexp(fraction, static_cast<int>(random() % (2 * Limits::max_exponent + 20)) -
                                             Limits::max_exponent - 20);
    default: return sign * std::ldexp(fraction, static_cast<int>(random() % 3));
  }
}

// Each thread turns three operands into 7 operations in 4 modes, which the CPU's own rounding modes must confirm.
template <class T>
void expect_directed_rounding(const std::vector<std::string>& names) {
  constexpr std::size_t kThreads = 4096;
  constexpr std::size_t kRow = 3 + 4 * 7;
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  std::vector<T> rows(kThreads * kRow);
  for (T& value : rows) value = random_operand<T>(random);
  const auto out = run(R"(
    #define JOIN2(a, b) a##b
    #define JOIN(a, b) JOIN2(a, b)
    #define ALL(m) *++x = JOIN(PREFIX, add_##m)(a, b); *++x = JOIN(PREFIX, sub_##m)(a, b); *++x = JOIN(PREFIX, mul_##m)(a, b); \
      *++x = JOIN(PREFIX, div_##m)(a, b); *++x = JOIN(PREFIX, rcp_##m)(a); *++x = JOIN(PREFIX, sqrt_##m)(a); \
      *++x = JOIN(FMA, _##m)(a, b, c);
    __global__ void k(REAL* x) {
      x += 31 * (blockIdx.x * blockDim.x + threadIdx.x) + 2;
      const REAL a = x[-2], b = x[-1], c = x[0];
      ALL(rn) ALL(rz) ALL(ru) ALL(rd)
    })",
                       {kThreads / 64, 64}, rows, names);
  for (std::size_t row = 0; row < rows.size(); row += kRow) {
    const volatile T a = rows[row];
    const volatile T b = rows[row + 1];
    const volatile T c = rows[row + 2];
    std::size_t column = 3;
    for (const int mode : {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD}) {
      std::fesetround(mode);
      const volatile T results[] = {a + b, a - b, a * b, a / b, 1 / a, std::sqrt(a), std::fma(a, b, c)};
      std::fesetround(FE_TONEAREST);
      for (const T expected : results) {
        const T got = out[row + column++];
        ASSERT_TRUE(same_number(got, expected)) << std::hexfloat << "result " << column - 4 << " of " << a << ", " << b
                                                << ", " << c << " is " << got << ", not " << expected;
      }
    }
  }
}

TEST_P(Numbers, DirectedRoundingIsExactInSinglePrecision) {
  expect_directed_rounding<float>({"-DREAL=float", "-DPREFIX=__f", "-DFMA=__fmaf"});
}

TEST_P(Numbers, DirectedRoundingIsExactInDoublePrecision) {
  expect_directed_rounding<double>({"-DREAL=double", "-DPREFIX=__d", "-DFMA=__fma"});
}

ON_EVERY_DEVICE(Numbers);

}  // namespace
}  // namespace test
