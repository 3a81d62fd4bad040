// Each benchmark times gpushim and its baseline in turn, and reports their medians, their ratio and the target.
#pragma once

#include <benchmark/benchmark.h>
#include <gpushim/gpushim.h>

#include <functional>
#include <string>
#include <vector>

namespace bench {

inline constexpr std::size_t kMiB = std::size_t{1} << 20;

inline void ok(gpushim_status status) {
  if (status != GPUSHIM_OK) [[unlikely]]
    gpushim_check(status);
}

// For a vendor's call.
void ok_vendor(int result);

// Ends the program: a time for a wrong result is worth nothing.
void require(bool right, const char* what);

// False, with the benchmark marked as skipped, unless the back end is CUDA with a real GPU.
bool has_gpu(benchmark::State& state);

template <class Signature>
Signature* driver_function(const char* name) {
  void* function = nullptr;
  ok(gpushim_backend_symbol(name, &function));
  return reinterpret_cast<Signature*>(function);
}

// Each side does `operations` of what is measured. The target is for the baseline's time over ours; 0 means none.
void compare(benchmark::State& state, double operations, double target, const std::function<void()>& ours,
             const std::function<void()>& baseline);

// Streams and the axpy kernel, made once: y[i] += a * x[i] for i < n.
gpushim_stream stream(std::size_t index = 0);
void* native(gpushim_stream stream);
gpushim_kernel axpy(std::size_t copy = 0);

inline void launch_axpy(gpushim_kernel kernel, gpushim_stream on, int n, double a, const double* x, double* y) {
  gpushim_kernel_args args;
  gpushim_args_init(&args);
  gpushim_args_i32(&args, n);
  gpushim_args_f64(&args, a);
  gpushim_args_ptr(&args, x);
  gpushim_args_ptr(&args, y);
  ok(gpushim_launch(kernel, GPUSHIM_DIM3((n + 255) / 256), GPUSHIM_DIM3(256), 0, on, &args));
}

// Doubles on the device.
class Vector {
 public:
  Vector(std::size_t count, double value);
  ~Vector() { ok(gpushim_free(data_, nullptr)); }
  Vector(const Vector&) = delete;
  Vector& operator=(const Vector&) = delete;

  double* get() const { return static_cast<double*>(data_); }
  double last() const;  // after all work on the device

 private:
  void* data_ = nullptr;
  std::size_t count_;
};

}  // namespace bench
