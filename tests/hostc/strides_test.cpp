// Random index arithmetic, near the places where it wraps, against the same arithmetic done here. A stride that was
// believed wrongly, or a missing guard, shows as a wrong element.
#include <algorithm>
#include <functional>
#include <numeric>
#include <random>

#include "run_hostc.hpp"
#include "support/text.hpp"

namespace test {
namespace {

using gpushim::text;
using u32 = std::uint32_t;
using i32 = std::int32_t;

constexpr u32 kTable = 4093;
constexpr u32 kBlocks = 3;
constexpr u32 kExpressions = 10;

struct Inputs {
  u32 x, y, start, n;
};

struct Expression {
  std::string source;
  std::function<u32(const Inputs&)> value;
};

struct Operation {
  const char* before;
  const char* between;
  u32 (*apply)(u32, u32);
};

// The right operand is positive.
const Operation kWithNumber[] = {
    {"(", " * ", [](u32 a, u32 b) { return a * b; }},
    {"(", " / ", [](u32 a, u32 b) { return a / b; }},
    {"(", " % ", [](u32 a, u32 b) { return a % b; }},
    {"(", " & ", [](u32 a, u32 b) { return a & b; }},
    {"(", " | ", [](u32 a, u32 b) { return a | b; }},
    {"(", " ^ ", [](u32 a, u32 b) { return a ^ b; }},
    {"(", " & ~", [](u32 a, u32 b) { return a & ~b; }},
    {"(", " - ", [](u32 a, u32 b) { return a - b; }},
    {"shift(", ", ", [](u32 a, u32 b) { return a >> b % 8; }},
    {"signed_shift(", ", ", [](u32 a, u32 b) { return u32(i32(a) >> b % 8); }},
    {"signed_remainder(", ", ", [](u32 a, u32 b) { return u32(i32(a) % i32(b)); }},
    {"signed_quotient(", ", ", [](u32 a, u32 b) { return u32(i32(a) / i32(b)); }},
    {"as_short(", ", ", [](u32 a, u32 b) { return u32(std::int16_t(a)) + b; }},
    {"wrap(", ", ", [](u32 a, u32 b) { return a == 0 ? b : a - 1; }},
};
const Operation kWithExpression[] = {
    {"(", " + ", [](u32 a, u32 b) { return a + b; }},
    {"(", " - ", [](u32 a, u32 b) { return a - b; }},
    {"min(", ", ", [](u32 a, u32 b) { return std::min(a, b); }},
    {"signed_max(", ", ", [](u32 a, u32 b) { return u32(std::max(i32(a), i32(b))); }},
};
constexpr const char* kFunctions = R"(
  __device__ unsigned shift(unsigned a, unsigned b) { return a >> b % 8; }
  __device__ unsigned signed_shift(int a, unsigned b) { return a >> b % 8; }
  __device__ unsigned signed_remainder(int a, int b) { return a % b; }
  __device__ unsigned signed_quotient(int a, int b) { return a / b; }
  __device__ unsigned signed_max(int a, int b) { return max(a, b); }
  __device__ unsigned as_short(short a, unsigned b) { return a + b; }
  __device__ unsigned wrap(unsigned a, unsigned b) { return a == 0 ? b : a - 1; }
)";

class Generator {
 public:
  explicit Generator(u32 seed) : random_(seed) {}

  Expression expression(int depth) {
    if (depth == 0) return leaf();
    const bool with_number = random_() % 3 != 0;
    const Operation operation = with_number ? pick(kWithNumber) : pick(kWithExpression);
    const Expression left = expression(depth - 1);
    const Expression right = with_number ? number() : expression(static_cast<int>(random_() % depth));
    return {text(operation.before, left.source, operation.between, right.source, ")"),
            [=](const Inputs& in) { return operation.apply(left.value(in), right.value(in)); }};
  }

 private:
  template <class T, std::size_t N>
  T pick(const T (&choices)[N]) {
    return choices[random_() % N];
  }

  Expression number() {
    if (random_() % 3 == 0) return {"n", [](const Inputs& in) { return in.n; }};
    const u32 value = pick({1U, 2U, 3U, 5U, 31U, 32U, 64U, 100U, 127U, 1000U, 65536U});
    return {text(value, "u"), [=](const Inputs&) { return value; }};
  }

  Expression leaf() {
    switch (random_() % 5) {
      case 0: return {"x", [](const Inputs& in) { return in.x; }};
      case 1: return {"(start - x)", [](const Inputs& in) { return in.start - in.x; }};
      case 2: return {"(y * n + x)", [](const Inputs& in) { return in.y * in.n + in.x; }};
      default: return {"(start + x)", [](const Inputs& in) { return in.start + in.x; }};
    }
  }

