// Atomic functions, between the lanes of a warp, the warps of a block and the blocks of a grid.
#include "language.hpp"

namespace test {
namespace {

class Atomics : public DeviceTest {};

const Shape kCrowd{200, 100};
constexpr int kThreads = 200 * 100;

TEST_P(Atomics, ReturnTheOldValueAndStoreTheNew) {
  // after(start, operation) is 1000 times what the operation returned, plus what it left.
  check_values({{"after(5, atomicAdd(p, 3))", 5008},
                {"after(5u, atomicSub(p, 3u))", 5002},
                {"after(5ull, atomicAdd_block(p, 3ull))", 5008},
                {"after(0.5f, atomicAdd(p, 0.25f))", 500.75},
                {"after(0.5, atomicAdd_system(p, 0.25))", 500.75},
                {"after(5, atomicExch(p, -3))", 4997},
                {"after(0.5f, atomicExch(p, 2.f))", 502},
                {"after(5ull, atomicExch(p, 1ull << 40))", 5000 + 0x1p40},
                {"after(5, atomicMin(p, -3))", 4997},
                {"after(5u, atomicMin(p, ~0u))", 5005},
                {"after(5ll, atomicMax(p, -3ll))", 5005},
                {"after(5ull, atomicMax(p, 1ull << 63))", 5000 + 0x1p63},
                {"after(5u, atomicInc(p, 9))", 5006},
                {"after(5u, atomicInc(p, 5))", 5000},
                {"after(5u, atomicDec(p, 9))", 5004},
                {"after(0u, atomicDec(p, 9))", 9},
                {"after(5u, atomicDec(p, 3))", 5003},
                {"after(5, atomicCAS(p, 5, 7))", 5007},
                {"after(5ull, atomicCAS(p, 4ull, 7ull))", 5005},
                {"after((unsigned short)5, atomicCAS(p, (unsigned short)5, (unsigned short)7))", 5007},
                {"after(6, atomicAnd(p, 3))", 6002},
                {"after(6u, atomicOr(p, 3u))", 6007},
                {"after(6ull, atomicXor(p, 3ull))", 6005}},
               R"(
    __device__ double cells[64];
    template <class T, class F> __device__ double apply(T start, F operation) {
      T* p = (T*)(cells + threadIdx.x);
      memcpy(p, &start, sizeof start);
      const double old = operation(p);
      return 1000 * old + *p;
    }
    #define after(start, call) apply(start, [](auto* p) { return call; }))");
}

TEST_P(Atomics, LoseNothingInACrowd) {
  const auto out = run(R"(
    __global__ void k(long long* out) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      atomicAdd((unsigned long long*)out, 1ull << 32 | i);
      atomicSub((int*)(out + 1), -2);
      atomicMax(out + 2, (long long)i);
      atomicMin(out + 3, (long long)-i);
      atomicOr((unsigned long long*)(out + 4), 1ull << i % 60);
      atomicXor((unsigned*)(out + 5), i + 1);
      atomicInc((unsigned*)(out + 6), 776);
    })",
                       kCrowd, std::vector<std::int64_t>(7));
  EXPECT_EQ(out, (std::vector<std::int64_t>{(std::int64_t{kThreads} << 32) + sum_below(kThreads), 2L * kThreads,
                                            kThreads - 1, 1 - kThreads, (1L << 60) - 1, kThreads, kThreads % 777}));
}

TEST_P(Atomics, AddFloatingPoint) {
  const auto out = run(R"(
    __global__ void k(double* out) {
      atomicAdd(out, threadIdx.x * 0.5);
      atomicAdd(out + 1 + threadIdx.x % 2, 0.25);
    })",
                       kCrowd, std::vector<double>(3));
  EXPECT_EQ(out, (std::vector<double>{100.0 * sum_below(100), kThreads / 8.0, kThreads / 8.0}));
  EXPECT_EQ(run("__global__ void k(float* out) { atomicAdd(out, 2.f); }", kCrowd, std::vector<float>(1))[0],
            2 * kThreads);
}

TEST_P(Atomics, GiveEachThreadItsOwnTicket) {
  const auto out = run("__global__ void k(int* out) { atomicAdd(out + 1 + atomicAdd(out, 1), 1); }", kCrowd,
                       std::vector<int>(1 + kThreads));
  expect_each(out, [](int i) { return i == 0 ? kThreads : 1; });
}

TEST_P(Atomics, BuildOthersFromCompareAndSwap) {
  const auto out = run(R"(
    __global__ void k(double* out) {
      unsigned long long* bits = (unsigned long long*)out;
      for (unsigned long long old = *bits, expected = ~old; old != expected;) {
        expected = old;
        old = atomicCAS(bits, expected, __double_as_longlong(__longlong_as_double(expected) + 1.5));
      }
    })",
                       {20, 100}, std::vector<double>(1));
  EXPECT_EQ(out[0], 3000);
}

TEST_P(Atomics, CountAHistogramInSharedMemory) {
  const auto out = run(R"(
    __global__ void k(int* out) {
      __shared__ int bins[7];
      __shared__ float weight;
      if (threadIdx.x < 7) bins[threadIdx.x] = 0;
      if (threadIdx.x == 0) weight = 0;
      __syncthreads();
      atomicAdd(&bins[threadIdx.x % 7], 1);
      atomicAdd(&weight, 0.5f);
      __syncthreads();
      if (threadIdx.x < 8) atomicAdd(out + threadIdx.x, threadIdx.x < 7 ? bins[threadIdx.x] : int(weight));
    })",
                       kCrowd, std::vector<int>(8));
  EXPECT_EQ(out, (std::vector<int>{3000, 3000, 2800, 2800, 2800, 2800, 2800, 10000}));
}

ON_EVERY_DEVICE(Atomics);

}  // namespace
}  // namespace test
