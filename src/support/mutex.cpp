#include "support/mutex.hpp"

#include <pthread.h>

#include <chrono>
#include <thread>

namespace gpushim {

constinit std::atomic<unsigned> fork_count = 0;

void Backoff::wait() {
  if (++count_ < 200) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  } else if (count_ < 400) {
    std::this_thread::yield();
  } else {
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

class AllMutexes {
 public:
  static void add(Mutex& mutex) {
    const std::scoped_lock lock(list_mutex_);
    mutex.next_ = first_;
    if (first_ != nullptr) first_->previous_ = &mutex;
    first_ = &mutex;
  }

  static void remove(Mutex& mutex) {
    const std::scoped_lock lock(list_mutex_);
    (mutex.previous_ != nullptr ? mutex.previous_->next_ : first_) = mutex.next_;
    if (mutex.next_ != nullptr) mutex.next_->previous_ = mutex.previous_;
  }

  static void delay_forks() {
    if (own_delays_++ > 0) return;
    const std::scoped_lock lock(list_mutex_);  // so that a waiting fork gets its turn
    ++delaying_threads_;
  }

  static void end_delay() {
    if (--own_delays_ == 0) --delaying_threads_;
  }

  static void watch_forks() {
    pthread_atfork(lock_all, unlock_all, [] {
      fork_count.fetch_add(1, std::memory_order_relaxed);
      delaying_threads_ = own_delays_ > 0 ? 1 : 0;
      unlock_all();
    });
  }

 private:
  using Clock = std::chrono::steady_clock;

  // A delaying thread may need a lock that the forking one holds, such as the C library's for fork handlers.
  static constexpr std::chrono::seconds kLongestDelay{5};
  static constexpr std::chrono::milliseconds kTurn{10};

  // Takes all or none, so the order in which other threads nest them does not matter.
  static void lock_all() {
    // A driver may itself fork as it starts, while other threads wait for it.
    const auto deadline = Clock::now() + (own_delays_ > 0 ? Clock::duration() : kLongestDelay);
    for (Backoff backoff;; backoff.wait()) {
      list_mutex_.lock();
      if (!delays_end() && Clock::now() < deadline) {
        list_mutex_.unlock();
        std::this_thread::sleep_for(kTurn / 10);
        continue;
      }
      Mutex* busy = first_;
      while (busy != nullptr && busy->try_lock()) busy = busy->next_;
      if (busy == nullptr) return;
      unlock_before(busy);
    }
  }

  // Only for a while, since a delaying thread may be about to make a Mutex.
  static bool delays_end() {
    const auto end = Clock::now() + kTurn;
    for (Backoff backoff; delaying_threads_ > 0; backoff.wait()) {
      if (Clock::now() > end) return false;
    }
    return true;
  }

  static void unlock_all() { unlock_before(nullptr); }

  static void unlock_before(const Mutex* end) {
    for (Mutex* mutex = first_; mutex != end; mutex = mutex->next_) mutex->unlock();
    list_mutex_.unlock();
  }

  static constinit inline std::mutex list_mutex_;
  static constinit inline Mutex* first_ = nullptr;
  static constinit inline std::atomic<unsigned> delaying_threads_ = 0;
  static constinit inline thread_local unsigned own_delays_ = 0;
};

// Not at first use, which a fork could overtake. The application's own handlers then run outside ours.
[[gnu::constructor]] static void watch_forks() { AllMutexes::watch_forks(); }  // NOLINT(misc-use-anonymous-namespace)

ForkDelay::ForkDelay() { AllMutexes::delay_forks(); }
ForkDelay::~ForkDelay() { AllMutexes::end_delay(); }

Mutex::Mutex() { AllMutexes::add(*this); }
Mutex::~Mutex() { AllMutexes::remove(*this); }

void Mutex::lock_slowly() {
  for (Backoff backoff; held_.load(std::memory_order_relaxed) || !try_lock();) backoff.wait();
}

}  // namespace gpushim
