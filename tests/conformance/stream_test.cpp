#include "support/harness.hpp"

namespace test {
namespace {

using testing::Each;

constexpr unsigned kCount = 1000;
constexpr unsigned kLong = 2'000'000;  // rounds of fill_late

using Streams = DeviceTest;
ON_EVERY_DEVICE(Streams);

TEST_P(Streams, HaveNamesPrioritiesAndADevice) {
  gpushim_stream stream = nullptr;
  OK(gpushim_stream_create(0, -1000, &stream));
  OK(gpushim_stream_set_name(stream, "halo"));
  const char* name = nullptr;
  int priority = 1;
  int device = 9;
  int expected = 0;
  OK(gpushim_stream_name(stream, &name));
  OK(gpushim_stream_priority(stream, &priority));
  OK(gpushim_stream_device(stream, &device));
  OK(gpushim_device_get(&expected));
  EXPECT_STREQ(name, "halo");
  EXPECT_EQ(priority < 0, on_gpu());
  EXPECT_EQ(device, expected);
  OK(gpushim_stream_destroy(stream));
  EXPECT_FAILS(gpushim_stream_destroy(stream), GPUSHIM_ERROR_INVALID_HANDLE, "released");
  EXPECT_FAILS(gpushim_stream_create(6, 0, &stream), GPUSHIM_ERROR_INVALID_VALUE, "flags");
}

TEST_P(Streams, AreOrderedAgainstTheDefaultOne) {
  const Module module(common_kernels());
  const Stream stream;
  const Array<unsigned> x(kCount);
  OK(launch(module["fill_late"], {1, 1, 0, stream}, x, kCount, 1U, kLong));
  EXPECT_THAT(x.read(), Each(1U));
  OK(launch(module["fill_late"], {}, x, kCount, 2U, kLong));
  EXPECT_THAT(x.read(stream), Each(2U));
}

TEST_P(Streams, CopiesThatTheCpuTakesPartInKeepThatOrder) {
  const Module module(common_kernels());
  const Stream stream;
  const Array<unsigned> x(1 << 20);
  OK(launch(module["fill_late"], {1, 1, 0, stream}, x, kCount, 1U, kLong));
  EXPECT_EQ(x.read()[0], 1U);
  OK(launch(module["fill_late"], {}, x, kCount, 2U, kLong));
  EXPECT_EQ(x.read(stream)[0], 2U);
}

TEST_P(Streams, EventsOrderAndTimeThem) {
  const Module module(common_kernels());
  const Stream first(GPUSHIM_STREAM_NON_BLOCKING);
  const Stream second(GPUSHIM_STREAM_NON_BLOCKING);
  const Array<unsigned> x(kCount);
  gpushim_event start = nullptr;
  gpushim_event end = nullptr;
  OK(gpushim_event_create(0, &start));
  OK(gpushim_event_create(0, &end));
  int done = 0;
  double milliseconds = 0;
  OK(gpushim_event_query(end, &done));
  EXPECT_EQ(done, 1);
  EXPECT_FAILS(gpushim_event_elapsed(start, end, &milliseconds), GPUSHIM_ERROR_INVALID_STATE, "never recorded");

  OK(gpushim_event_record(start, first));
  OK(launch(module["fill_late"], {1, 1, 0, first}, x, kCount, 3U, kLong));
  OK(gpushim_event_record(end, first));
  OK(gpushim_stream_wait(second, end));
  EXPECT_THAT(x.read(second), Each(3U));
  OK(gpushim_event_elapsed(start, end, &milliseconds));
  EXPECT_GT(milliseconds, 0);
  OK(gpushim_event_destroy(start));

  OK(gpushim_event_create(GPUSHIM_EVENT_NO_TIMING, &start));
  OK(gpushim_event_record(start, first));
  EXPECT_FAILS(gpushim_event_elapsed(start, end, &milliseconds), GPUSHIM_ERROR_INVALID_VALUE, "NO_TIMING");
  OK(gpushim_event_destroy(start));
  OK(gpushim_event_destroy(end));
}

TEST_P(Streams, CanBePolled) {
  const Module module(common_kernels());
  const Stream stream(GPUSHIM_STREAM_NON_BLOCKING);
  const Array<unsigned> x(kCount);
  OK(launch(module["fill_late"], {1, 1, 0, stream}, x, kCount, 4U, kLong));
  for (int done = 0; done == 0;) OK(gpushim_stream_query(stream, &done));
  EXPECT_THAT(x.read(), Each(4U));
}

TEST_P(Streams, ANativeOneCanBeWrappedAndOutlivesItsWrapper) {
  const Module module(common_kernels());
  const Stream owner(GPUSHIM_STREAM_NON_BLOCKING);
  const Array<unsigned> x(kCount);
  void* native = nullptr;
  gpushim_stream wrapper = nullptr;
  OK(gpushim_stream_native(owner, &native));
  OK(gpushim_stream_wrap(native, &wrapper));
  OK(launch(module["fill_late"], {1, 1, 0, wrapper}, x, kCount, 5U, kLong));
  OK(gpushim_stream_destroy(wrapper));
  EXPECT_THAT(x.read(owner), Each(5U));
  if (!on_gpu()) return;
  EXPECT_FAILS(gpushim_stream_sync(static_cast<gpushim_stream>(native)), GPUSHIM_ERROR_INVALID_HANDLE);
}

TEST_P(Streams, AnUnloadWaitsForItsKernels) {
  const Stream stream(GPUSHIM_STREAM_NON_BLOCKING);
  const Array<unsigned> x(kCount);
  OK(launch(Module(common_kernels())["fill_late"], {1, 1, 0, stream}, x, kCount, 6U, kLong));
  EXPECT_THAT(x.read(), Each(6U));
}

}  // namespace
}  // namespace test
