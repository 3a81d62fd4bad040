#include <array>
#include <deque>
#include <random>
#include <thread>

#include "support/harness.hpp"

namespace test {
namespace {

using testing::Each;
using testing::ElementsAre;

using Batches = DeviceTest;
ON_EVERY_DEVICE(Batches);

constexpr unsigned kCount = 64;

// Time steps made from a few random patterns of calls, with new scalars, arrays and grids now and then. It gives all
// that the program saw, which must not depend on batching.
class Program {
 public:
  Program(const Module& module, unsigned seed, bool batched) : mix_(module["mix"]), random_(seed), batched_(batched) {
    for (unsigned i = 0; i < 4; ++i) arrays_.emplace_back(kCount, i);
    OK(gpushim_event_create(GPUSHIM_EVENT_NO_TIMING, &event_));
    own_ = seed % 2 == 0 ? nullptr : static_cast<gpushim_stream>(created_);
    ordered_ = seed % 2 == 0 ? static_cast<gpushim_stream>(created_) : nullptr;
  }
  ~Program() { gpushim_event_destroy(event_); }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  std::vector<unsigned> run() {
    const std::array patterns = {random_(), random_(), random_()};
    for (int step = 0; step < 24; ++step) {
      std::mt19937 pattern(patterns.at(random_() % patterns.size()));
      const bool both = pattern() % 4 == 0;
      begin(own_);
      if (both) begin(ordered_);
      for (auto calls = pattern() % 60; calls > 0; --calls)
        call(pattern() % 100, random_() % 3 == 0 ? random_ : pattern_values_);
      pattern_values_.seed(static_cast<unsigned>(step % 2));
      end(own_);
      if (both) end(ordered_);
    }
    for (const auto& array : arrays_) see(array.get(), nullptr);
    return seen_;
  }

 private:
  void begin(gpushim_stream stream) const {
    if (batched_) OK(gpushim_batch_begin(stream));
  }
  void end(gpushim_stream stream) const {
    if (batched_) OK(gpushim_batch_end(stream));
  }

  void see(const unsigned* array, gpushim_stream stream) {
    for (const unsigned value : download<unsigned>(array, kCount, stream)) seen_.push_back(value);
  }

  void call(std::size_t what, std::mt19937& values) {
    const std::size_t first = values() % 4;
    unsigned* const to = arrays_[first].get();
    const unsigned* const from = arrays_[(first + 1 + values() % 3) % 4].get();
    const auto value = static_cast<unsigned>(values());
    const auto mix = [&](void* target, const void* source, gpushim_stream stream) {
      OK(launch(mix_, {2 + value % 2, 32, 0, stream}, target, source, kCount, value));
    };
    if (what < 70) return mix(to, from, own_);
    if (what < 76) return OK(gpushim_fill(to + value % 8, &value, 4, 9, own_));
    if (what < 82) return OK(gpushim_copy(to + 1, from, 4 * std::size_t{value % 20}, own_));
    if (what < 90) {
      gpushim_stream freed_on = what % 2 == 0 ? nullptr : own_;
      void* temporary = nullptr;
      OK(gpushim_malloc(std::size_t{kCount} * 4 << what % 3 * 7, freed_on, &temporary));
      OK(gpushim_copy_async(temporary, from, std::size_t{kCount} * 4, own_));
      mix(to, temporary, own_);
      return OK(gpushim_free(temporary, freed_on));
    }
    switch (what) {
      case 90: return see(to, own_);
      case 91: return see(to, ordered_);
      case 92: return mix(to, from, ordered_);
      case 93: return OK(gpushim_copy(to, &value, 4, own_));
      case 94: return OK(gpushim_pool_trim(GPUSHIM_DEVICE_CURRENT, 0));
      case 95: return OK(gpushim_batch_flush(own_));
      case 96:
        OK(gpushim_event_record(event_, own_));
        OK(gpushim_stream_wait(unordered_, event_));
        return see(to, unordered_);
      case 97: OK(gpushim_device_sync()); return see(to, unordered_);
      default:
        begin(own_);
        mix(to, from, own_);
        return end(own_);
    }
  }

