#include <unistd.h>

#include <thread>

#include "support/child.hpp"
#include "support/harness.hpp"

namespace test {
namespace {

using testing::ElementsAre;

TEST(Process, LinkingStartsNothing) { EXPECT_EQ(count_entries("/proc/self/task"), 1); }

TEST(Process, SettingsThatAreNotUnderstoodListTheValidOnes) {
  const Environment valid = {{"GPUSHIM_BACKEND", "auto, gpu, cuda, hip, host"},
                             {"GPUSHIM_DEVICE", "a device number"},
                             {"GPUSHIM_THREADS", "1 to"},
                             {"GPUSHIM_LOG", "info"},
                             {"GPUSHIM_CHECK", "0, 1"}};
  for (const auto& setting : valid) {
    in_child({{setting.first, "3x"}}, [&] {
      EXPECT_FAILS(gpushim_load(), GPUSHIM_ERROR_INVALID_SETTING, setting.first + "=3x", setting.second);
      EXPECT_EQ(gpushim_gpu_available(), 0);
    });
  }
}

TEST(Process, TheLogSaysWhatHappensOnlyWhenAsked) {
  const auto load = [] { OK(gpushim_load()); };
  EXPECT_EQ(in_child({}, load), "");
  EXPECT_THAT(in_child({{"GPUSHIM_LOG", "1"}}, load), testing::HasSubstr("gpushim: using the "));
}

TEST(Process, ExitHandlersMayCallIt) {
  const std::string errors = in_child({}, [] {
    static gpushim_module module = nullptr;
    static gpushim_stream stream = nullptr;
    static void* block = nullptr;
    // Registered before the driver starts, so it runs after the driver's own.
    std::atexit([] {
      for (const gpushim_status status : {gpushim_stream_sync(stream), gpushim_free(block, stream),
                                          gpushim_stream_destroy(stream), gpushim_module_unload(module)}) {
        std::fputs(status == GPUSHIM_OK ? "ok " : gpushim_last_error(), stderr);
      }
    });
    OK(try_compile(common_kernels(), {}, &module));
    OK(gpushim_stream_create(0, 0, &stream));
    OK(gpushim_malloc(100, stream, &block));
  });
  EXPECT_EQ(errors, "ok ok ok ok ");
}

TEST(Process, TheFirstUseMayComeFromAnExitHandler) {
  in_child({}, [] { const Module skips_without_a_compiler(common_kernels()); });
  const std::string errors = in_child({}, [] {
    std::atexit([] {
      const Array<double> x(1, 2.0);
      gpushim_check(launch(Module(common_kernels())["axpy"], {}, 1, 3.0, x, x));
      std::fprintf(stderr, "%g", x.read()[0]);
    });
  });
  EXPECT_EQ(errors, "8");
}

TEST(Process, AForkedChildHasTheHostAndNoInheritedGpu) {
  in_child({}, [] {
    const Array<int> parents(1, 5);
    const bool gpu = on_gpu();
    in_child({}, [&] {
      void* block = nullptr;
      int value = 0;
      if (gpu) {
        EXPECT_FAILS(gpushim_malloc(4, nullptr, &block), GPUSHIM_ERROR_FORKED, "forked", "GPUSHIM_DEVICE_HOST");
        EXPECT_FAILS(gpushim_copy(&value, parents.get(), 4, nullptr), GPUSHIM_ERROR_FORKED);
        EXPECT_FAILS(gpushim_device_sync(), GPUSHIM_ERROR_FORKED);
      }
      OK(gpushim_device_set(GPUSHIM_DEVICE_HOST));
      EXPECT_THAT(Array<int>(1, 6).read(), ElementsAre(6));
    });
    EXPECT_THAT(parents.read(), ElementsAre(5));
  });
}

TEST(Process, AForkMayComeWhileOtherThreadsAllocate) {
  in_child({{"GPUSHIM_BACKEND", "host"}}, [] {
    const Stream stream;
    const auto churn = [&] {
      void* block = nullptr;
      OK(gpushim_malloc(1000, stream, &block));
      OK(gpushim_free(block, stream));
    };
    churn();
    const std::jthread other([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) churn();
    });
    for (int i = 0; i < 20; ++i) {
      in_child({}, [&] {
        alarm(30);
        churn();
        OK(gpushim_stream_destroy(stream));
      });
    }
  });
}

TEST(Process, AfterAFaultEveryErrorSaysThatTheContextIsRuined) {
  in_child({}, [] {
    if (!on_gpu()) skip("only a GPU has a context to ruin");
    const Module module(common_kernels());
    gpushim_kernel poke = module["poke"];
    const Array<char> block(1);
    const std::string ruined = "an earlier kernel ruined the context";
    OK(launch(poke, {}, nullptr, 64L));
    EXPECT_FAILS(gpushim_device_sync(), GPUSHIM_ERROR_KERNEL_FAULT, ruined, "700", "GPUSHIM_CHECK=1");
    char value = 0;
    EXPECT_FAILS(gpushim_copy(&value, block.get(), 1, nullptr), GPUSHIM_ERROR_KERNEL_FAULT, ruined);
    EXPECT_FAILS(launch(poke, {}, block, 0L), GPUSHIM_ERROR_KERNEL_FAULT, ruined);
    EXPECT_FAILS(launch(poke, {}), GPUSHIM_ERROR_ARGUMENT_MISMATCH, ruined);
  });
}

TEST(Process, ThePoolGivesBackIdleMemoryBeforeItRunsOut) {
  in_child({}, [] {
    if (!on_gpu()) skip("the host's memory is not all ours to fill");
    std::size_t free = 0;
    OK(gpushim_device_memory(GPUSHIM_DEVICE_CURRENT, &free, nullptr));
    OK(gpushim_pool_set_limit(GPUSHIM_DEVICE_CURRENT, free));
    const Module module(common_kernels());
    const Stream busy(GPUSHIM_STREAM_NON_BLOCKING);
    const Stream other(GPUSHIM_STREAM_NON_BLOCKING);
    void* block = nullptr;
    OK(gpushim_malloc(free / 10 * 6, busy, &block));
    for (int i = 0; i < 3; ++i) OK(launch(module["fill_late"], {1, 1, 0, busy}, block, 1U, 1U, 3'000'000U));
    OK(gpushim_free(block, busy));
    OK(gpushim_malloc(free / 10 * 8, other, &block));
    EXPECT_LT(pool_info().idle, std::size_t{4} << 20U);
  });
}

}  // namespace
}  // namespace test
