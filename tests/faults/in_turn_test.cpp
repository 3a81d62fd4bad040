// Fails each allocation, and each call of the driver, in turn. Every run has a process of its own.
#include <dlfcn.h>
#include <sys/stat.h>

#include <cstdlib>
#include <sstream>

#include "fake/control.hpp"
#include "faults/allocator.hpp"
#include "faults/tour.hpp"
#include "support/child.hpp"

namespace test {
namespace {

// The driver under the back end, if that is the fake one.
const char* fake_path() { return std::getenv("TEST_FAKE_DRIVER"); }

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define FAKE(function) reinterpret_cast<decltype(&function)>(dlsym(dlopen(fake_path(), RTLD_NOW), #function))

class FailingAllocation final : public Tour {
 public:
  explicit FailingAllocation(long number) { allocator::fail_at(number); }
  static bool came() { return allocator::has_failed(); }

 private:
  gpushim_status with_faults(Call call) override {
    const allocator::Watch watch;
    return call();
  }

  // Where it was the C library that ran out, the status is that of the file or library that it was opening.
  void check_report(gpushim_status status, const std::string& message) override {
    EXPECT_NE(status, GPUSHIM_ERROR_INTERNAL) << message;
    EXPECT_THAT(message,
                testing::ContainsRegex("^gpushim_.*(out of (host )?memory|[Cc]annot (allocate|(open|create) shared))"));
  }
};

class FailingDriverCall final : public Tour {
 public:
  explicit FailingDriverCall(long number) : left_(number) {}
  bool came() const { return left_ < 0; }

 private:
  gpushim_status with_faults(Call call) override {
    if (came()) return call();
    const long before = FAKE(fake_calls)("");
    FAKE(fake_fail)("", left_, 999, false);
    const gpushim_status status = call();
    left_ = FAKE(fake_stop_failing)() ? -1 : left_ - (FAKE(fake_calls)("") - before);
    return status;
  }

  void check_report(gpushim_status status, const std::string& message) override {
    // HIP has no code for this failure: it says that the stream has no device.
    if (status == GPUSHIM_ERROR_DEVICE_MISMATCH && message.starts_with("gpushim_stream_wrap")) return;
    EXPECT_THAT(message, testing::ContainsRegex("^gpushim_.* \\((cu|hip).* gave .*, [0-9]+\\)"));
  }

  long left_;
};

struct Outcome {
  bool came = false;
  int failures = 0;
  long descriptors = 0;
  long driver_objects = 0;  // some, like the staging ring, are made at first use and kept
};

struct Case {
  Topic topic;
  const char* setting;  // a variable that is 1, or null
};

std::ostream& operator<<(std::ostream& out, const Case& each) {
  return out << each.topic.name << (each.setting != nullptr ? std::string("_with_") + each.setting : "");
}

class InTurn : public testing::TestWithParam<Case> {
 protected:
  void SetUp() override {
    in_child({}, [] { const Module skips_without_a_compiler_and_warms_the_cache(common_kernels()); });
    environment_["GPUSHIM_THREADS"] = "3";
    if (GetParam().setting != nullptr) environment_[GetParam().setting] = "1";
    if (GetParam().topic.name == std::string_view("compiling")) make_compiles_quick();
  }

  template <class Failing>
  Outcome run(long number) {
    const std::string written = in_child(environment_, [&] {
      Failing tour(number);
      GetParam().topic.visit(tour);
      OK(gpushim_device_sync());
      OK(gpushim_pool_trim(GPUSHIM_DEVICE_CURRENT, 0));
      EXPECT_EQ(pool_info().in_use + pool_info().idle, 0U);
      std::fprintf(stderr, "outcome: %d %d %ld %ld\n", static_cast<int>(tour.came()), tour.failures(),
                   count_entries("/proc/self/fd"), fake_path() != nullptr ? FAKE(fake_live_objects)() : 0);
    });
    Outcome outcome;
    std::istringstream(written.substr(std::min(written.find("outcome:") + 8, written.size()))) >> outcome.came >>
        outcome.failures >> outcome.descriptors >> outcome.driver_objects;
    EXPECT_THAT(written, testing::Not(testing::HasSubstr("leak:")));
    return outcome;
  }

  // Not every fault is an error: a release is put off, and the work is done without a graph, a cache or a thread.
  template <class Failing>
  void fail_each() {
    const Outcome clean = run<Failing>(1L << 40);
    int faults = 0;
    int errors = 0;
    for (; !HasFailure(); ++faults) {
      SCOPED_TRACE("fault " + std::to_string(faults));
      const Outcome outcome = run<Failing>(faults);
      if (!outcome.came) break;
      errors += outcome.failures;
      EXPECT_LE(outcome.failures, 1);
      EXPECT_LE(outcome.descriptors, clean.descriptors);
      // A profile keeps two events for each piece of work, and a repeated step is more work.
      if (environment_.contains("GPUSHIM_PROFILE")) continue;
      EXPECT_LE(outcome.driver_objects, clean.driver_objects);
    }
    EXPECT_GT(faults, 0);
    std::printf("%d faults, %d errors\n", faults, errors);
  }

 private:
  // NVRTC is loaded once for all runs, and the host compiler's first answer is played back.
  void make_compiles_quick() {
    if (const char* nvrtc = std::getenv("GPUSHIM_NVRTC")) dlopen(nvrtc, RTLD_NOW);
    const char* hostc = std::getenv("GPUSHIM_HOSTC");
    if (hostc == nullptr) return;
    environment_["REAL_HOSTC"] = hostc;
    const std::string script = folder_.write(
        "hostc", "#!/bin/sh\n[ -e \"$0.out\" ] || \"$REAL_HOSTC\" \"$@\" >\"$0.out\"\nexec cat \"$0.out\"\n");
    chmod(script.c_str(), S_IRWXU);
    environment_["GPUSHIM_HOSTC"] = script;
  }

  TempDir folder_;
  Environment environment_;
};

TEST_P(InTurn, AllocationsFail) { fail_each<FailingAllocation>(); }

TEST_P(InTurn, DriverCallsFail) {
  if (fake_path() == nullptr) GTEST_SKIP() << "the host has no driver";
  fail_each<FailingDriverCall>();
}

std::vector<Case> cases() {
  std::vector<Case> all;
  for (const Topic& topic : topics()) {
    const std::string_view name = topic.name;
    all.push_back({topic, nullptr});
    if (name == "pool" || name == "shared_memory" || name == "launches") all.push_back({topic, "GPUSHIM_CHECK"});
    if (name == "first_use" || name == "batches") all.push_back({topic, "GPUSHIM_PROFILE"});
  }
  return all;
}

INSTANTIATE_TEST_SUITE_P(Tour, InTurn, testing::ValuesIn(cases()), testing::PrintToStringParamName());

}  // namespace
}  // namespace test
