// What batches ask of the driver.
#include "driver/fakes.hpp"

namespace test {
namespace {

long calls(const char* function) { return FAKE(fake_calls)(function); }

class Steps {
 public:
  void run(gpushim_stream stream, unsigned launches, unsigned last_salt = 0) {
    OK(gpushim_batch_begin(stream));
    for (unsigned i = 1; i <= launches; ++i) mix(stream, i == launches ? last_salt : 0);
    OK(gpushim_batch_end(stream));
  }

  void mix(gpushim_stream stream, unsigned salt = 0, const void* from = nullptr) {
    OK(launch(module_["mix"], {1, 1, 0, stream}, x_, from != nullptr ? from : zero_.get(), 1U, salt));
    expected_ = expected_ * 2654435761U + salt + 1;
  }

  void check() const { EXPECT_EQ(x_.read()[0], expected_); }

 private:
  Module module_{loaded_ptx()};
  Array<unsigned> x_{1};
  Array<unsigned> zero_{1};
  unsigned expected_ = 0;
};

TEST(Graphs, AreBuiltForWhatRepeatsAndPatchedWhereItChanged) {
  with_fake("current", {}, [] {
    Steps steps;
    for (unsigned step = 0; step < 5; ++step) {
      steps.run(nullptr, 10);
      steps.run(nullptr, 20, step);
      steps.run(nullptr, 2);
      steps.run(nullptr, 21 + step);
    }
    steps.check();
    EXPECT_EQ(calls("cuGraphInstantiateWithFlags"), 2);
    EXPECT_EQ(calls("cuGraphLaunch"), 8);
    EXPECT_EQ(calls("cuGraphExecKernelNodeSetParams"), 3);
  });
}

TEST(Graphs, AreBoundedInNumberAndGoWithTheirModule) {
  with_fake("current", {}, [] {
    {
      Steps steps;
      for (unsigned step = 0; step < 200; ++step) steps.run(nullptr, 4 + step / 2);
      EXPECT_LT(FAKE(fake_live_objects)(), 2 * 64 + 5);
      steps.check();
    }
    OK(gpushim_pool_trim(0, 0));
    EXPECT_EQ(FAKE(fake_live_objects)(), 0);
  });
}

TEST(Graphs, AreNotDefeatedByTemporariesOrFills) {
  for (const bool created : {false, true}) {
    with_fake("current", {}, [&] {
      Steps steps;
      const Stream own;
      gpushim_stream stream = created ? static_cast<gpushim_stream>(own) : nullptr;
      for (int step = 0; step < 12; ++step) {
        OK(gpushim_batch_begin(stream));
        for (int i = 0; i < 5; ++i) {
          void* temporary = nullptr;
          OK(gpushim_malloc(3 << 20, stream, &temporary));
          OK(gpushim_fill(temporary, "", 1, 4, stream));
          steps.mix(stream, 0, temporary);
          OK(gpushim_free(temporary, stream));
        }
        OK(gpushim_batch_end(stream));
      }
      steps.check();
      EXPECT_EQ(calls("cuGraphLaunch"), 11);
      EXPECT_LE(pool_info().idle, std::size_t{30} << 20U);
    });
  }
}

TEST(Graphs, AStreamThatOthersHaveRecordsOnlyWhenAllowed) {
  with_fake("current", {}, [] {
    Steps steps;
    const Stream stream;
    void* native = nullptr;
    OK(gpushim_batch_begin(stream));
    steps.mix(stream);
    EXPECT_EQ(calls("cuLaunchKernel"), 0);
    OK(gpushim_stream_native(stream, &native));
    steps.mix(stream);
    EXPECT_EQ(calls("cuLaunchKernel"), 2);
    OK(gpushim_batch_allow_shared(stream, 1));
    steps.mix(stream);
    EXPECT_EQ(calls("cuLaunchKernel"), 2);
    OK(gpushim_batch_flush(stream));
    EXPECT_EQ(calls("cuLaunchKernel"), 3);
    OK(gpushim_batch_end(stream));
    steps.check();
  });
}

TEST(Graphs, WorkThatWasDroppedInPassingIsReportedAtTheEnd) {
  with_fake("current", {}, [] {
    Steps steps;
    OK(gpushim_batch_begin(nullptr));
    steps.mix(nullptr);
    FAKE(fake_fail)("cuLaunchKernel", 0, 2, false);
    OK(gpushim_module_unload(loaded_ptx()));
    EXPECT_FAILS(gpushim_batch_end(nullptr), GPUSHIM_ERROR_OUT_OF_MEMORY, "kernel mix");
    steps.run(nullptr, 1);
  });
}

TEST(Graphs, ThatFailCostOnlyTime) {
  for (const char* function : {"cuGraphCreate", "cuGraphAddKernelNode", "cuGraphInstantiateWithFlags",
                               "cuGraphExecKernelNodeSetParams", "cuGraphLaunch"}) {
    with_fake("current", {}, [&] {
      Steps steps;
      FAKE(fake_fail)(function, 0, 2, false);
      for (unsigned step = 0; step < 6; ++step) steps.run(nullptr, 8, step);
      EXPECT_TRUE(FAKE(fake_stop_failing)());
      steps.check();
    });
  }
}

}  // namespace
}  // namespace test
