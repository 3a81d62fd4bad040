// Kernels so long that the host compiler takes them in pieces.
#include <numeric>

#include "language.hpp"

namespace test {
namespace {

class LongKernels : public DeviceTest {};

// `statement` for each j below `count`.
std::string repeated(int count, const std::string& statement) {
  std::string all;
  for (int j = 0; j < count; ++j) all += "{ constexpr int j = " + std::to_string(j) + "; " + statement + " }\n";
  return all;
}

TEST_P(LongKernels, KeepTheirValuesAroundALoopOfGuardedStores) {
  constexpr int kCount = 60;
  const auto out = run("__global__ void k(int* out) { int t = threadIdx.x, a = t; while (a < 5000) {\n" +
                           repeated(kCount, "if ((a + t) % 7 != j % 7) a += out[j * 40 + t] += j;") + "} }",
                       {1, 40}, std::vector<int>(std::size_t{kCount} * 40));
  std::vector<int> expected(out.size());
  for (int t = 0; t < 40; ++t) {
    for (int a = t; a < 5000;) {
      for (int j = 0; j < kCount; ++j) a += (a + t) % 7 != j % 7 ? expected.at(j * 40 + t) += j : 0;
    }
  }
  EXPECT_EQ(out, expected);
}

// The last warp is partly full, so the host runs its lanes in turn through code that is longer than a piece.
TEST_P(LongKernels, KeepValuesThroughALongStretchWithNoBranch) {
  constexpr int kCount = 400;
  constexpr int kValues = 61;
  std::vector<std::string> options;
#ifdef __x86_64__
  options.emplace_back("--hostc=--cpu=x86-64");  // it has no masks
#endif
  const Module module(
      "__global__ void k(int* out, const short* x, int n) { int t = threadIdx.x, a = out[t]; __syncwarp();\n" +
          repeated(kCount, "a = a * 3 % 1009 + x[t * (2 * j + 3) % n];") +
          "out[t] = __shfl_xor_sync(__activemask(), a, 1); }",
      options);
  std::vector<std::int16_t> values(kValues);
  std::iota(values.begin(), values.end(), 5);
  std::vector<int> starts(40);
  std::iota(starts.begin(), starts.end(), 100);
  const Array<int> out(starts);
  OK(launch(module["k"], {1, 40}, out, Array(values), kValues));
  std::vector<int> expected(starts.size());
  for (int t = 0; t < 40; ++t) {
    int& a = expected[t ^ 1] = starts[t];
    for (int j = 0; j < kCount; ++j) a = a * 3 % 1009 + values[t * (2 * j + 3) % kValues];
  }
  EXPECT_EQ(out.read(), expected);
}

TEST_P(LongKernels, AWarpMeetsAgainAfterHalfOfItSkippedBarriers) {
  const Module module(R"(__global__ void k(int* out, int a, int b, int c) {
    int t = threadIdx.x, v = t;
    if (t < 16) { if (a) __syncthreads(); out[t]++; if (b) __syncthreads(); out[t]++; if (c) __syncthreads(); v += 100; }
    out[32 + t] = __shfl_xor_sync(~0u, v, 16); })");
  const Array<int> out(64);
  OK(launch(module["k"], {1, 32}, out, 0, 0, 0));
  const std::vector<int> got = out.read();
  for (int t = 0; t < 32; ++t) EXPECT_EQ(got[32 + t], t < 16 ? t + 16 : t + 84) << t;
}

TEST_P(LongKernels, MaySkipAnyOfManyBarriers) {
  const std::string turn = "{ s[t] = a; __syncthreads(); a = s[(t + 1) % 70] + 1; __syncthreads(); }";
  // The compiler can tell that threads agree on the first condition, but not on the second.
  for (const std::string guard : {"if ((gridDim.x + j) % 2)", "if ((t / 100 + j) % 2)"}) {
    check(70, "int a = t;" + repeated(12, guard + turn) + "mine = a;", [](int t) { return (t + 6) % 70 + 6; });
  }
}

ON_EVERY_DEVICE(LongKernels);

}  // namespace
}  // namespace test
