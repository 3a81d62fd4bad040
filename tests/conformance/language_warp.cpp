// Shuffles, votes and masks, and code that leans on a warp's lockstep.
#include <array>

#include "language.hpp"

namespace test {
namespace {

class Warps : public DeviceTest {};

TEST_P(Warps, ShuffleByIndex) {
  check(
      96,
      "mine = __shfl_sync(all, t, 5) + 100 * __shfl_sync(all, t, lane * 7 + 40) + 10000 * __shfl_sync(all, t, -1, 8);",
      [](int t) { return (t / 32 * 32 + 5) + 100 * (t / 32 * 32 + (t * 7 + 40) % 32) + 10000 * (t | 7); });
}

TEST_P(Warps, ShuffleUpAndDownWithinSections) {
  check(64, R"(
    mine = __shfl_up_sync(all, t, 3) + 100 * __shfl_down_sync(all, t, 5) + 10000 * __shfl_up_sync(all, t, 2, 4) +
           1000000 * __shfl_down_sync(all, t, lane % 3, 16);)",
        [](int t) {
          const int step = t % 32 % 3;
          return (t % 32 < 3 ? t : t - 3) + 100 * (t % 32 >= 27 ? t : t + 5) + 10000 * (t % 4 < 2 ? t : t - 2) +
                 1000000 * (t % 16 + step >= 16 ? t : t + step);
        });
}

TEST_P(Warps, ShuffleByXorReachesOnlyEarlierSections) {
  check(64, "mine = __shfl_xor_sync(all, t, 21) + 100 * __shfl_xor_sync(all, t, 9, 8);",
        [](int t) { return (t ^ 21) + 100 * ((t & 8) != 0 ? t ^ 9 : t); });
}

TEST_P(Warps, ShuffleEveryType) {
  check(32, R"(
    const int u = t ^ 1;
    mine = (__shfl_xor_sync(all, t + 0.5f, 1) == u + 0.5f) + (__shfl_xor_sync(all, t + 1e-12, 1) == u + 1e-12) +
           (__shfl_xor_sync(all, -(1LL << 40) * t, 1) == -(1LL << 40) * u) + (__shfl_xor_sync(all, ~0UL - t, 1) == ~0UL - u) +
           (__shfl_xor_sync(all, ~0U - t, 1) == ~0U - u) + (__shfl_xor_sync(all, short(-t), 1) == -u);)",
        [](int) { return 6; });
}

TEST_P(Warps, ReduceABlockWithASecondStageInOneWarp) {
  check(
      256, R"(
    int sum = warp_sum(t);
    if (lane == 0) s[t / warpSize] = sum;
    __syncthreads();
    if (t < 32) sum = warp_sum(t < 8 ? s[t] : 0);
    if (t == 0) mine = sum;)",
      [](int t) { return t == 0 ? sum_below(256) : kUntouched; }, R"(
    __device__ int warp_sum(int value) {
      for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(~0u, value, step);
      return value;
    })");
}

TEST_P(Warps, FollowTheLinearIndexInABlockOfThreeDimensions) {
  const auto out = run(R"(
    __global__ void k(int* out) {
      const int t = threadIdx.x + 5 * (threadIdx.y + 3 * threadIdx.z);
      out[t] = __shfl_sync(t < 96 ? ~0u : 0x1ff, t, 2);
    })",
                       {1, {5, 3, 7}}, std::vector<int>(105));
  expect_each(out, [](int t) { return t / 32 * 32 + 2; });
}

TEST_P(Warps, Vote) {
  check(64, "mine = __ballot_sync(all, t % 4 == 1 || t == 34);",
        [](int t) { return t < 32 ? 0x22222222 : 0x22222226; });
  check(96, "mine = !!__any_sync(all, t == 40) + 2 * !!__all_sync(all, t != 70) + 4 * !!__uni_sync(all, t > 5);",
        [](int t) { return std::array{2, 7, 4}.at(t / 32); });
}

TEST_P(Warps, KnowTheirActiveLanes) {
  check(40, "mine = __activemask();", [](int t) { return t < 32 ? -1 : 0xff; });
  check(32, "if (t % 8 < 3) mine = __activemask();", [](int t) { return t % 8 < 3 ? 0x07070707 : kUntouched; });
}

TEST_P(Warps, WorkInPartsUnderMasks) {
  check(64, R"(
    const unsigned odd = __ballot_sync(all, t % 2);
    if (t % 2) {
      mine = __shfl_sync(odd, t, 31) + 100 * __popc(__ballot_sync(odd, lane < 10));
    } else {
      mine = -__shfl_xor_sync(~odd, t, 2) - 100 * !!__all_sync(~odd, t % 2 == 0);
    })",
        [](int t) { return t % 2 != 0 ? (t | 31) + 500 : -(t ^ 2) - 100; });
}

TEST_P(Warps, VoteInGroupsAtOnce) {
  check(32, "mine = __ballot_sync(0xffu << (lane & 24), t % 2 == 0);", [](int t) { return 0x55 << (t & 24); });
}

TEST_P(Warps, ShuffleInLoopsOfDifferentLengths) {
  check(64, R"(
    int total = 0;
    for (int i = lane % 4; const unsigned busy = __ballot_sync(all, i > 0); --i) {
      if (i > 0) total += __shfl_sync(busy, i, 3) + 10 * __popc(busy);
    }
    mine = total;)",
        [](int t) { return std::array{0, 243, 405, 486}.at(t % 4); });
}

