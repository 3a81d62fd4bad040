// Barriers, wherever a GPU accepts them in practice, and fences.
#include "language.hpp"

namespace test {
namespace {

class Barriers : public DeviceTest {};

TEST_P(Barriers, InLoops) {
  check(256, R"(
    s[t] = t;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
      if (t < half) s[t] += s[t + half];
      __syncthreads();
    }
    mine = s[0];)",
        [](int) { return sum_below(256); });
}

TEST_P(Barriers, KeepPrivateValuesAndArrays) {
  check(100, R"(
    int own[5];
    for (int i = 0; i < 5; ++i) own[(i + t) % 5] = t * i;
    int carried = 3 * t;
    for (int round = 0; round < 4; ++round) {
      s[t] = carried;
      __syncthreads();
      carried = s[(t + 1) % 100];
      __syncthreads();
    }
    mine = carried + 1000 * own[(t + 2) % 5];)",
        [](int t) { return 3 * ((t + 4) % 100) + 2000 * t; });
}

TEST_P(Barriers, InAGuardThatSomeThreadsFail) {
  check(128, R"(
    if (t < 70) {
      s[t] = t;
      __syncthreads();
      mine = s[69 - t];
    })",
        [](int t) { return t < 70 ? 69 - t : kUntouched; });
}

TEST_P(Barriers, InBothArmsOfAUniformBranch) {
  check(96, R"(
    if (blockIdx.x % 2 == 0) {
      s[t] = t;
      __syncthreads();
      mine = s[95 - t];
    } else {
      s[95 - t] = t;
      __syncthreads();
      mine = s[t];
    })",
        [](int t) { return 95 - t; });
}

TEST_P(Barriers, InCallees) {
  check(
      64, R"(
    const auto twice = [&](int value) { return rotate(s, rotate(s, value)); };
    mine = twice(t) + 100 * own_tile<3>(t);)",
      [](int t) { return (t + 2) % 64 + 100 * ((t + 3) % 64); }, R"(
    __device__ __noinline__ int rotate(int* s, int value) {
      s[threadIdx.x] = value;
      __syncthreads();
      value = s[(threadIdx.x + 1) % 64];
      __syncthreads();
      return value;
    }
    template <int By> __device__ int own_tile(int value) {
      __shared__ int tile[64];
      tile[threadIdx.x] = value;
      __syncthreads();
      return tile[(threadIdx.x + By) % 64];
    })");
}

TEST_P(Barriers, AfterSomeThreadsReturned) {
  check(128, R"(
    s[t] = t;
    if (t % 3 == 0 || t >= 96) return;
    __syncthreads();
    const int seen = s[127 - t];
    __syncthreads();
    s[t] = seen;
    if (t % 3 == 1) return;
    __syncthreads();
    mine = s[t - 1];)",
        [](int t) { return t < 96 && t % 3 == 2 ? 128 - t : kUntouched; });
}

TEST_P(Barriers, AsThreadsLeaveALoopForGood) {
  check(128, R"(
    s[t] = 1;
    for (int half = 64; half > 0; half /= 2) {
      __syncthreads();
      if (t >= half) return;
      s[t] += s[t + half];
    }
    mine = s[0];)",
        [](int t) { return t == 0 ? 128 : kUntouched; });
}

TEST_P(Barriers, InALoopWhoseLengthDiffersByWarp) {
  check(128, R"(
    int total = 0;
    for (int round = 0; round <= t / 32; ++round) {
      s[t] = round;
      __syncthreads();
      total += s[127] + 10;
      __syncthreads();
    }
    mine = total;)",
        [](int t) { return sum_below(t / 32 + 1) + 10 * (t / 32 + 1); });
}

TEST_P(Barriers, InAStridedLoopWithARaggedEnd) {
  check(64, R"(
    for (int i = t; i < 150; i += 64) {
      s[t] = i;
      __syncthreads();
      mine = s[t / 2];
      __syncthreads();
    })",
        [](int t) { return (t < 22 ? 128 : 64) + t / 2; });
}

