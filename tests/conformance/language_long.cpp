// Kernels so long that the host compiler takes them in pieces.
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

TEST_P(LongKernels, MaySkipAnyOfManyBarriers) {
  const std::string turn = "{ s[t] = a; __syncthreads(); a = s[(t + 1) % 70] + 1; __syncthreads(); }";
  // The compiler can tell that threads agree on the first condition, but not on the second.
  for (const std::string condition : {"(gridDim.x + j) % 2", "(t / 100 + j) % 2"}) {
    check(70, "int a = t;" + repeated(12, "if (" + condition + ") " + turn) + "mine = a;",
          [](int t) { return (t + 6) % 70 + 6; });
  }
}

ON_EVERY_DEVICE(LongKernels);

}  // namespace
}  // namespace test
