#include "support/workers.hpp"

#include <pthread.h>
#include <semaphore.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <exception>
#include <thread>
#include <vector>

#include "support/cores.hpp"
#include "support/mutex.hpp"

namespace gpushim {
namespace {

using namespace std::chrono_literals;

// An idle worker spins, then lets others have its core, then sleeps.
constexpr auto kSpinTime = 50us;
constexpr auto kAwakeTime = 500us;

// Callers beyond this many at once work alone.
constexpr unsigned kSlots = 8;

// A notice is a serial number above the count of threads wanted, or 0 for none.
using Notice = std::uint64_t;
constexpr unsigned kCountBits = 16;
constexpr unsigned threads_wanted(Notice notice) { return notice & ((1U << kCountBits) - 1); }

class Job {
 public:
  explicit Job(FunctionRef<void(unsigned)> task) : task_(task) {}

  void run(unsigned index) noexcept {
    try {
      task_(index);
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  FunctionRef<void(unsigned)> task_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

// A caller posts a notice, works, takes the notice down and waits only for the workers that are inside its job. A
// worker marks itself inside and then checks that the notice is still up, so one of the two always sees the other.
// No cache line is written by more than two threads, which keeps short jobs cheap on many cores.
class Pool {
 public:
  explicit Pool(const Pool* parents) : parents_(parents) {}

  bool belongs_to_this_process() const { return forks_ == fork_count.load(std::memory_order_relaxed); }

  void run(unsigned threads, Job& job) {
    threads = start_workers(threads);
    const auto slot = std::ranges::find_if(slots_, [](Slot& each) { return !each.taken.exchange(true); });
    if (slot == slots_.end()) return job.run(0);
    const auto number = static_cast<unsigned>(slot - slots_.begin());
    board_.jobs[number] = &job;
    board_.notices[number] = ++slot->serial << kCountBits | threads;
    wake_followers(0, threads);
    job.run(0);
    board_.notices[number] = 0;
    for (unsigned index = 1; index < threads; ++index) {
      for (Backoff backoff; workers_[index].inside == number;) backoff.wait();
    }
    slot->taken.store(false, std::memory_order_release);
  }

 private:
  struct alignas(64) Slot {
    std::atomic<bool> taken = false;
    std::uint64_t serial = 0;
  };

  struct alignas(64) Board {
    std::array<std::atomic<Notice>, kSlots> notices{};
    std::array<Job*, kSlots> jobs{};
  };

  struct Worker {
    Worker() { sem_init(&alarm, 0, 0); }

    alignas(64) std::atomic<unsigned> inside = kSlots;  // the slot whose job it runs
    alignas(64) std::atomic<bool> asleep = false;       // whoever clears this for another thread posts the alarm
    sem_t alarm{};
    alignas(64) std::array<Notice, kSlots> answered{};
  };

  // Returns how many of the threads exist, the caller included.
  unsigned start_workers(unsigned threads) {
    if (started_ >= threads) return threads;
    const Lock lock(mutex_);
    while (started_ < threads && start_thread("gpushim-worker", [this, index = started_.load()] { serve(index); })) {
      ++started_;
    }
    return std::min(threads, started_.load());
  }

  // Each thread wakes two, so that the caller pays for at most two system calls.
  void wake_followers(unsigned index, unsigned threads) {
    for (unsigned follower = 2 * index + 1; follower < std::min(2 * index + 3, threads); ++follower) {
      Worker& worker = workers_[follower];
      if (worker.asleep && worker.asleep.exchange(false)) sem_post(&worker.alarm);
    }
  }

  struct Call {
    unsigned slot;
    Notice notice;
  };

  std::optional<Call> find_call(unsigned index) const {
    for (unsigned slot = 0; slot < kSlots; ++slot) {
      const Notice notice = board_.notices[slot];
      if (index < threads_wanted(notice) && notice != workers_[index].answered[slot]) return Call{slot, notice};
    }
    return std::nullopt;
  }

  Call wait_for_call(unsigned index) {
    for (auto since = std::chrono::steady_clock::now();;) {
      for (int spin = 0; spin < 32; ++spin) {
        if (const auto call = find_call(index)) return *call;
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
      }
      const auto idle = std::chrono::steady_clock::now() - since;
      if (idle > kAwakeTime) {
        sleep(index);
        since = std::chrono::steady_clock::now();
      } else if (idle > kSpinTime) {
        std::this_thread::yield();
      }
    }
  }

  void sleep(unsigned index) {
    Worker& worker = workers_[index];
    worker.asleep = true;
    if (find_call(index) && worker.asleep.exchange(false)) return;
    while (sem_wait(&worker.alarm) != 0) continue;
  }

  [[noreturn]] void serve(unsigned index) {
    Worker& worker = workers_[index];
    for (;;) {
      const auto [slot, notice] = wait_for_call(index);
      worker.answered[slot] = notice;
      wake_followers(index, threads_wanted(notice));
      worker.inside = slot;
      if (board_.notices[slot] == notice) board_.jobs[slot]->run(index);
      worker.inside.store(kSlots, std::memory_order_release);
    }
  }

  Board board_;
  std::array<Slot, kSlots> slots_;
  std::vector<Worker> workers_{thread_count()};  // the first stands for the caller
  std::atomic<unsigned> started_ = 1;
  Mutex mutex_;
  unsigned forks_ = fork_count;
  [[maybe_unused]] const Pool* parents_;  // from before a fork; kept in sight of leak checkers
};

// Never destroyed, so exit handlers may use it. A forked child has none of the threads, and makes its own.
// Null if there is no memory for it.
Pool* pool() try {
  static constinit std::atomic<Pool*> current = nullptr;
  Pool* found = current.load(std::memory_order_acquire);
  if (found != nullptr && found->belongs_to_this_process()) return found;
  auto fresh = std::make_unique<Pool>(found);
  return current.compare_exchange_strong(found, fresh.get()) ? fresh.release() : found;
} catch (const std::bad_alloc&) {
  return nullptr;
}

// A thread starts with its creator's signal mask.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t signals;
    sigfillset(&signals);
    // A kernel's own fault should still reach the application's handler, which may print a backtrace.
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&signals, fault);
    pthread_sigmask(SIG_SETMASK, &signals, &before_);
  }
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;

 private:
  sigset_t before_{};
};

}  // namespace

bool start_thread(const char* name, std::function<void()> body) {
  const SignalsBlocked blocked;
  try {
    const CoreMask& cores = own_cores();
    std::thread([name, &cores, body = std::move(body)] {
      pthread_setname_np(pthread_self(), name);
      sched_setaffinity(0, sizeof cores, cores.data());
      body();
    }).detach();
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

void run_parallel(unsigned max_threads, FunctionRef<void(unsigned index)> task) {
  Pool* const workers = max_threads > 1 && thread_count() > 1 ? pool() : nullptr;
  if (workers == nullptr) return task(0);
  Job job(task);
  workers->run(std::min(max_threads, thread_count()), job);
  job.rethrow();
}

}  // namespace gpushim
