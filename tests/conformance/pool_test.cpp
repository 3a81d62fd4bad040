#include <cmath>
#include <deque>
#include <map>
#include <optional>
#include <random>
#include <thread>

#include "support/harness.hpp"

namespace test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr std::size_t kMiB = std::size_t{1} << 20;
constexpr unsigned kLong = 3'000'000;  // rounds of fill_late

class Pool : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    OK(gpushim_pool_trim(GetParam(), 0));
    before_ = pool_info();
  }
  void TearDown() override {
    EXPECT_EQ(pool_info().in_use, before_.in_use);
    OK(gpushim_pool_set_limit(GetParam(), before_.idle_limit));
  }

  gpushim_pool_info before_{};
};
ON_EVERY_DEVICE(Pool);

char* allocate(std::size_t bytes, gpushim_stream stream = nullptr) {
  void* address = nullptr;
  OK(gpushim_malloc(bytes, stream, &address));
  return static_cast<char*>(address);
}

std::size_t log_uniform(std::mt19937& random, double most) {
  return static_cast<std::size_t>(std::pow(most, std::uniform_real_distribution<>()(random)));
}

TEST_P(Pool, CountsAndTrims) {
  const Stream stream;
  char* block = allocate(8 * kMiB, stream);
  EXPECT_EQ(pool_info().in_use, before_.in_use + 8 * kMiB);
  EXPECT_GE(pool_info().peak, 8 * kMiB);
  OK(gpushim_free(block, stream));
  EXPECT_GE(pool_info().idle, 8 * kMiB);
  EXPECT_EQ(allocate(8 * kMiB, stream), block);
  OK(gpushim_free(block, stream));
  OK(gpushim_pool_trim(GetParam(), 0));
  EXPECT_EQ(pool_info().idle, 0U);
}

TEST_P(Pool, HoldsNoMoreIdleThanItsLimit) {
  OK(gpushim_pool_set_limit(GetParam(), 20 * kMiB));
  std::vector<char*> blocks(10);
  for (char*& block : blocks) block = allocate(16 * kMiB);
  for (char* block : blocks) OK(gpushim_free(block, nullptr));
  EXPECT_LE(pool_info().idle, 20 * kMiB);
}

TEST_P(Pool, BadInputIsRefusedWithItsSizes) {
  EXPECT_EQ(allocate(0), nullptr);
  OK(gpushim_free(nullptr, nullptr));
  void* address = &address;
  EXPECT_FAILS(gpushim_malloc(static_cast<std::size_t>(-800), nullptr, &address), GPUSHIM_ERROR_INVALID_VALUE, "-800");
  EXPECT_EQ(address, nullptr);
  EXPECT_FAILS(gpushim_malloc(std::size_t{1} << 45, nullptr, &address), GPUSHIM_ERROR_OUT_OF_MEMORY, "32 TiB",
               "in use");
  EXPECT_FAILS(gpushim_malloc(PTRDIFF_MAX, nullptr, &address), GPUSHIM_ERROR_OUT_OF_MEMORY);

  char* block = allocate(1000);
  int local = 0;
  EXPECT_FAILS(gpushim_free(block + 256, nullptr), GPUSHIM_ERROR_INVALID_POINTER, "256 bytes into", "1000");
  EXPECT_FAILS(gpushim_free(&local, nullptr), GPUSHIM_ERROR_INVALID_POINTER, "not from gpushim_malloc");
  EXPECT_FAILS(gpushim_pinned_free(block), GPUSHIM_ERROR_INVALID_POINTER, "from gpushim_malloc");
  OK(gpushim_free(block, nullptr));
  EXPECT_FAILS(gpushim_free(block, nullptr), GPUSHIM_ERROR_INVALID_POINTER, "freed already");
  EXPECT_FAILS(gpushim_copy(block, &local, 4, nullptr), GPUSHIM_ERROR_INVALID_POINTER, "freed");
}

TEST_P(Pool, BlocksMayPassFourGibibytes) {
  constexpr std::size_t kBytes = 4100 * kMiB;
  char* block = allocate(kBytes);
  const std::uint64_t value = 0x0123456789ABCDEF;
  OK(gpushim_fill(block + kBytes - 16, &value, 8, 2, nullptr));
  EXPECT_THAT(download<std::uint64_t>(block + kBytes - 8, 1), ElementsAre(value));
  EXPECT_FAILS(gpushim_fill(block + kBytes - 8, &value, 8, 2, nullptr), GPUSHIM_ERROR_OUT_OF_RANGE,
               std::to_string(kBytes));
  OK(gpushim_free(block, nullptr));
}

