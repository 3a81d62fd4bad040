// The warp functions that hiprtc is given, on a simulated wavefront of 64 lanes, each of them a thread.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <barrier>
#include <functional>
#include <thread>

namespace {

constexpr int kLanes = 64;
thread_local unsigned this_lane = 0;

// What every lane passed.
std::array<unsigned, kLanes> exchange(unsigned value) {
  // GCC 16 sets up a constant-initialised barrier at its first use, with a race.
  static std::barrier<>& together = *new std::barrier(kLanes);
  static std::array<unsigned, kLanes> values;
  values.at(this_lane) = value;
  together.arrive_and_wait();
  const auto all = values;
  together.arrive_and_wait();
  return all;
}

// What the prelude takes from HIP and the compiler.
constexpr int warpSize = kLanes;
unsigned __lane_id() { return this_lane; }
int __ffs(unsigned bits) { return __builtin_ffs(static_cast<int>(bits)); }
unsigned long long __ballot(int predicate) {
  unsigned long long bits = 0;
  for (unsigned lane = 0; const unsigned vote : exchange(predicate != 0 ? 1 : 0)) bits |= 1ULL * vote << lane++;
  return bits;
}
unsigned permute(unsigned byte_address, unsigned value) { return exchange(value).at(byte_address / 4 % kLanes); }
using std::max;
using std::min;

}  // namespace

namespace __gpushim {
using u64 = unsigned long long;
}

#define GPUSHIM_INLINE inline
#define __builtin_amdgcn_ds_bpermute permute
#define __builtin_amdgcn_fence(...)
#define __builtin_amdgcn_wave_barrier()
#include "compile/hip_prelude/wavefront.h"
#include "compile/intrinsics/warp.h"

namespace {

constexpr unsigned kAll = ~0U;

void in_every_lane(const std::function<void(int)>& body) {
  std::array<std::jthread, kLanes> lanes;
  for (int lane = 0; lane < kLanes; ++lane) {
    lanes.at(lane) = std::jthread([&body, lane] {
      this_lane = lane;
      body(lane);
    });
  }
}

TEST(Wavefront, ShufflesStayInTheirHalf) {
  in_every_lane([](int t) {
    EXPECT_EQ(__shfl_sync(kAll, t, 5), t / 32 * 32 + 5);
    EXPECT_EQ(__shfl_sync(kAll, t, 40), t / 32 * 32 + 8);
    EXPECT_EQ(__shfl_up_sync(kAll, t, 3), t % 32 < 3 ? t : t - 3);
    EXPECT_EQ(__shfl_down_sync(kAll, t, 5, 16), t % 16 >= 11 ? t : t + 5);
    EXPECT_EQ(__shfl_xor_sync(kAll, t + 1e-9, 21), (t ^ 21) + 1e-9);
    int sum = t;
    for (int step = warpSize / 2; step > 0; step /= 2) sum += __shfl_xor_sync(kAll, sum, step);
    EXPECT_EQ(sum, t < 32 ? 496 : 1520);
    EXPECT_EQ(gpushim_wavefront_size(), 64);
  });
}

TEST(Wavefront, EachHalfVotesByItself) {
  in_every_lane([](int t) {
    EXPECT_EQ(__ballot_sync(kAll, t == 1 || t == 34), t < 32 ? 2U : 4U);
    EXPECT_EQ(__ballot_sync(0xFU, 1), 0xFU);
    EXPECT_EQ(__any_sync(kAll, t == 40), t >= 32);
    EXPECT_EQ(__all_sync(kAll, t != 40), t < 32);
    EXPECT_EQ(__activemask(), kAll);
    EXPECT_EQ(__match_any_sync(kAll, t / 24), t < 24   ? 0xFFFFFFU
                                              : t < 32 ? 0xFF000000U
                                              : t < 48 ? 0xFFFFU
                                                       : 0xFFFF0000U);
    EXPECT_EQ(__reduce_max_sync(kAll, t), t | 31);
  });
}

}  // namespace
