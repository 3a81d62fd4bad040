// Against the CUDA runtime's copies.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "bench.hpp"

namespace bench {
namespace {

enum Way : std::uint8_t { kUp, kDown };

std::int64_t cores() {
  std::int64_t count = 0;
  ok(gpushim_device_get_attribute(GPUSHIM_DEVICE_HOST, GPUSHIM_DEVICE_PROCESSORS, &count));
  return count;
}

void compare_copies(benchmark::State& state, Way way, std::uint64_t* host, std::size_t bytes, double target) {
  const std::span values(host, bytes / 8);
  std::iota(values.begin(), values.end(), 1);
  const Vector device(values.size(), 0);
  const auto [to, from] =
      way == kUp ? std::pair<void*, void*>(device.get(), host) : std::pair<void*, void*>(host, device.get());
  ok(gpushim_copy(device.get(), host, bytes, nullptr));
  const int copies = bytes < kMiB ? 20 : 1;
  const auto repeat = [&](const auto& copy) {
    for (int i = 0; i < copies; ++i) copy();
    ok_vendor(cudaStreamSynchronize(nullptr));
  };
  compare(
      state, copies, target, [&] { repeat([&] { ok(gpushim_copy(to, from, bytes, nullptr)); }); },
      [&] {
        repeat([&] {
          ok_vendor(cudaMemcpy(to, from, bytes, way == kUp ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost));
        });
      });
  state.counters["GB/s"] = static_cast<double>(bytes) / state.counters["gpushim_us"] / 1e3;

  std::ranges::fill(values, 0);
  ok(gpushim_copy(host, device.get(), bytes, nullptr));
  for (std::uint64_t expected = 1; const std::uint64_t value : values) require(value == expected++, "a copy");
}

void ordinary(benchmark::State& state, Way way) {
  if (!has_gpu(state)) return;
  const auto bytes = static_cast<std::size_t>(state.range(0));
  const bool one_core = cores() == 1;
  const double target = one_core || bytes < 16 * kMiB ? 0.95 : bytes < 128 * kMiB ? 2 : way == kUp ? 3 : 2.5;
  std::vector<std::uint64_t> host(bytes / 8);
  compare_copies(state, way, host.data(), bytes, target);
}

void pinned(benchmark::State& state, Way way) {
  if (!has_gpu(state)) return;
  const auto bytes = static_cast<std::size_t>(state.range(0));
  void* host = nullptr;
  ok(gpushim_pinned_malloc(bytes, &host));
  compare_copies(state, way, static_cast<std::uint64_t*>(host), bytes, 0.95);
  ok(gpushim_pinned_free(host));
}

void small_sizes(benchmark::internal::Benchmark* sizes) {
  for (const long bytes : {8, 4 << 10, 64 << 10, 512 << 10, 1 << 20, 3 << 20, 16 << 20}) sizes->Arg(bytes);
  sizes->Iterations(101);
}
BENCHMARK_CAPTURE(ordinary, up, kUp)->Apply(small_sizes);
BENCHMARK_CAPTURE(ordinary, down, kDown)->Apply(small_sizes);
BENCHMARK_CAPTURE(ordinary, up, kUp)->Arg(128 << 20)->Arg(1 << 30)->Iterations(9);
BENCHMARK_CAPTURE(ordinary, down, kDown)->Arg(128 << 20)->Arg(1 << 30)->Iterations(9);
BENCHMARK_CAPTURE(pinned, up, kUp)->Arg(8)->Arg(1 << 20)->Arg(128 << 20)->Iterations(51);
BENCHMARK_CAPTURE(pinned, down, kDown)->Arg(8)->Arg(1 << 20)->Arg(128 << 20)->Iterations(51);

// Two planes of doubles across the fastest axis of a cube, so 16-byte rows, strided on both sides.
void halo(benchmark::State& state, Way way) {
  if (!has_gpu(state)) return;
  const auto n = static_cast<std::size_t>(state.range(0));
  const std::size_t rows = n * n;
  const auto pitch = static_cast<std::ptrdiff_t>(n * sizeof(double));
  std::vector<double> host(rows * n, 1);
  const Vector device(host.size(), 2);
  void* to = host.data() + n - 2;
  void* from = device.get() + n - 2;
  if (way == kUp) std::swap(to, from);
  const auto ours = [&] { ok(gpushim_copy_strided(to, &pitch, from, &pitch, 16, 1, &rows, nullptr)); };
  ours();
  require(host.back() == device.last() && host.front() == 1, "a halo");
  compare(state, 1, n == 384 ? 4 : 0, ours, [&] {
    const auto kind = way == kUp ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    ok_vendor(cudaMemcpy2D(to, static_cast<std::size_t>(pitch), from, static_cast<std::size_t>(pitch), 16, rows, kind));
    ok_vendor(cudaStreamSynchronize(nullptr));
  });
}
BENCHMARK_CAPTURE(halo, up, kUp)->Arg(16)->Arg(100)->Arg(384)->Iterations(31);
BENCHMARK_CAPTURE(halo, down, kDown)->Arg(16)->Arg(100)->Arg(384)->Iterations(31);

}  // namespace
}  // namespace bench
