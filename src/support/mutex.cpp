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
    [[maybe_unused]] static const int handlers = pthread_atfork(lock_all, unlock_all, [] {
      fork_count.fetch_add(1, std::memory_order_relaxed);
      unlock_all();
    });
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

 private:
  // Takes all or none, so the order in which other threads nest them does not matter.
  static void lock_all() {
    for (Backoff backoff;; backoff.wait()) {
      list_mutex_.lock();
      Mutex* busy = first_;
      while (busy != nullptr && busy->try_lock()) busy = busy->next_;
      if (busy == nullptr) return;
      unlock_before(busy);
    }
  }

  static void unlock_all() { unlock_before(nullptr); }

  static void unlock_before(const Mutex* end) {
    for (Mutex* mutex = first_; mutex != end; mutex = mutex->next_) mutex->unlock();
    list_mutex_.unlock();
  }

  static constinit inline std::mutex list_mutex_;
  static constinit inline Mutex* first_ = nullptr;
};

Mutex::Mutex() { AllMutexes::add(*this); }
Mutex::~Mutex() { AllMutexes::remove(*this); }

void Mutex::lock_slowly() {
  for (Backoff backoff; held_.load(std::memory_order_relaxed) || !try_lock();) backoff.wait();
}

}  // namespace gpushim