  std::mt19937 random_;
};

// How an expression, read with or without its sign, becomes an index into the table.
struct Use {
  std::string (*source)(const std::string& expression, bool is_signed);
  int (*value)(u32 expression, bool is_signed, u32 n);
};

// Each expression is a branch's condition and then an index. The stores keep one expression's failing guards from
// sending the next down the slow path.
std::string source_of(const std::vector<Expression>& expressions, const Use& use) {
  std::string source = text(kFunctions, R"(
    __global__ void k(unsigned start, unsigned n, const int* table, int* out) {
      const unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = threadIdx.y, line = gridDim.x * blockDim.x;
      out += y * line + x;)");
  for (std::size_t i = 0; i < expressions.size(); ++i) {
    const std::string e = expressions[i].source;
    source += text("\n if (", i % 3 == 0 ? "(int)" : "", e, " > 40) *out = table[", use.source(e, i % 2 == 0),
                   "]; out += line * blockDim.y;");
  }
  return source + "}";
}

std::vector<int> expected(const std::vector<Expression>& expressions, const Use& use, const Dim& block, u32 start,
                          u32 n) {
  std::vector<int> results;
  for (std::size_t i = 0; i < expressions.size(); ++i) {
    for (u32 y = 0; y < block.y; ++y) {
      for (u32 x = 0; x < kBlocks * block.x; ++x) {
        const u32 value = expressions[i].value({x, y, start, n});
        const bool taken = i % 3 == 0 ? i32(value) > 40 : value > 40;
        results.push_back(taken ? use.value(value, i % 2 == 0, n) : -1);
      }
    }
  }
  return results;
}

class Strides : public ::testing::TestWithParam<u32> {
 protected:
  static void check(const Use& use, std::initializer_list<u32> numbers) {
    const u32 seed = GetParam();
    Generator generator(seed);
    std::vector<Expression> expressions(kExpressions);
    for (u32 i = 0; i < kExpressions; ++i) expressions[i] = generator.expression(static_cast<int>(i % 4));
    const Dim block = std::array{Dim(64), Dim(50, 2), Dim(4, 8), Dim(5, 5), Dim(16, 2)}[seed % 5];
    std::vector<std::string> options;
    if (seed % 3 != 0) options.push_back(text("--hostc=--block=", block.x, ",", block.y));
    const std::string source = source_of(expressions, use);
    const Module module(source, options);
    std::vector<int> identity(kTable);
    std::ranges::iota(identity, 0);
    const Array<int> table(identity);
    for (const u32 start : {0U, 37U, 32700U, 0x7FFFFFC5U, 0x80000040U, 0xFFFFFFB3U}) {
      for (const u32 n : numbers) {
        const std::vector<int> wanted = expected(expressions, use, block, start, n);
        const Array<int> out(wanted.size(), -1);
        OK(launch(module["k"], {kBlocks, block}, start, n, table, out));
        ASSERT_EQ(out.read(), wanted) << "start " << start << ", n " << n << source;
      }
    }
  }
};

TEST_P(Strides, LeadToTheRightElements) {
  check({[](const std::string& e, bool is_signed) {
           return text("(", is_signed ? "(int)" : "", e, " + (1ll << 40)) % ", kTable);
         },
         [](u32 value, bool is_signed, u32) {
           return static_cast<int>(((is_signed ? std::int64_t{i32(value)} : value) + (1LL << 40)) % kTable);
         }},
        {1, 7, 63, 64, 150, 0x7FFFFFFF});
}

TEST_P(Strides, LeadToTheRightElementsOfShortLines) {
  check({[](const std::string& e, bool is_signed) {
           return is_signed ? text("(int)", e, " % (int)n + (int)n") : text(e, " % n");
         },
         [](u32 value, bool is_signed, u32 n) { return is_signed ? i32(value) % i32(n) + i32(n) : i32(value % n); }},
        {1, 7, 31, 50, 64, 150, 2000});
}

TEST(Stride, MayPassThroughACallThatHasNoVectorForm) {
  const Module module(R"(
    __global__ void k(int n, const int* table, int* out) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      const int* group = __builtin_align_down(table + i / n, 4 * sizeof(int));
      if (group != table) out[i] = group[i % n];
    })");
  std::vector<int> identity(kTable);
  std::ranges::iota(identity, 0);
  const Array<int> table(identity);
  constexpr int kLine = 50;
  std::vector<int> wanted(1024, -1);
  const Array<int> out(wanted);
  for (int i = 4 * kLine; i < std::ssize(wanted); ++i) wanted[i] = i / kLine / 4 * 4 + i % kLine;
  OK(launch(module["k"], {16, 64}, kLine, table, out));
  EXPECT_EQ(out.read(), wanted);
}

// GPUSHIM_TEST_STRIDES asks for more seeds.
u32 seeds() {
  const char* wanted = std::getenv("GPUSHIM_TEST_STRIDES");
  return wanted != nullptr ? std::stoul(wanted) : 15;
}

INSTANTIATE_TEST_SUITE_P(Seed, Strides, ::testing::Range(0U, seeds()));

}  // namespace
}  // namespace test
