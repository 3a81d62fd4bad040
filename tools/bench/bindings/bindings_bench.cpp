// What the Fortran module and the C++ header cost, against the driver and the C ABI.
#include <algorithm>
#include <array>
#include <gpushim/gpushim.hpp>
#include <numeric>

#include "../api/bench.hpp"

extern "C" {
void fortran_launches(gpushim_kernel kernel, gpushim_stream stream, int n, gpushim_buffer x, gpushim_buffer y,
                      int launches, bool batched);
void fortran_copies(gpushim_buffer buffer, double* host, std::size_t elements, bool upward, int copies);
}

namespace bench {
namespace {

enum Language : std::uint8_t { kFortran, kCpp };

// A step of 200 dependent kernels, each with its arguments packed anew.
class Step {
 public:
  static constexpr int kLaunches = 200;

  Step() {
    x_.fill(1);
    y_.zero();
  }

  void check() const { require(y_.subspan(kCount - 1).to_vector()[0] == steps_ * kLaunches, "axpy"); }

  void from(Language language) {
    if (language == kFortran) {
      fortran_launches(kernel_.handle(), stream_, kCount, x_.handle(), y_.handle(), kLaunches, false);
    } else {
      for (int i = 0; i < kLaunches; ++i)
        gpushim::launch(kernel_, {kCount / 256, 256, 0, stream_}, kCount, 1.0, x_, y_);
    }
    finish();
  }

  void from_driver() {
    launch_raw();
    finish();
  }

  // Steps follow one another with no sync, as in a solver.
  void batches_from_fortran(int steps) {
    stream_.allow_shared_batches();
    for (int i = 0; i < steps; ++i)
      fortran_launches(kernel_.handle(), stream_, kCount, x_.handle(), y_.handle(), kLaunches, true);
    finish(steps);
  }

  void graphs_from_driver(int steps) {
    if (graph_ == nullptr) {
      void* captured = nullptr;
      ok_vendor(driver_function<int(void*, int)>("cuStreamBeginCapture_v2")(native_, 0));
      launch_raw();
      ok_vendor(driver_function<int(void*, void**)>("cuStreamEndCapture")(native_, &captured));
      ok_vendor(
          driver_function<int(void**, void*, std::uint64_t)>("cuGraphInstantiateWithFlags")(&graph_, captured, 0));
    }
    static auto* const replay = driver_function<int(void*, void*)>("cuGraphLaunch");
    for (int i = 0; i < steps; ++i) ok_vendor(replay(graph_, native_));
    finish(steps);
  }

 private:
  using Buffer = gpushim::Buffer<double>;
  static constexpr int kCount = 4096;

  void launch_raw() {
    for (int i = 0; i < kLaunches; ++i) {
      std::tuple values(kCount, 1.0, x_.data(), y_.data());
      auto addresses = std::apply([](auto&... each) { return std::array<void*, 4>{&each...}; }, values);
      ok_vendor(launch_(function_, kCount / 256, 1, 1, 256, 1, 1, 0, native_, addresses.data(), nullptr));
    }
  }

  void finish(int steps = 1) {
    stream_.sync();
    steps_ += steps;
  }

  using Launch = int(void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void*, void**,
                     void**);
  Launch* launch_ = driver_function<Launch>("cuLaunchKernel");
  gpushim::Kernel kernel_{axpy()};
  void* function_ = kernel_.native();
  gpushim::Stream stream_;
  void* native_ = stream_.native();
  void* graph_ = nullptr;
  Buffer x_{kCount};
  Buffer y_{kCount};
  double steps_ = 0;
};

void launch(benchmark::State& state, Language language) {
  if (!has_gpu(state)) return;
  Step step;
  const double allowed = language == kFortran ? 1.05 : 1.02;
  compare(state, Step::kLaunches, 1 / allowed, [&] { step.from(language); }, [&] { step.from_driver(); });
  step.check();
}
BENCHMARK_CAPTURE(launch, fortran, kFortran)->Iterations(801);
BENCHMARK_CAPTURE(launch, cpp, kCpp)->Iterations(801);

// Against a graph that was captured once and is only replayed.
void fortran_batch(benchmark::State& state) {
  if (!has_gpu(state)) return;
  const auto steps = static_cast<int>(state.range(0));
  Step step;
  compare(
      state, steps * Step::kLaunches, 1 / 1.1, [&] { step.batches_from_fortran(steps); },
      [&] { step.graphs_from_driver(steps); });
  step.check();
}
BENCHMARK(fortran_batch)->ArgName("steps_per_sync")->Arg(1)->Arg(20)->Iterations(51);

// Ordinary memory, against gpushim_copy. The target is for a GPU; on the host a small copy is only a memcpy.
void copy(benchmark::State& state, Language language, bool upward) {
  const auto bytes = static_cast<std::size_t>(state.range(0));
  const int copies = bytes < kMiB ? 200 : 1;
  std::vector<double> host(bytes / sizeof(double));
  std::iota(host.begin(), host.end(), 1);
  const gpushim::Buffer device(host);
  const auto ours = [&] {
    if (language == kFortran) fortran_copies(device.handle(), host.data(), host.size(), upward, copies);
    for (int i = 0; i < copies && language == kCpp; ++i) upward ? device.upload(host) : device.download(host);
    gpushim::sync();
  };
  compare(state, copies, gpushim::gpu_available() ? 1 / 1.05 : 0, ours, [&] {
    for (int i = 0; i < copies; ++i)
      ok(gpushim_copy(upward ? device.data() : host.data(), upward ? host.data() : device.data(), bytes, nullptr));
    gpushim::sync();
  });

  upward ? device.zero() : std::fill(host.begin(), host.end(), 0);
  ours();
  if (upward) device.download(host);
  for (double expected = 1; const double value : host) require(value == expected++, "a copy");
}

const bool kCopiesRegistered = [] {
  for (const auto& [language, name] : {std::pair(kFortran, "fortran"), {kCpp, "cpp"}}) {
    for (const bool upward : {true, false}) {
      const std::string title = (upward ? "upload/" : "download/") + std::string(name);
      benchmark::RegisterBenchmark(title.c_str(), copy, language, upward)->Arg(1 << 10)->Iterations(151);
      benchmark::RegisterBenchmark(title.c_str(), copy, language, upward)->Arg(1 << 30)->Iterations(15);
    }
  }
  return true;
}();

}  // namespace
}  // namespace bench