// The model is the list of live blocks: they must be aligned, apart, and known to a query, and keep their contents.
TEST_P(Pool, AgreesWithASimpleModel) {
  std::mt19937 random(11);  // NOLINT(bugprone-random-generator-seed)
  struct Live {
    std::size_t bytes;
    char mark;
    gpushim_stream stream;
  };
  const Stream a(GPUSHIM_STREAM_NON_BLOCKING);
  const Stream b(GPUSHIM_STREAM_NON_BLOCKING);
  const std::vector<gpushim_stream> streams = {a, b, nullptr};
  std::map<char*, Live> live;
  for (int step = 0; step < 3000 || !live.empty(); ++step) {
    if (step < 3000 && (live.empty() || random() % 200 > live.size())) {
      const Live made{log_uniform(random, 3e6), static_cast<char>(step), streams[random() % 3]};
      char* block = allocate(made.bytes, made.stream);
      ASSERT_EQ(reinterpret_cast<std::uintptr_t>(block) % 256, 0U);
      const auto next = live.lower_bound(block);
      ASSERT_TRUE(next == live.end() || block + made.bytes <= next->first);
      ASSERT_TRUE(next == live.begin() || std::prev(next)->first + std::prev(next)->second.bytes <= block);
      live[block] = made;
      OK(gpushim_fill(block, &made.mark, 1, made.bytes, made.stream));
      continue;
    }
    const auto chosen = std::next(live.begin(), static_cast<long>(random() % live.size()));
    const auto [block, facts] = *chosen;
    char* inside = block + random() % facts.bytes;
    gpushim_pointer_info info{.size = sizeof info};
    OK(gpushim_pointer_query(inside, &info));
    ASSERT_EQ(std::pair(info.base, info.bytes), std::pair(static_cast<void*>(block), facts.bytes));
    if (random() % 4 == 0) {
      ASSERT_THAT(download<char>(inside, 1, facts.stream), ElementsAre(facts.mark));
    }
    OK(gpushim_free(block, random() % 4 == 0 ? nullptr : facts.stream));
    live.erase(chosen);
    if (random() % 500 == 0) OK(gpushim_pool_trim(GetParam(), 0));
  }
  OK(gpushim_pool_trim(GetParam(), 0));
  EXPECT_EQ(pool_info().idle, 0U);
}

// A block is freed while a long kernel has yet to write it. Whoever gets memory next must not see that write.
TEST_P(Pool, ABlockReachesNoOtherStreamBeforeItsWorkIsDone) {
  const Module module(common_kernels());
  const Stream busy(GPUSHIM_STREAM_NON_BLOCKING);
  const Stream other(GPUSHIM_STREAM_NON_BLOCKING);
  constexpr unsigned kCount = 1024;
  for (gpushim_stream freed_on : {static_cast<gpushim_stream>(busy), gpushim_stream()}) {
    for (gpushim_stream taken_on : {static_cast<gpushim_stream>(other), gpushim_stream()}) {
      OK(gpushim_pool_trim(GetParam(), 0));
      char* first = allocate(8 * kMiB, busy);
      OK(launch(module["fill_late"], {1, 1, 0, busy}, first, kCount, 1U, kLong));
      OK(gpushim_free(first, freed_on));
      char* second = allocate(8 * kMiB, taken_on);
      OK(launch(module["fill_late"], {1, 32, 0, other}, second, kCount, 2U, 0U));
      OK(gpushim_stream_sync(other));
      OK(gpushim_device_sync());
      EXPECT_THAT(download<unsigned>(second, kCount), Each(2U));
      OK(gpushim_free(second, nullptr));
    }
  }
}

TEST_P(Pool, AFreeIsBehindTheDefaultStreamAndItsBatch) {
  const Module module(common_kernels());
  const Stream other(GPUSHIM_STREAM_NON_BLOCKING);
  for (const bool destroyed : {false, true}) {
    OK(gpushim_pool_trim(GetParam(), 0));
    std::optional<Stream> blocking(std::in_place);
    char* first = allocate(8 * kMiB);
    if (destroyed) OK(gpushim_batch_begin(nullptr));
    OK(launch(module["fill_late"], {}, first, 1U, 1U, kLong));
    OK(gpushim_free(first, *blocking));
    if (destroyed) blocking.reset();
    char* second = allocate(8 * kMiB, destroyed ? nullptr : static_cast<gpushim_stream>(other));
    OK(launch(module["fill_late"], {1, 1, 0, other}, second, 1U, 2U, 0U));
    OK(gpushim_stream_sync(other));
    if (destroyed) OK(gpushim_batch_end(nullptr));
    EXPECT_THAT(download<unsigned>(second, 1), ElementsAre(2U));
    OK(gpushim_free(second, nullptr));
  }
}

TEST_P(Pool, ThreadsWithStreamsOfTheirOwnNeverShareABlock) {
  const Module module(common_kernels());
  gpushim_kernel fill_late = module["fill_late"];
  gpushim_kernel count_unequal = module["count_unequal"];
  const Array<unsigned> unequal(1);
  const auto work = [&](unsigned id) {
    OK(gpushim_device_set(GetParam()));
    std::mt19937 random(id);
    for (unsigned round = 0; round < 5; ++round) {
      const Stream stream(GPUSHIM_STREAM_NON_BLOCKING);  // it ends with work pending and blocks idle
      for (unsigned i = 0; i < 20; ++i) {
        const auto count = static_cast<unsigned>(log_uniform(random, 3e5));
        char* block = allocate(std::size_t{count} * 4, i % 5 == 0 ? nullptr : static_cast<gpushim_stream>(stream));
        const unsigned value = id * 1000 + round * 100 + i;
        OK(launch(fill_late, {1, 256, 0, stream}, block, count, value, static_cast<unsigned>(random() % 50'000)));
        OK(launch(count_unequal, {1, 256, 0, stream}, block, count, value, unequal));
        OK(gpushim_free(block, i % 7 == 0 ? nullptr : static_cast<gpushim_stream>(stream)));
      }
    }
  };
  std::deque<std::jthread> threads;
  for (unsigned id = 1; id <= 6; ++id) threads.emplace_back(work, id);
  threads.clear();
  OK(gpushim_device_sync());
  EXPECT_THAT(unequal.read(), ElementsAre(0U));
}

}  // namespace
}  // namespace test
