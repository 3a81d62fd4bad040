// Locks, and what keeps them sound across fork.
#pragma once

#include <atomic>
#include <mutex>

namespace gpushim {

// Waits a little longer each time: spins, then yields, then sleeps.
class Backoff {
 public:
  void wait();

 private:
  unsigned count_ = 0;
};

// A lock for short work. It costs one atomic instruction, and no Mutex is held while the process forks, so the child
// finds what it guards whole. Do not make or destroy one in a fork handler.
class Mutex {
 public:
  Mutex();
  ~Mutex();
  Mutex(const Mutex&) = delete;
  Mutex& operator=(const Mutex&) = delete;

  bool try_lock() { return !held_.exchange(true, std::memory_order_acquire); }
  void lock() {
    if (!try_lock()) [[unlikely]]
      lock_slowly();
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  friend class AllMutexes;
  void lock_slowly();

  std::atomic<bool> held_ = false;
  Mutex* previous_ = nullptr;
  Mutex* next_ = nullptr;
};

using Lock = std::unique_lock<Mutex>;

// How many forks lie between the loading of the library and this process. State that a child cannot use, such as
// threads and GPU contexts, notes this when it is made.
extern std::atomic<unsigned> fork_count;

// A lock that may be held for long, or through vendor code that itself forks. Forking does not wait for it, and the
// child finds it free, so what it guards must be whole at every step or else useless to a child.
class LongMutex {
 public:
  void lock() {
    const unsigned ours = fork_count.load(std::memory_order_relaxed) + 1;
    for (Backoff backoff; holder_.exchange(ours, std::memory_order_acquire) == ours;) backoff.wait();
  }
  void unlock() { holder_.store(0, std::memory_order_release); }

 private:
  std::atomic<unsigned> holder_ = 0;
};

// While one exists, a fork on another thread waits, for some seconds at most. It is for work that a child must not find
// half done, as inside the dynamic loader or a driver that is starting. Unlike a lock, it keeps no other thread out.
class ForkDelay {
 public:
  ForkDelay();
  ~ForkDelay();
  ForkDelay(const ForkDelay&) = delete;
  ForkDelay& operator=(const ForkDelay&) = delete;
};

}  // namespace gpushim
