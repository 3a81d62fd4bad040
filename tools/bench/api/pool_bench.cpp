#include <cmath>
#include <random>

#include "bench.hpp"

namespace bench {
namespace {

std::size_t log_uniform(std::mt19937& random, double least, double most) {
  return static_cast<std::size_t>(least * std::pow(most / least, std::uniform_real_distribution<>()(random)));
}

// Keeps `live` blocks, and replaces a random one by one of a random size at each step.
class Trace {
 public:
  Trace(std::size_t live, double least, double most) : blocks_(live), steps_(std::max<std::size_t>(live, 20'000)) {
    std::mt19937 random(static_cast<unsigned>(live));
    for (Step& step : steps_) step = {random() % live, log_uniform(random, least, most)};
  }

  template <class Allocate, class Free>
  void run(std::size_t count, const Allocate& allocate, const Free& free) {
    for (std::size_t i = 0; blocks_.back() == nullptr; ++i) allocate(steps_[i].bytes, &blocks_[i]);
    for (std::size_t i = 0; i < count; ++i) {
      const Step& step = steps_[next_];
      if (++next_ == steps_.size()) next_ = 0;
      free(blocks_[step.slot]);
      allocate(step.bytes, &blocks_[step.slot]);
    }
  }

  const std::vector<void*>& blocks() const { return blocks_; }

 private:
  struct Step {
    std::size_t slot;
    std::size_t bytes;
  };
  std::vector<void*> blocks_;
  std::vector<Step> steps_;
  std::size_t next_ = 0;
};

template <class Allocate, class Free>
void against(benchmark::State& state, gpushim_stream on, std::size_t steps, double target, const Allocate& allocate,
             const Free& free) {
  Trace ours(static_cast<std::size_t>(state.range(0)), static_cast<double>(state.range(1)),
             static_cast<double>(state.range(2)));
  Trace theirs = ours;
  const auto our_allocate = [&](std::size_t bytes, void** block) { ok(gpushim_malloc(bytes, on, block)); };
  const auto our_free = [&](void* block) { ok(gpushim_free(block, on)); };
  compare(
      state, static_cast<double>(steps), target, [&] { ours.run(steps, our_allocate, our_free); },
      [&] { theirs.run(steps, allocate, free); });
  for (void* block : ours.blocks()) our_free(block);
  for (void* block : theirs.blocks()) free(block);
  ok(gpushim_pool_trim(GPUSHIM_DEVICE_CURRENT, 0));
}

// Against cuMemAllocAsync, with its pool told to keep everything.
void pool_on_a_stream(benchmark::State& state) {
  if (!has_gpu(state)) return;
  constexpr int kReleaseThreshold = 4;
  void* pool = nullptr;
  std::uint64_t everything = UINT64_MAX;
  ok_vendor(driver_function<int(void**, int)>("cuDeviceGetDefaultMemPool")(&pool, 0));
  ok_vendor(driver_function<int(void*, int, void*)>("cuMemPoolSetAttribute")(pool, kReleaseThreshold, &everything));
  auto* const allocate = driver_function<int(void**, std::size_t, void*)>("cuMemAllocAsync");
  auto* const free = driver_function<int(void*, void*)>("cuMemFreeAsync");
  void* const on = native(stream());
  against(
      state, stream(), 2000, state.range(0) < 100'000 ? 10 : 5,
      [&](std::size_t bytes, void** block) { ok_vendor(allocate(block, bytes, on)); },
      [&](void* block) { ok_vendor(free(block, on)); });
}
BENCHMARK(pool_on_a_stream)
    ->ArgNames({"live", "from", "to"})
    ->Args({1, 4096, 4096})
    ->Args({1, 64 << 20, 64 << 20})
    ->Args({1, 256, 64 << 20})
    ->Args({64, 256, 1 << 20})
    ->Args({64, 256, 64 << 20})
    ->Args({100'000, 1024, 1024})
    ->Args({100'000, 256, 64 << 10})
    ->Iterations(51);

void pool_with_no_stream(benchmark::State& state) {
  if (!has_gpu(state)) return;
  auto* const allocate = driver_function<int(void**, std::size_t)>("cuMemAlloc_v2");
  auto* const free = driver_function<int(void*)>("cuMemFree_v2");
  against(
      state, nullptr, 100, 20, [&](std::size_t bytes, void** block) { ok_vendor(allocate(block, bytes)); },
      [&](void* block) { ok_vendor(free(block)); });
}
BENCHMARK(pool_with_no_stream)
    ->ArgNames({"live", "from", "to"})
    ->Args({1, 4096, 4096})
    ->Args({1, 64 << 20, 64 << 20})
    ->Args({64, 256, 64 << 20})
    ->Iterations(21);

// Against malloc, where there may be no GPU.
void pool_against_malloc(benchmark::State& state) {
  against(
      state, stream(), 2000, 0, [](std::size_t bytes, void** block) { *block = std::malloc(bytes); },
      [](void* block) { std::free(block); });
}
BENCHMARK(pool_against_malloc)
    ->ArgNames({"live", "from", "to"})
    ->Args({1, 4096, 4096})
    ->Args({1, 256, 64 << 20})
    ->Args({64, 256, 1 << 20})
    ->Args({64, 256, 64 << 20})
    ->Args({100'000, 256, 16 << 10})
    ->Iterations(51);

}  // namespace
}  // namespace bench
