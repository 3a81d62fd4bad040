// The worker threads. The build runs this with GPUSHIM_THREADS=4.
#include "support/workers.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <ctime>
#include <latch>
#include <set>
#include <thread>

#include "support/cores.hpp"
#include "support/harness.hpp"

namespace gpushim {
namespace {

using namespace std::chrono_literals;

// Keeps the job open until every thread has come.
void on_all_threads(FunctionRef<void(unsigned)> task) {
  std::latch arrived(thread_count());
  run_parallel(thread_count(), [&](unsigned index) {
    arrived.arrive_and_wait();
    task(index);
  });
}

std::vector<std::thread::id> thread_of_each_index() {
  std::vector<std::thread::id> ids(thread_count());
  on_all_threads([&](unsigned index) { ids.at(index) = std::this_thread::get_id(); });
  return ids;
}

// Sums the numbers below 100 on whichever threads come.
int shared_sum(unsigned max_threads) {
  std::atomic<int> next = 0;
  std::atomic<int> sum = 0;
  run_parallel(max_threads, [&](unsigned index) {
    if (index >= max_threads) sum = -1;
    for (int item = next++; item < 100; item = next++) sum += item;
  });
  return sum;
}

TEST(Workers, EachIndexIsOneThreadForGood) {
  const auto ids = thread_of_each_index();
  EXPECT_EQ(ids[0], std::this_thread::get_id());
  EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), thread_count());
  EXPECT_EQ(thread_of_each_index(), ids);
}

TEST(Workers, AnExceptionReachesTheCaller) {
  const auto throw_in_the_last = [](unsigned index) {
    if (index + 1 == thread_count()) throw std::range_error("last");
  };
  EXPECT_THROW(on_all_threads(throw_in_the_last), std::range_error);
  EXPECT_EQ(shared_sum(4), 4950);
}

TEST(Workers, SleepWhenIdleAndWakeAgain) {
  thread_of_each_index();
  std::this_thread::sleep_for(100ms);
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(200ms);
  EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 50);
  EXPECT_NE(thread_of_each_index().back(), std::thread::id());
}

TEST(Workers, TakeNoneOfTheApplicationsSignals) {
  on_all_threads([](unsigned index) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    EXPECT_EQ(sigismember(&blocked, SIGINT), index != 0);
    EXPECT_EQ(sigismember(&blocked, SIGSEGV), 0);
  });
}

TEST(Workers, ServeManyCallersAtOnce) {
  std::vector<std::jthread> callers;
  for (unsigned caller = 1; caller <= 12; ++caller) {
    callers.emplace_back([caller] {
      for (int round = 0; round < 2000; ++round) ASSERT_EQ(shared_sum(caller), 4950);
    });
  }
}

TEST(Workers, MayThemselvesCall) {
  on_all_threads([](unsigned) { EXPECT_EQ(shared_sum(4), 4950); });
}

TEST(Workers, AreNewInAForkedChildAndServeItsExitHandlers) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer cannot start threads in a forked child";
#endif
  thread_of_each_index();
  const auto child = [] {
    std::atexit([] { std::_Exit(thread_of_each_index().back() == std::thread::id() ? 1 : 7); });
    std::exit(0);
  };
  EXPECT_EXIT(child(), testing::ExitedWithCode(7), "");
}

}  // namespace
}  // namespace gpushim
