// What particular failures of the driver mean. tests/faults fails every call in turn.
#include "driver/fakes.hpp"

namespace test {
namespace {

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

TEST(Failures, AThreadThatCannotGetItsContextBackIsTold) {
  const std::string errors = with_fake("current", {{"FAKE_CUDA_DEVICES", "2"}}, [] {
    const Stream on_first;
    OK(gpushim_device_set(1));
    FAKE(fake_fail)("cuCtxSetCurrent", 1, 999, false);
    OK(gpushim_stream_sync(on_first));
  });
  EXPECT_THAT(errors, testing::HasSubstr("could not be made current again"));
}

TEST(Leaks, WhatTheDriverWillNotReleaseNowIsReleasedAfterTheNextWait) {
  with_fake("current", {}, [] {
    constexpr int kWhileCapturing = 900;
    gpushim_module module = loaded_ptx();
    gpushim_stream stream = nullptr;
    void* pinned = nullptr;
    OK(gpushim_stream_create(0, 0, &stream));
    OK(gpushim_pinned_malloc(8, &pinned));
    FAKE(fake_fail)("", 0, kWhileCapturing, true);
    OK(gpushim_pinned_free(pinned));
    OK(gpushim_stream_destroy(stream));
    OK(gpushim_module_unload(module));
    FAKE(fake_stop_failing)();
    EXPECT_EQ(FAKE(fake_live_objects)(), 3);
    OK(gpushim_device_sync());
    EXPECT_EQ(FAKE(fake_live_objects)(), 0);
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
