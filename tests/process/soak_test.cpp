// A long run keeps its memory, threads and descriptors flat. GPUSHIM_TEST_LAUNCHES sets its length, with a tenth as
// many allocations, and GPUSHIM_TEST_BUNDLE may name a bundle of support/kernels.cuh for a node with no compiler.
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <random>
#include <thread>

#include "support/child.hpp"
#include "support/harness.hpp"

namespace test {
namespace {

constexpr int kLaunchesInAStep = 100;
constexpr int kParts = 10;

gpushim_module load_kernels() {
  gpushim_module module = nullptr;
  const char* bundle = std::getenv("GPUSHIM_TEST_BUNDLE");
  OK(bundle != nullptr ? gpushim_module_load_file(bundle, &module) : try_compile(common_kernels(), {}, &module));
  return module;
}

struct Usage {
  long resident_kib = 0;
  long pool_kib = static_cast<long>((pool_info().in_use + pool_info().idle) >> 10U);
  long threads = count_entries("/proc/self/task");
  long descriptors = count_entries("/proc/self/fd");

  Usage() {
    std::ifstream("/proc/self/statm") >> resident_kib >> resident_kib;
    resident_kib *= sysconf(_SC_PAGESIZE) / 1024;
  }
};

// A solver's time steps: plain and in batches, with temporaries, and now and then a stream, a module or a thread.
class Solver {
 public:
  ~Solver() {
    for (void* block : blocks_) gpushim_free(block, stream_);
  }

  void step(long number) {
    if (number == 0) random_.seed(1);  // every part has the same peak
    const bool batched = number % 2 == 1;
    if (batched) OK(gpushim_batch_begin(stream_));
    for (int i = 0; i < kLaunchesInAStep; ++i) {
      OK(launch(axpy_, {kValues / 256, 256, 0, stream_}, kValues, 1.0, ones_, sums_));
      if (i % 10 == 0) replace_a_block(number % 8 == 0 ? nullptr : static_cast<gpushim_stream>(stream_));
    }
    if (batched) OK(gpushim_batch_end(stream_));
    if (number % 50 == 0) OK(gpushim_stream_sync(stream_));
    if (number % 100 == 0) std::thread([device = device_] { until_failure([&] { visit(device); }); }).join();
  }

  std::vector<double> sums() const { return sums_.read(stream_); }

 private:
  static constexpr int kValues = 1024;

  void replace_a_block(gpushim_stream stream) {
    void*& block = blocks_.at(random_() % blocks_.size());
    OK(gpushim_free(block, stream));
    OK(gpushim_malloc(1 + random_() % (1U << (random_() % 21)), stream, &block));
  }

  static void visit(int device) {
    OK(gpushim_device_set(device));
    const Module module(load_kernels());
    const Stream stream;
    gpushim_event event = nullptr;
    OK(gpushim_event_create(0, &event));
    OK(launch(module["nothing"], {1, 1, 0, stream}));
    OK(gpushim_event_record(event, stream));
    OK(gpushim_event_destroy(event));
  }

  const int device_ = DeviceTest::GetParam();
  const Module module_{load_kernels()};
  gpushim_kernel axpy_ = module_["axpy"];
  const Stream stream_;
  const Array<double> ones_{kValues, 1.0};
  const Array<double> sums_{kValues, 0.0};
  std::array<void*, 64> blocks_{};
  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed)
};

class Soak : public DeviceTest {};

TEST_P(Soak, MemoryThreadsAndDescriptorsStayFlat) {
  const char* wanted = std::getenv("GPUSHIM_TEST_LAUNCHES");
  const long steps = (wanted != nullptr ? std::stol(wanted) : 200'000) / kLaunchesInAStep / kParts;
  Solver solver;
  std::vector<Usage> usage;
  std::puts("  launches  allocations  resident KiB  pool KiB  threads  descriptors");
  for (long part = 1; part <= kParts; ++part) {
    for (long step = 0; step < steps; ++step) solver.step(step);
    const long launches = part * steps * kLaunchesInAStep;
    EXPECT_THAT(solver.sums(), testing::Each(launches));
    const Usage& now = usage.emplace_back();
    std::printf("%10ld %12ld %13ld %9ld %8ld %12ld\n", launches, launches / 10, now.resident_kib, now.pool_kib,
                now.threads, now.descriptors);
  }
  // The first part makes what is kept. On the host, a compile in the background has a thread and a few files.
  const Usage& last = usage.back();
  const auto most_early = [&](long Usage::* measure) {
    return std::max({usage[0].*measure, usage[1].*measure, usage[2].*measure});
  };
  EXPECT_LE(last.threads, most_early(&Usage::threads) + (on_gpu() ? 0 : 1));
  EXPECT_LE(last.descriptors, most_early(&Usage::descriptors) + (on_gpu() ? 0 : 5));
  EXPECT_LE(last.pool_kib, most_early(&Usage::pool_kib) + 2048);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // they keep what was freed, and ended threads
  EXPECT_LE(last.resident_kib, most_early(&Usage::resident_kib) + 1024);
#endif
}

ON_EVERY_DEVICE(Soak);

}  // namespace
}  // namespace test
