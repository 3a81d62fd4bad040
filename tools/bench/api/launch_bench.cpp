#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <barrier>
#include <chrono>
#include <deque>
#include <fstream>
#include <thread>

#include "bench.hpp"

namespace bench {
namespace {

constexpr int kCount = 4096;

double resident_kib() {
  double size = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * static_cast<double>(getpagesize()) / 1024;
}

// In children, so this must come before any benchmark that loads a back end.
void load_without_a_driver(benchmark::State& state) {
  std::vector<std::array<double, 3>> samples;
  while (state.KeepRunning()) {
    std::array<int, 2> ends{};
    require(pipe(ends.data()) == 0, "pipe");
    auto& sample = samples.emplace_back();
    if (fork() == 0) {
      resident_kib();
      const double before = resident_kib();
      const auto start = std::chrono::steady_clock::now();
      ok(gpushim_load());
      const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
      const double grown = resident_kib() - before;
      sample = {took.count(), grown,
                gpushim_backend_status(GPUSHIM_BACKEND_CUDA, nullptr) == GPUSHIM_ERROR_LIBRARY_MISSING ? 1.0 : 0.0};
      _exit(write(ends[1], &sample, sizeof sample) > 0 ? 0 : 1);
    }
    close(ends[1]);
    require(read(ends[0], &sample, sizeof sample) > 0, "the child's answer");
    close(ends[0]);
    wait(nullptr);
    if (sample[2] == 0) return state.SkipWithError("this node has a driver");
  }
  std::ranges::sort(samples);
  const auto& [microseconds, kib, no_driver] = samples[samples.size() / 2];
  state.counters["us"] = microseconds;
  state.counters["KiB"] = kib;
  state.SetLabel(microseconds < 1000 && kib < 1024 ? "met: under 1 ms and 1 MiB" : "MISSED 1 ms and 1 MiB");
}

// Registered early, since files are initialised in the order that they are linked.
BENCHMARK(load_without_a_driver)->Iterations(21);

bool on_hip() { return gpushim_backend_status(GPUSHIM_BACKEND_HIP, nullptr) == GPUSHIM_OK; }

// Launches on one stream, through gpushim and straight to the driver.
class Launcher {
 public:
  explicit Launcher(std::size_t index) : stream_(stream(index)), native_(native(stream_)) {
    ok(gpushim_kernel_native(kernel_, &function_));
  }

  void ours(int launches) {
    for (int i = 0; i < launches; ++i) launch_axpy(kernel_, stream_, kCount, 1, x_.get(), y_.get());
    finish(launches);
  }

  void raw(int launches) {
    for (int i = 0; i < launches; ++i) {
      int n = kCount;
      double a = 1;
      double* x = x_.get();
      double* y = y_.get();
      std::array<void*, 4> values = {&n, &a, static_cast<void*>(&x), static_cast<void*>(&y)};
      ok_vendor(launch_(function_, kCount / 256, 1, 1, 256, 1, 1, 0, native_, values.data(), nullptr));
    }
    finish(launches);
  }

  void check() const { require(y_.last() == launched_, "axpy"); }

 private:
  void finish(int launches) {
    ok(gpushim_stream_sync(stream_));
    launched_ += launches;
  }

  using Launch = int(void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void*, void**,
                     void**);
  Launch* launch_ = driver_function<Launch>(on_hip() ? "hipModuleLaunchKernel" : "cuLaunchKernel");
  gpushim_kernel kernel_ = axpy();
  void* function_ = nullptr;
  gpushim_stream stream_;
  void* native_;
  Vector x_{kCount, 1};
  Vector y_{kCount, 0};
  double launched_ = 0;
};

// 200 dependent kernels and a sync on each thread, against cuLaunchKernel.
void launch(benchmark::State& state) {
  if (!has_gpu(state)) return;
  constexpr int kLaunches = 200;
  const auto threads = static_cast<std::size_t>(state.range(0));
  std::deque<Launcher> launchers;
  for (std::size_t i = 0; i < threads; ++i) launchers.emplace_back(i);
  std::barrier together(state.range(0));
  void (Launcher::*way)(int) = nullptr;
  const auto take_part = [&](Launcher& launcher) {
    together.arrive_and_wait();
    if (way == nullptr) return false;
    (launcher.*way)(kLaunches);
    together.arrive_and_wait();
    return true;
  };
  std::deque<std::jthread> others;
  for (std::size_t i = 1; i < threads; ++i) {
    others.emplace_back([&, i] {
      while (take_part(launchers[i])) {
      }
    });
  }
  const auto run = [&](decltype(way) chosen) {
    way = chosen;
    take_part(launchers[0]);
  };
  compare(state, kLaunches, 1 / 1.02, [&] { run(&Launcher::ours); }, [&] { run(&Launcher::raw); });
  run(nullptr);
  for (const Launcher& launcher : launchers) launcher.check();
}
BENCHMARK(launch)->ArgName("threads")->Arg(1)->Arg(8)->Iterations(401);

// Packing and all checks, over the fake CUDA driver or the stand-in HIP runtime that does nothing.
void launch_overhead(benchmark::State& state) {
  void* is_fake = nullptr;
  if (gpushim_backend_symbol(on_hip() ? "stand_in_is_idle" : "fake_calls", &is_fake) != GPUSHIM_OK)
    return state.SkipWithError("it needs the idle fake driver");
  constexpr int kLaunches = 20'000;
  Launcher launcher(0);
  compare(state, kLaunches, 0, [&] { launcher.ours(kLaunches); }, [&] { launcher.raw(kLaunches); });
  // HIP's target is for the time above the runtime's own.
  const double microseconds = state.counters["gpushim_us"] - (on_hip() ? state.counters["baseline_us"].value : 0);
  state.SetLabel(microseconds <= 0.040 ? "met: at most 40 ns" : "MISSED 40 ns");
}
BENCHMARK(launch_overhead)->Iterations(101);

}  // namespace
}  // namespace bench
