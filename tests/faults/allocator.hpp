// The process's allocator, with one allocation that fails.
#pragma once

namespace test::allocator {

// The allocation to fail, counted from 0 among those that are watched.
void fail_at(long number);
bool has_failed();

// While one exists, allocations on any thread are watched, except those made under a library that was opened at run
// time, such as a driver or a compiler.
class Watch {
 public:
  Watch();
  ~Watch();
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
};

}  // namespace test::allocator
