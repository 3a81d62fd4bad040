#include "bench.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

namespace bench {
namespace {

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// One line for each benchmark, with its counters and without the columns that mean nothing for a pair.
class Lines : public benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      std::printf("%-60s", (run.run_name.function_name + " " + run.run_name.args).c_str());
      for (const auto& [name, value] : run.counters) std::printf(" %s=%.4g", name.c_str(), static_cast<double>(value));
      std::printf(" %s\n", run.counters.empty() ? "skipped" : run.report_label.c_str());
      std::fflush(stdout);
    }
  }
};

}  // namespace

void ok_vendor(int result) {
  if (result != 0) require(false, ("a vendor's call gave " + std::to_string(result)).c_str());
}

void require(bool right, const char* what) {
  if (right) return;
  std::fprintf(stderr, "wrong result: %s\n", what);
  std::exit(1);
}

bool has_gpu(benchmark::State& state) {
  gpushim_backend backend = 0;
  const char* name = nullptr;
  ok(gpushim_backend_get(&backend));
  ok(gpushim_device_name(0, &name));
  const bool real = backend == GPUSHIM_BACKEND_CUDA && !std::string_view(name).starts_with("Fake");
  if (!real) state.SkipWithError("no CUDA device");
  return real;
}

void compare(benchmark::State& state, double operations, double target, const std::function<void()>& ours,
             const std::function<void()>& baseline) {
  for (int warm_up = 0; warm_up < 3; ++warm_up) {
    ours();
    baseline();
  }
  std::vector<double> our_times;
  std::vector<double> their_times;
  while (state.KeepRunning()) {
    their_times.push_back(seconds_of(baseline));
    our_times.push_back(seconds_of(ours));
  }
  const double speedup = median(their_times) / median(our_times);
  state.counters["gpushim_us"] = median(our_times) / operations * 1e6;
  state.counters["baseline_us"] = median(their_times) / operations * 1e6;
  state.counters["speedup"] = speedup;
  if (target == 0) return;
  state.counters["target"] = target;
  state.SetLabel(speedup >= target ? "met" : "MISSED");
}

gpushim_stream stream(std::size_t index) {
  static std::vector<gpushim_stream> streams;
  while (streams.size() <= index) ok(gpushim_stream_create(0, 0, &streams.emplace_back()));
  return streams[index];
}

void* native(gpushim_stream stream) {
  void* handle = nullptr;
  ok(gpushim_stream_native(stream, &handle));
  return handle;
}

gpushim_kernel axpy(std::size_t copy) {
  static std::vector<gpushim_kernel> kernels;
  while (kernels.size() <= copy) {
    gpushim_module module = nullptr;
    ok(gpushim_module_compile(R"(__global__ void axpy(int n, double a, const double* x, double* y) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) y[i] += a * x[i];
    })",
                              nullptr, 0, &module));
    ok(gpushim_module_get_kernel(module, "axpy", &kernels.emplace_back()));
  }
  return kernels[copy];
}

Vector::Vector(std::size_t count, double value) : count_(count) {
  ok(gpushim_malloc(count * sizeof value, nullptr, &data_));
  ok(gpushim_fill(data_, &value, sizeof value, count, nullptr));
  ok(gpushim_device_sync());
}

double Vector::last() const {
  double value = 0;
  ok(gpushim_device_sync());
  ok(gpushim_copy(&value, get() + count_ - 1, sizeof value, nullptr));
  return value;
}

}  // namespace bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  bench::Lines lines;
  benchmark::RunSpecifiedBenchmarks(&lines);
}
