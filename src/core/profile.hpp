// GPUSHIM_PROFILE: measures work on streams with events, and calls and ranges with the clock.
#pragma once

#include <atomic>
#include <string>

#include "backends/backend.hpp"

namespace gpushim {

class Stream;

namespace profile {

extern std::atomic<bool> running;

// Once, when the back end has been chosen. The report is printed at exit.
void start();

// The work that a scope puts on a stream.
class Work {
 public:
  Work(Stream& stream, const char* category, const char* name, std::size_t bytes = 0) {
    if (running.load(std::memory_order_relaxed)) [[unlikely]]
      begin(stream, category, name, bytes);
  }
  ~Work() {
    if (started_ != nullptr) [[unlikely]]
      end();
  }
  Work(const Work&) = delete;
  Work& operator=(const Work&) = delete;

  struct Started;

 private:
  void begin(Stream& stream, const char* category, const char* name, std::size_t bytes);
  void end() noexcept;

  Started* started_ = nullptr;
};

// The time that this thread spends in a scope.
class Call {
 public:
  Call(const char* category, std::string name);
  ~Call();
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

 private:
  const char* category_;
  std::string name_;
  double start_;
};

void push_range(const char* name);
void pop_range();

}  // namespace profile

inline bool profiling() { return profile::running.load(std::memory_order_relaxed); }

}  // namespace gpushim
