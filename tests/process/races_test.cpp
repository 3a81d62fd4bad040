// Many threads at once, and forks and exits that come at the worst moment.
#include <unistd.h>

#include <array>
#include <atomic>
#include <barrier>
#include <chrono>
#include <deque>
#include <random>
#include <thread>

#include "support/child.hpp"
#include "support/harness.hpp"

namespace test {
namespace {

using namespace std::chrono_literals;
using testing::AnyOf;
using testing::Each;

constexpr unsigned kThreads = 32;
constexpr unsigned kSecondsUntilHung = 120;

void on_all_threads(const std::function<void(unsigned)>& body) {
  std::barrier start(kThreads);
  std::deque<std::jthread> threads;
  for (unsigned thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([&, thread] {
      start.arrive_and_wait();
      until_failure([&] { body(thread); });
    });
  }
}

// All that a program does, from nothing.
void compute(const std::vector<std::string>& options = {}) {
  const Module module(common_kernels(), options);
  const Stream stream;
  const Array<double> x(3000, 2.0);
  OK(launch(module["axpy"], {30, 100, 0, stream}, 3000, 3.0, x, x));
  EXPECT_THAT(x.read(), Each(8.0));
}

class Races : public testing::Test {
 protected:
  void SetUp() override {
    in_child({}, [] { const Module skips_without_a_compiler(common_kernels()); });
  }
};

TEST_F(Races, FirstUseCompileLaunchAllocateAndUnload) {
  const TempDir empty_cache;
  in_child({{"GPUSHIM_CACHE_DIR", empty_cache.path()}, {"GPUSHIM_THREADS", "4"}}, [] {
    on_all_threads([](unsigned thread) {
      for (unsigned round = 0; round < 10; ++round) compute({"-DSOURCE=" + std::to_string((thread + round) % 4)});
    });
    EXPECT_EQ(pool_info().in_use, 0U);
  });
}

// Handles that any thread may use, or replace and release, at any time.
class Commons {
 public:
  void act(std::mt19937& random, const Array<unsigned>& own) {
    gpushim_stream stream = streams_.at(random() % kEach);
    gpushim_kernel kernel = nullptr;
    void* block = nullptr;
    switch (random() % 16) {
      case 0: return replace(modules_.at(random() % kEach), compiled(), gpushim_module_unload);
      case 1:
        OK(gpushim_stream_create(random() % 2, 0, &stream));
        return replace(streams_.at(random() % kEach), stream, gpushim_stream_destroy);
      case 2: return OK(gpushim_pool_trim(GPUSHIM_DEVICE_CURRENT, 0));
      case 3: return static_cast<void>(unless_released(gpushim_stream_sync(stream)));
      case 4:
      case 5:
      case 6:
        if (!unless_released(gpushim_malloc(1 + random() % 200'000, stream, &block))) return;
        unless_released(gpushim_fill(block, "x", 1, 1, stream));
        if (!unless_released(gpushim_free(block, stream))) OK(gpushim_free(block, nullptr));
        return;
      default:
        if (!unless_released(gpushim_module_get_kernel(modules_.at(random() % kEach), "count_unequal", &kernel)))
          return;
        const bool batch = random() % 2 == 0 && unless_released(gpushim_batch_begin(stream));
        for (int i = 0; i < 5; ++i) {
          launched_ += unless_released(launch(kernel, {1, 1, 0, stream}, own, 1U, 1U, ran_)) ? 1 : 0;
        }
        if (batch) unless_released(gpushim_batch_end(stream));
    }
  }

  void check_and_release() {
    OK(gpushim_device_sync());
    EXPECT_GT(launched_, 1000U);
    EXPECT_EQ(ran_.read()[0], launched_);
    for (gpushim_module module : modules_) OK(gpushim_module_unload(module));
    for (gpushim_stream stream : streams_) OK(gpushim_stream_destroy(stream));
  }

 private:
  static constexpr std::size_t kEach = 3;

  static gpushim_module compiled() {
    gpushim_module module = nullptr;
    OK(try_compile(common_kernels(), {}, &module));
    return module;
  }

  template <class Handle>
  static void replace(std::atomic<Handle>& place, Handle fresh, gpushim_status (*release)(Handle)) {
    OK(release(place.exchange(fresh)));
  }

  static bool unless_released(gpushim_status status) {
    EXPECT_THAT(status, AnyOf(GPUSHIM_OK, GPUSHIM_ERROR_INVALID_HANDLE)) << gpushim_last_error();
    return status == GPUSHIM_OK;
  }

  std::array<std::atomic<gpushim_module>, kEach> modules_{};
  std::array<std::atomic<gpushim_stream>, kEach> streams_{};
  const Array<unsigned> ran_{1};
  std::atomic<unsigned> launched_ = 0;
};

TEST_F(Races, EveryLaunchThatSucceedsRunsWhateverIsReleasedMeanwhile) {
  in_child({}, [] {
    alarm(kSecondsUntilHung);
    Commons commons;
    const Array<unsigned> zero(1);
    on_all_threads([&](unsigned thread) {
      std::mt19937 random(thread);
      for (int i = 0; i < 200; ++i) commons.act(random, zero);
    });
    commons.check_and_release();
  });
}

TEST_F(Races, OfThreadsThatReleaseOneThingOneSucceeds) {
  in_child({}, [] {
    gpushim_module module = nullptr;
    gpushim_event event = nullptr;
    gpushim_field_pool pool = nullptr;
    gpushim_field field = nullptr;
    void* block = nullptr;
    void* pinned = nullptr;
    std::array<char, 8> own{};
    OK(try_compile(common_kernels(), {}, &module));
    OK(gpushim_event_create(0, &event));
    OK(gpushim_field_pool_create(1, 1, 1, 8, 0, &pool));
    OK(gpushim_field_get(pool, GPUSHIM_DIRECTION_X, nullptr, &field));
    OK(gpushim_malloc(8, nullptr, &block));
    OK(gpushim_pinned_malloc(8, &pinned));
    OK(gpushim_pinned_register(own.data(), own.size()));
    std::atomic<int> successes = 0;
    on_all_threads([&](unsigned /*thread*/) {
      for (const gpushim_status status :
           {gpushim_module_unload(module), gpushim_event_destroy(event), gpushim_field_release(field, nullptr),
            gpushim_free(block, nullptr), gpushim_pinned_free(pinned), gpushim_pinned_unregister(own.data())}) {
        EXPECT_THAT(status, AnyOf(GPUSHIM_OK, GPUSHIM_ERROR_INVALID_HANDLE, GPUSHIM_ERROR_INVALID_POINTER));
        successes += status == GPUSHIM_OK ? 1 : 0;
      }
    });
    EXPECT_EQ(successes, 6);
  });
}

TEST_F(Races, TheProcessMayExitWhileThreadsWork) {
  for (int round = 0; round < 5 && !HasFailure(); ++round) {
    in_child({{"GPUSHIM_THREADS", "4"}}, [] {
      if (void* fake = nullptr; on_gpu() && gpushim_backend_symbol("fake_fail", &fake) != GPUSHIM_OK) {
        skip("NVIDIA's driver can crash as it shuts down under a thread that is calling it, with or without gpushim");
      }
      static const auto* const source = new std::string(common_kernels());
      static std::atomic<unsigned> rounds = 0;
      const auto work = [] {
        for (;; ++rounds) {
          gpushim_module module = nullptr;
          gpushim_kernel kernel = nullptr;
          void* block = nullptr;
          gpushim_module_compile(source->c_str(), nullptr, 0, &module);
          gpushim_module_get_kernel(module, "nothing", &kernel);
          gpushim_malloc(100, nullptr, &block);
          launch(kernel, {100, 100});
          gpushim_free(block, nullptr);
          gpushim_module_unload(module);
        }
      };
      alarm(kSecondsUntilHung);
      for (int thread = 0; thread < 4; ++thread) std::thread(work).detach();
      while (rounds < 20) std::this_thread::sleep_for(1ms);
    });
  }
}

TEST_F(Races, AForkBeforeTheFirstUseLeavesBothProcessesTheDevice) {
  in_child({}, [] {
    in_child({}, [] { compute(); });
    compute();
  });
}

class Forks : public Races {
 protected:
  void SetUp() override {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    GTEST_SKIP() << "the sanitizer's own locks do not survive a fork among busy threads";
#endif
    in_child({}, [] {
      OK(gpushim_device_set(GPUSHIM_DEVICE_HOST));
      const Module skips_without_a_compiler(common_kernels());
    });
  }

  static void compute_on_host_in_child() {
    in_child({}, [] {
      alarm(kSecondsUntilHung);
      OK(gpushim_device_set(GPUSHIM_DEVICE_HOST));
      compute();
    });
  }
};

TEST_F(Forks, InTheMiddleOfTheFirstUseLeaveTheChildTheHost) {
  for (int round = 0; round < 60 && !HasFailure(); ++round) {
    in_child({{"GPUSHIM_THREADS", "3"}}, [&] {
      const std::jthread first([] {
        until_failure([] {
          OK(gpushim_device_set(GPUSHIM_DEVICE_HOST));
          compute();
        });
      });
      std::this_thread::sleep_for(round * round * 1us);
      compute_on_host_in_child();
    });
  }
}

TEST_F(Forks, AmongThreadsThatLoadAndLaunchLeaveTheChildTheHost) {
  in_child({{"GPUSHIM_BACKEND", "host"}, {"GPUSHIM_THREADS", "3"}}, [] {
    std::deque<std::jthread> threads;
    for (int thread = 0; thread < 4; ++thread) {
      threads.emplace_back([](const std::stop_token& stop) {
        until_failure([&] {
          while (!stop.stop_requested()) compute();
        });
      });
    }
    for (int round = 0; round < 60 && !HasFailure(); ++round) compute_on_host_in_child();
  });
}

}  // namespace
}  // namespace test