  gpushim_kernel mix_;
  std::mt19937 random_;
  std::mt19937 pattern_values_{0};  // NOLINT(bugprone-random-generator-seed)
  bool batched_;
  std::deque<Array<unsigned>> arrays_;
  Stream created_;
  Stream unordered_{GPUSHIM_STREAM_NON_BLOCKING};
  gpushim_stream own_;
  gpushim_stream ordered_;
  gpushim_event event_ = nullptr;
  std::vector<unsigned> seen_;
};

TEST_P(Batches, ChangeNoResultOfRandomCalls) {
  const Module module(common_kernels());
  for (unsigned seed = 0; seed < 30; ++seed) {
    const std::vector<unsigned> expected = Program(module, seed, false).run();
    ASSERT_TRUE(Program(module, seed, true).run() == expected) << "seed " << seed;
  }
}

void add_ones(gpushim_kernel axpy, gpushim_stream stream, const Array<double>& one, double* sum, int launches) {
  for (int i = 0; i < launches; ++i) OK(launch(axpy, {1, 1, 0, stream}, 1, 1.0, one, sum));
}

TEST_P(Batches, MayBeLongAndAskForMuchSharedMemory) {
  const Module module(common_kernels());
  const Array<double> one(1, 1.0);
  const Array<double> sum(1);
  const auto most = static_cast<std::size_t>(attribute(GPUSHIM_DEVICE_MAX_SHARED_BYTES));
  for (std::size_t step = 0; step < 4; ++step) {
    OK(gpushim_batch_begin(nullptr));
    add_ones(module["axpy"], nullptr, one, sum.get(), 2500);
    OK(launch(module["axpy"], {1, 1, step == 2 ? most : step}, 1, 1.0, one, sum));
    OK(gpushim_batch_end(nullptr));
  }
  EXPECT_THAT(sum.read(), ElementsAre(4 * 2501));
}

TEST_P(Batches, MistakesAreReportedAtTheirOwnCall) {
  const Module module(common_kernels());
  const Array<double> x(1, 1.0);
  EXPECT_FAILS(gpushim_batch_end(nullptr), GPUSHIM_ERROR_INVALID_STATE, "no batch is open");
  OK(gpushim_batch_begin(nullptr));
  OK(launch(module["axpy"], {}, 1, 1.0, x, x));
  EXPECT_FAILS(launch(module["axpy"], {}, 1, 1.0F, x, x), GPUSHIM_ERROR_ARGUMENT_MISMATCH);
  EXPECT_FAILS(launch(module["axpy"], {1, 5000}, 1, 1.0, x, x), GPUSHIM_ERROR_INVALID_LAUNCH);
  EXPECT_FAILS(gpushim_fill(x.get(), "", 1, 9, nullptr), GPUSHIM_ERROR_OUT_OF_RANGE);
  OK(gpushim_batch_end(nullptr));
  EXPECT_THAT(x.read(), ElementsAre(2));
}

TEST_P(Batches, SurviveTheirModulesAndTheirStream) {
  const Array<double> one(1, 1.0);
  const Array<double> sum(1);
  {
    const Stream stream;
    OK(gpushim_batch_begin(stream));
    for (int round = 0; round < 3; ++round) {
      const Module module(common_kernels());
      for (int step = 0; step < 3; ++step) {
        OK(gpushim_batch_flush(stream));
        add_ones(module["axpy"], stream, one, sum.get(), 10);
      }
    }
    OK(gpushim_fill(one.get(), "", 1, 8, stream));
  }
  EXPECT_THAT(sum.read(), ElementsAre(90));
  EXPECT_THAT(one.read(), ElementsAre(0));
}

TEST_P(Batches, TakeInOtherThreadsWork) {
  const Module module(common_kernels());
  gpushim_kernel axpy = module["axpy"];
  const Array<double> one(1, 1.0);
  const Array<double> sums(4);
  const Stream shared;
  std::deque<std::jthread> threads;
  for (int id = 0; id < 4; ++id) {
    threads.emplace_back([&, id] {
      OK(gpushim_device_set(GetParam()));
      gpushim_stream stream = id == 0 ? nullptr : static_cast<gpushim_stream>(shared);
      for (int step = 0; step < 50; ++step) {
        if (id != 3) OK(gpushim_batch_begin(stream));
        add_ones(axpy, stream, one, sums.get() + id, 10);
        if (step % 10 == id) {
          EXPECT_THAT(download<double>(sums.get() + id, 1), ElementsAre(10 * step + 10));
        }
        if (id != 3) OK(gpushim_batch_end(stream));
      }
    });
  }
  threads.clear();
  EXPECT_THAT(sums.read(), Each(500));
}

using Tuning = DeviceTest;
ON_EVERY_DEVICE(Tuning);

TEST_P(Tuning, TimesEachShapeAndLeavesAllDataAsItWas) {
  const Module module(R"(
    __device__ int launches = 5;
    struct Wrapped { int* values; };
    __global__ void k(int* direct, Wrapped wrapped, int** table) {
      if (blockIdx.x + threadIdx.x == 0) { ++launches; ++*direct; ++*wrapped.values; ++*table[0]; }
    })");
  const Array<int> direct(2, 1);
  const Array<int> wrapped(1, 2);
  const Array<int> indirect(1, 3);
  const Array<int*> table(1, indirect.get());
  gpushim_kernel_args args;
  gpushim_args_init(&args);
  add(&args, direct.get() + 1);
  add(&args, std::array{wrapped.get()});
  add(&args, table);
  const std::array<gpushim_shape, 3> shapes = {{{Dim(1000), Dim(64), 0}, {Dim(), Dim(4096), 0}, {Dim(), Dim(32), 0}}};
  std::array<double, 3> times{};
  std::size_t fastest = 9;
  OK(gpushim_kernel_tune(module["k"], shapes.data(), 3, nullptr, &args, &fastest, times.data()));
  EXPECT_THAT(times, ElementsAre(testing::Gt(0), -1, testing::Gt(0)));
  EXPECT_EQ(fastest, times[0] <= times[2] ? 0U : 2U);
  void* launches = nullptr;
  OK(gpushim_module_get_global(module.get(), "launches", &launches, nullptr));
  EXPECT_THAT((std::array{direct.read()[1], wrapped.read()[0], indirect.read()[0], download<int>(launches, 1)[0]}),
              ElementsAre(1, 2, 3, 5));
  EXPECT_FAILS(gpushim_kernel_tune(module["k"], &shapes[1], 1, nullptr, &args, &fastest, nullptr),
               GPUSHIM_ERROR_INVALID_LAUNCH, "4096");

  int local = 0;
  gpushim_args_init(&args);
  add(&args, &local);
  add(&args, std::array{wrapped.get()});
  add(&args, table);
  EXPECT_FAILS(gpushim_kernel_tune(module["k"], shapes.data(), 1, nullptr, &args, &fastest, nullptr),
               GPUSHIM_ERROR_INVALID_POINTER, "argument 1");
}

}  // namespace
}  // namespace test
