#include <thread>

#include "support/harness.hpp"

namespace test {
namespace {

using Devices = DeviceTest;
ON_EVERY_DEVICE(Devices);

TEST_P(Devices, HaveANameAndASummary) {
  const char* name = nullptr;
  const char* summary = nullptr;
  OK(gpushim_device_name(GetParam(), &name));
  OK(gpushim_device_summary(GPUSHIM_DEVICE_CURRENT, &summary));
  EXPECT_STRNE(name, "");
  EXPECT_THAT(summary, testing::AllOf(testing::HasSubstr(name), testing::HasSubstr("shared memory")));
}

TEST_P(Devices, AnswerEveryAttribute) {
  for (int which = 0; which <= GPUSHIM_DEVICE_WAVEFRONT_SIZE; ++which) EXPECT_GE(attribute(which), 0) << which;
  EXPECT_EQ(on_gpu(), GetParam() != GPUSHIM_DEVICE_HOST);
  EXPECT_EQ(attribute(GPUSHIM_DEVICE_WARP_SIZE), 32);
  EXPECT_THAT(attribute(GPUSHIM_DEVICE_WAVEFRONT_SIZE), testing::AnyOf(32, 64));
  EXPECT_EQ(attribute(GPUSHIM_DEVICE_MAX_THREADS_PER_BLOCK), 1024);
  EXPECT_GE(attribute(GPUSHIM_DEVICE_MAX_SHARED_BYTES), 48 * 1024);
  std::int64_t value = 0;
  EXPECT_FAILS(gpushim_device_get_attribute(GetParam(), 999, &value), GPUSHIM_ERROR_INVALID_VALUE, "999");
}

TEST_P(Devices, TellTheirMemory) {
  std::size_t free = 0;
  std::size_t total = 0;
  OK(gpushim_device_memory(GetParam(), &free, &total));
  EXPECT_GT(free, 0U);
  EXPECT_LE(free, total);
  EXPECT_EQ(total, attribute(GPUSHIM_DEVICE_MEMORY_BYTES));
}

TEST_P(Devices, AWrongNumberChangesNothing) {
  int count = 0;
  int before = 0;
  int after = 0;
  OK(gpushim_device_count(&count));
  OK(gpushim_device_get(&before));
  EXPECT_FAILS(gpushim_device_set(count), GPUSHIM_ERROR_NO_DEVICE, "gpushim_device_set", std::to_string(count));
  EXPECT_FAILS(gpushim_device_set(-7), GPUSHIM_ERROR_NO_DEVICE, "-7");
  OK(gpushim_device_get(&after));
  EXPECT_EQ(after, before);
}

TEST_P(Devices, OnlyGpusHaveANativeContext) {
  void* context = nullptr;
  OK(gpushim_device_native(GetParam(), &context));
  EXPECT_EQ(context != nullptr, on_gpu());
}

TEST(Errors, BelongToTheirThread) {
  EXPECT_FAILS(gpushim_device_count(nullptr), GPUSHIM_ERROR_INVALID_VALUE, "'count' is NULL");
  std::thread([] { EXPECT_STREQ(gpushim_last_error(), ""); }).join();
  EXPECT_STREQ(gpushim_status_name(GPUSHIM_ERROR_FORKED), "GPUSHIM_ERROR_FORKED");
  EXPECT_STREQ(gpushim_status_name(-1), "an unknown status");
}

TEST(Errors, ReachTheLogCallback) {
  std::vector<std::string> messages;
  const auto keep = [](gpushim_log_level /*level*/, const char* message, void* user) {
    static_cast<std::vector<std::string>*>(user)->emplace_back(message);
  };
  OK(gpushim_log_set(GPUSHIM_LOG_ERROR, keep, &messages));
  gpushim_event_sync(nullptr);
  OK(gpushim_log_set(GPUSHIM_LOG_WARNING, nullptr, nullptr));
  EXPECT_THAT(messages, testing::ElementsAre("gpushim_event_sync: the event is NULL"));
}

TEST(Errors, TheCheckHelperStopsWithTheMessage) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  gpushim_check(GPUSHIM_OK);
  EXPECT_EXIT(gpushim_check(gpushim_device_set(99)), testing::ExitedWithCode(1), "there is no device 99");
}

TEST(Backends, ASecondOneIsRefused) {
  gpushim_backend backend = 0;
  OK(gpushim_backend_get(&backend));
  OK(gpushim_backend_status(backend, nullptr));
  OK(gpushim_backend_select(backend));
  const gpushim_backend other = backend == GPUSHIM_BACKEND_HOST ? GPUSHIM_BACKEND_GPU : GPUSHIM_BACKEND_HOST;
  EXPECT_FAILS(gpushim_backend_select(other), GPUSHIM_ERROR_INVALID_STATE, "in use already");
}

}  // namespace
}  // namespace test