TEST_P(Barriers, Vote) {
  check(100, R"(
    const int count = __syncthreads_count(t % 3);
    const int every = !!__syncthreads_and(t + 1) + 2 * !!__syncthreads_and(t != 99);
    const int any = !!__syncthreads_or(t == 99) + 2 * !!__syncthreads_or(t < 0);
    mine = 100 * count + 10 * every + any;)",
        [](int) { return 6611; });
}

TEST_P(Barriers, VoteWithoutThreadsThatReturned) {
  check(128, R"(
    if (t >= 50) return;
    const int count = __syncthreads_count(1);
    mine = 10 * count + !!__syncthreads_and(t < 50);)",
        [](int t) { return t < 50 ? 501 : kUntouched; });
}

TEST_P(Barriers, EndALoopByVote) {
  check(77, R"(
    int rounds = 0;
    for (int left = t; __syncthreads_or(left > 0); left -= 10) ++rounds;
    mine = rounds;)",
        [](int) { return 8; });
}

class Fences : public DeviceTest {};

TEST_P(Fences, LetTheLastBlockSumUp) {
  constexpr int kBlocks = 500;
  const auto out = run(R"(
    __global__ void k(int* out) {
      __shared__ bool last;
      volatile int* parts = out + 2;
      if (threadIdx.x == 0) {
        parts[blockIdx.x] = blockIdx.x;
        __threadfence();
        last = atomicInc((unsigned*)out, gridDim.x) == gridDim.x - 1;
        __threadfence_system();
      }
      __threadfence_block();
      __syncthreads();
      if (last) for (int i = threadIdx.x; i < gridDim.x; i += blockDim.x) atomicAdd(out + 1, parts[i]);
    })",
                       {kBlocks, 64}, std::vector<int>(2 + kBlocks));
  EXPECT_EQ(out[1], sum_below(kBlocks));
}

TEST_P(Fences, LetABlockWaitForAnEarlierOne) {
  const auto out = run(R"(
    __global__ void k(int* out) {
      if (threadIdx.x != 0) return;
      const int ticket = atomicAdd(out, 1) + 1;
      int before = 0;
      while (ticket > 1 && (before = ((volatile int*)out)[ticket - 1]) == 0) {}
      __threadfence();
      atomicExch(out + ticket, before + ticket);
    })",
                       {60, 32}, std::vector<int>(61));
  EXPECT_EQ(out[60], sum_below(61));
}

// Lanes of one warp contend for the lock, and the one that has it lets go before the loop's end.
TEST_P(Fences, GuardALock) {
  const auto out = run(R"(
    __global__ void k(int* out) {
      for (bool done = false; !done;) {
        if (atomicCAS(out, 0, 1) == 0) {
          __threadfence();
          *(volatile int*)(out + 1) = *(volatile int*)(out + 1) + 1;
          __threadfence();
          atomicExch(out, 0);
          done = true;
        }
      }
    })",
                       {8, 40}, std::vector<int>(2));
  EXPECT_EQ(out[1], 320);
}

// The winner leaves the loop, and its warp's other lanes must let it run on, as GPUs do from compute capability 7.0.
TEST_P(Fences, GuardALockThatLanesSpinOn) {
  const auto out = run(R"(
    __global__ void k(int* out) {
      while (atomicCAS(out, 0, 1) != 0) {}
      __threadfence();
      *(volatile int*)(out + 1) = *(volatile int*)(out + 1) + 1;
      __threadfence();
      atomicExch(out, 0);
    })",
                       {4, 40}, std::vector<int>(2));
  EXPECT_EQ(out[1], 160);
}

TEST_P(Fences, LetAWarpWaitForALaterOne) {
  check(128, R"(
    volatile int* flag = s;
    if (t == 0) flag[0] = 0;
    __syncthreads();
    if (t == 127) {
      flag[1] = 42;
      __threadfence_block();
      flag[0] = 1;
    }
    if (t < 32) {
      while (flag[0] == 0) {}
      mine = flag[1];
    })",
        [](int t) { return t < 32 ? 42 : kUntouched; });
}

ON_EVERY_DEVICE(Barriers);
ON_EVERY_DEVICE(Fences);

}  // namespace
}  // namespace test
