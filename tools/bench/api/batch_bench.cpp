// Time steps of dependent axpy kernels, end to end. `steps` of them are run between syncs.
#include <cuda_runtime_api.h>

#include <array>
#include <random>

#include "bench.hpp"
#include "usual_way.hpp"

namespace bench {
namespace {

enum class Change : std::uint8_t { nothing, arguments, kernels };

class Solver {
 public:
  Solver(const benchmark::State& state, Change change)
      : launches_(static_cast<int>(state.range(0))),
        steps_(static_cast<int>(state.range(1))),
        n_(static_cast<int>(state.range(2))),
        change_(change),
        x_(static_cast<std::size_t>(n_), 1),
        y_(static_cast<std::size_t>(n_), 0) {
    ok(gpushim_stream_create(0, 0, &own_));
  }
  ~Solver() {
    require(y_.last() == expected_, "the time steps");
    ok(gpushim_stream_destroy(own_));
  }
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  double launches() const { return 1.0 * launches_ * steps_; }

  void through_gpushim(bool batched) {
    for (int step = 0; step < steps_; ++step) {
      const Axpy call = next_step();
      if (batched) ok(gpushim_batch_begin(own_));
      for (int i = 0; i < launches_; ++i) {
        launch_axpy(kernels_.at(change_ == Change::kernels ? random_() % 2 : 0), own_, call.n, call.a, call.x, call.y);
      }
      if (batched) ok(gpushim_batch_end(own_));
    }
    ok(gpushim_stream_sync(own_));
  }

  void usually() {
    for (int step = 0; step < steps_; ++step) {
      const Axpy call = next_step();
      for (int i = 0; i < launches_; ++i) launch_usually(call, theirs_);
    }
    ok_vendor(cudaStreamSynchronize(theirs_));
  }

  cudaGraphExec_t graph(bool programmatic) {
    return static_cast<cudaGraphExec_t>(capture({n_, 1, x_.get(), y_.get()}, launches_, programmatic, theirs_));
  }

  void replay(cudaGraphExec_t instance) {
    for (int step = 0; step < steps_; ++step) {
      next_step();
      ok_vendor(cudaGraphLaunch(instance, theirs_));
    }
    ok_vendor(cudaStreamSynchronize(theirs_));
  }

 private:
  Axpy next_step() {
    const double a = change_ == Change::arguments ? static_cast<double>(++steps_done_) : 1;
    expected_ += a * launches_;
    return {n_, a, x_.get(), y_.get()};
  }

  int launches_;
  int steps_;
  int n_;
  Change change_;
  Vector x_;
  Vector y_;
  std::array<gpushim_kernel, 2> kernels_ = {axpy(0), axpy(1)};
  gpushim_stream own_ = nullptr;
  cudaStream_t theirs_ = static_cast<cudaStream_t>(native(stream()));
  std::minstd_rand random_{1};  // NOLINT(bugprone-random-generator-seed)
  long steps_done_ = 0;
  double expected_ = 0;
};

void batch_against_chevrons(benchmark::State& state, Change change) {
  if (!has_gpu(state)) return;
  Solver solver(state, change);
  compare(
      state, solver.launches(), change == Change::nothing ? 2.6 : 2.2, [&] { solver.through_gpushim(true); },
      [&] { solver.usually(); });
}

void batch_against_a_graph(benchmark::State& state) {
  if (!has_gpu(state)) return;
  Solver solver(state, Change::nothing);
  cudaGraphExec_t graph = solver.graph(false);
  compare(state, solver.launches(), 1 / 1.05, [&] { solver.through_gpushim(true); }, [&] { solver.replay(graph); });
  ok_vendor(cudaGraphExecDestroy(graph));
}

// What programmatic edges would bring, which batches do not use.
void batch_against_programmatic_edges(benchmark::State& state) {
  if (!has_gpu(state)) return;
  Solver solver(state, Change::nothing);
  cudaGraphExec_t graph = solver.graph(true);
  if (graph == nullptr) return state.SkipWithError("this GPU has none");
  compare(state, solver.launches(), 0, [&] { solver.through_gpushim(true); }, [&] { solver.replay(graph); });
  ok_vendor(cudaGraphExecDestroy(graph));
}

void batch_against_none(benchmark::State& state, Change change) {
  if (!has_gpu(state)) return;
  Solver solver(state, change);
  compare(
      state, solver.launches(), 0.95, [&] { solver.through_gpushim(true); }, [&] { solver.through_gpushim(false); });
}

void usual_step(benchmark::internal::Benchmark* sizes) {
  sizes->ArgNames({"launches", "steps", "n"})->Args({200, 1, 4096})->Args({200, 10, 4096})->Iterations(101);
}

void other_steps(benchmark::internal::Benchmark* sizes) {
  sizes->ArgNames({"launches", "steps", "n"})->Iterations(51);
  for (const long launches : {1, 5, 20}) sizes->Args({launches, 1, 4096})->Args({launches, 100, 4096});
  sizes->Args({2000, 1, 4096})->Args({5, 1, 1 << 22})->Args({20, 1, 1 << 24});
}

BENCHMARK_CAPTURE(batch_against_chevrons, same, Change::nothing)->Apply(usual_step);
BENCHMARK_CAPTURE(batch_against_chevrons, patched, Change::arguments)->Apply(usual_step);
BENCHMARK(batch_against_a_graph)->Apply(usual_step);
BENCHMARK(batch_against_programmatic_edges)->Apply(usual_step)->Args({200, 1, 1 << 18})->Args({20, 1, 1 << 22});
BENCHMARK_CAPTURE(batch_against_none, same, Change::nothing)->Apply(other_steps);
BENCHMARK_CAPTURE(batch_against_none, patched, Change::arguments)->Apply(other_steps);
BENCHMARK_CAPTURE(batch_against_none, never_again, Change::kernels)
    ->Apply(usual_step)
    ->Args({20, 1, 4096})
    ->Args({20, 1, 1 << 22});

}  // namespace
}  // namespace bench
