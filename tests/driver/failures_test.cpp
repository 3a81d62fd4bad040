// Fails each driver call of a tour of the API in turn.
#include <array>

#include "driver/fakes.hpp"

namespace test {
namespace {

// Each step that fails must say so, with the driver's code, and must work when it is tried again.
class Tour {
 public:
  void step(const std::function<gpushim_status()>& call) {
    if (call() == GPUSHIM_OK) return;
    ++failures_;
    EXPECT_THAT(gpushim_last_error(), testing::ContainsRegex("^gpushim_.* \\(cu.* gave CUDA_ERROR_UNKNOWN, 999\\)"));
    OK(call());
  }

  int failures() const { return failures_; }

 private:
  int failures_ = 0;
};

#define STEP(call) tour.step([&] { return call; })

void tour_devices_and_streams(Tour& tour) {
  const char* words = nullptr;
  std::size_t bytes = 0;
  gpushim_stream stream = nullptr;
  gpushim_event event = nullptr;
  int number = 0;
  double milliseconds = 0;
  STEP(gpushim_device_set(0));
  STEP(gpushim_device_summary(0, &words));
  STEP(gpushim_device_memory(0, &bytes, &bytes));
  STEP(gpushim_stream_create(0, 0, &stream));
  STEP(gpushim_stream_priority(stream, &number));
  STEP(gpushim_event_create(0, &event));
  STEP(gpushim_event_record(event, stream));
  STEP(gpushim_stream_wait(nullptr, event));
  STEP(gpushim_event_query(event, &number));
  STEP(gpushim_event_elapsed(event, event, &milliseconds));
  STEP(gpushim_stream_query(stream, &number));
  OK(gpushim_event_destroy(event));
  OK(gpushim_stream_destroy(stream));
}

void tour_kernels_and_memory(Tour& tour) {
  gpushim_module module = nullptr;
  gpushim_kernel kernel = nullptr;
  gpushim_buffer buffer = nullptr;
  void* address = nullptr;
  std::uint32_t threads = 0;
  std::array<unsigned, 4> values = {1, 2, 3, 4};
  const std::ptrdiff_t stride = 8;
  const std::size_t two = 2;
  STEP(load_ptx(&module));
  STEP(gpushim_module_get_kernel(module, "mix", &kernel));
  STEP(gpushim_module_get_global(module, "variable", &address, nullptr));
  STEP(gpushim_kernel_suggest_block(kernel, 0, &threads));
  OK(gpushim_buffer_create(&buffer));
  STEP(gpushim_buffer_map(buffer, values.data(), 16, nullptr));
  STEP(gpushim_buffer_ensure(buffer, 3 << 20, GPUSHIM_ENSURE_ZERO_TAIL, nullptr));
  STEP(gpushim_buffer_fill(buffer, 16, values.data(), 16, 1, nullptr));
  STEP(launch(kernel, {1, 1, 64 << 10}, buffer, buffer, 1U, 0U));
  OK(gpushim_buffer_address(buffer, &address));
  STEP(gpushim_copy_strided(values.data(), nullptr, address, &stride, 4, 1, &two, nullptr));
  STEP(gpushim_buffer_download(buffer, 20, &values[2], 8, nullptr));
  EXPECT_THAT(values, testing::ElementsAre(2654435761U + 2, 3, 2, 3));
  OK(gpushim_buffer_destroy(buffer, nullptr));
  STEP(gpushim_pool_trim(0, 0));
  OK(gpushim_module_unload(module));
  STEP(gpushim_pinned_malloc(8, &address));
  STEP(gpushim_managed_malloc(8, GPUSHIM_ATTACH_GLOBAL, &address));
  STEP(gpushim_managed_attach(address, GPUSHIM_ATTACH_HOST, nullptr));
  STEP(gpushim_managed_prefetch(address, 8, 0, nullptr));
  STEP(gpushim_pinned_register(values.data(), 16));
  EXPECT_EQ(pool_info().in_use, 0U);
}

TEST(Failures, AnyDriverCallMayFailAndTheNextCallWorks) {
  int reported = 0;
  for (long call = 0; !HasFailure(); ++call) {
    const std::string outcome = with_fake("current", {}, [&] {
      Tour tour;
      FAKE(fake_fail)("", call, 999, false);
      tour_devices_and_streams(tour);
      tour_kernels_and_memory(tour);
      std::fputs(!FAKE(fake_stop_failing)() ? "end" : tour.failures() == 1 ? "reported" : "", stderr);
    });
    if (outcome == "end") break;
    if (outcome == "reported") ++reported;
  }
  EXPECT_GT(reported, 100);
}

TEST(Failures, AGpuInExclusiveModeNamesTheCure) {
  with_fake("current", {}, [] {
    FAKE(fake_fail)("cuDevicePrimaryCtxRetain", 0, 46, true);
    EXPECT_FAILS(gpushim_device_sync(), GPUSHIM_ERROR_DRIVER_UNUSABLE, "exclusive", "GPUSHIM_BACKEND=host");
  });
}

TEST(Failures, ReleasingSucceedsOnceTheDriverHasShutDown) {
  with_fake("current", {}, [] {
    gpushim_module module = loaded_ptx();
    gpushim_stream stream = nullptr;
    void* block = nullptr;
    void* pinned = nullptr;
    OK(gpushim_stream_create(0, 0, &stream));
    OK(gpushim_malloc(8, stream, &block));
    OK(gpushim_pinned_malloc(8, &pinned));
    FAKE(fake_fail)("", 0, 4, true);
    OK(gpushim_free(block, stream));
    OK(gpushim_pinned_free(pinned));
    OK(gpushim_stream_sync(stream));
    OK(gpushim_stream_destroy(stream));
    OK(gpushim_module_unload(module));
    EXPECT_FAILS(load_ptx(&module), GPUSHIM_ERROR_DRIVER_UNUSABLE, "exiting");
  });
}

TEST(Leaks, WhatIsReleasedGoesBackToTheDriver) {
  with_fake("current", {}, [] {
    {
      const Module module(loaded_ptx());
      const Stream stream;
      void* block = nullptr;
      OK(gpushim_malloc(5 << 20, stream, &block));
      OK(launch(module["nothing"], {1, 1, 0, stream}));
      OK(launch(module["nothing"], {1, 1, 0, stream}));
      OK(gpushim_free(block, stream));
      const Array<char> other(3 << 10);
    }
    OK(gpushim_pool_trim(0, 0));
    EXPECT_EQ(FAKE(fake_live_objects)(), 0);
  });
}

}  // namespace
}  // namespace test