TEST_P(Warps, DoNotWaitForLanesThatReturned) {
  check(64, R"(
    if (lane >= 20) return;
    __syncwarp();
    mine = __ballot_sync(all, 1) + __shfl_sync(all, t, 19);)",
        [](int t) { return t % 32 < 20 ? 0xfffff + t / 32 * 32 + 19 : kUntouched; });
}

// From compute capability 7.0, the calls that meet need not be the same one.
TEST_P(Warps, MeetAcrossTheArmsOfABranch) {
  check(32, R"(
    if (t % 2) {
      s[t] = 10 * t;
      __syncwarp();
      mine = s[t - 1];
    } else {
      s[t] = t + 1000;
      __syncwarp();
      mine = -s[t + 1];
    })",
        [](int t) { return t % 2 != 0 ? t + 999 : -10 * (t + 1); });
}

TEST_P(Warps, Match) {
  check(64, "mine = __match_any_sync(all, (t % 4) * 1e300);", [](int t) { return 0x11111111 << t % 4; });
  check(64, "int same; mine = __match_all_sync(all, t / 40, &same); mine += 5 * !!same;",
        [](int t) { return t < 32 ? 4 : 0; });
}

TEST_P(Warps, Reduce) {
  if (on_gpu() && attribute(GPUSHIM_DEVICE_COMPUTE_MAJOR) < 8) GTEST_SKIP() << "needs compute capability 8.0";
  check(32, R"(
    if (t >= 8) return;
    const unsigned u = t + 8;
    mine = (__reduce_add_sync(0xff, t) == 28) + (__reduce_min_sync(0xff, t - 3) == -3) +
           (__reduce_max_sync(0xff, t - 3u) == ~0u) + (__reduce_and_sync(0xff, u) == 8) +
           (__reduce_or_sync(0xff, u) == 15) + (__reduce_xor_sync(0xff, 1u << t) == 255);)",
        [](int t) { return t < 8 ? 6 : kUntouched; });
}

TEST_P(Warps, ShareOneAtomic) {
  const auto out = run(R"(
    __global__ void k(int* out) {
      const int lane = threadIdx.x % 32;
      if (threadIdx.x % 3 != 0) return;
      const unsigned active = __activemask();
      const int leader = __ffs(active) - 1;
      int first = 0;
      if (lane == leader) first = atomicAdd(out, __popc(active));
      out[1 + __shfl_sync(active, first, leader) + __popc(active & ((1u << lane) - 1))] = 1;
    })",
                       {10, 90}, std::vector<int>(301));
  expect_each(out, [](int i) { return i == 0 ? 300 : 1; });
}

class Lockstep : public DeviceTest {};

TEST_P(Lockstep, ReducesThroughVolatileMemory) {
  check(128, R"(
    s[t] = t;
    __syncthreads();
    if (t < 64) s[t] += s[t + 64];
    __syncthreads();
    if (t < 32) {
      volatile int* v = s;
      for (int half = 32; half > 0; half /= 2) v[t] = v[t] + v[t + half];
    }
    if (t == 0) mine = s[0];)",
        [](int t) { return t == 0 ? sum_below(128) : kUntouched; });
}

TEST_P(Lockstep, ScansUnderGuards) {
  check(96, R"(
    volatile int* v = s;
    v[t] = lane;
    #pragma unroll
    for (int step = 1; step < 32; step *= 2) {
      if (lane >= step) v[t] = v[t] + v[t - step];
    }
    mine = v[t];)",
        [](int t) { return sum_below(t % 32 + 1); });
}

TEST_P(Lockstep, NeedsNoBarrierInABlockOfOneWarp) {
  check(25, R"(
    s[t] = t;
    int sum = 0;
    for (int i = 0; i < 5; ++i) sum += s[t % 5 + 5 * i];
    mine = sum;)",
        [](int t) { return 5 * (t % 5) + 50; });
}

TEST_P(Lockstep, ReadsBeforeItWrites) {
  check(64, R"(
    volatile int* v = s;
    v[t] = t;
    v[t] = v[t ^ 31];
    mine = v[t ^ 1];)",
        [](int t) { return t ^ 30; });
}

TEST_P(Lockstep, BroadcastsFromOneLane) {
  check(64, R"(
    volatile int* v = s;
    if (lane == 31) v[t / 32] = t;
    mine = v[t / 32];)",
        [](int t) { return t | 31; });
}

TEST_P(Lockstep, ReducesThroughEachBlocksPartOfGlobalMemory) {
  const std::string source = R"(__global__ void k(int* data) {
    const int t = threadIdx.x;
    int* x = data + blockIdx.x * 32;
    x[t] = t;
    for (int half = 16; half > 0; half /= 2) if (t < half) x[t] += x[t + half];
  })";
  for (const Options& form : forms({}, Dim(32))) {
    const std::vector<int> sums = run(source, {3, 32}, std::vector<int>(96), form);
    EXPECT_THAT((std::vector{sums[0], sums[32], sums[64]}), testing::Each(sum_below(32)));
  }
}

ON_EVERY_DEVICE(Warps);
ON_EVERY_DEVICE(Lockstep);

}  // namespace
}  // namespace test
