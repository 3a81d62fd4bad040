// Objects that are made at first use and never destroyed, so that exit handlers may use them.
#pragma once

#include <cstddef>
#include <new>

#include "support/mutex.hpp"

namespace gpushim {

// What `make` returns. The library has this in place of static local variables: a child forked while one of those is
// being made would wait for it for ever.
template <auto make>
auto& once() {
  using T = decltype(make());
  static constinit std::atomic<T*> made = nullptr;
  if (T* const known = made.load(std::memory_order_acquire)) [[likely]]
    return *known;
  return *[]() __attribute__((cold, noinline)) {
    static constinit LongMutex mutex;
    alignas(T) static std::byte storage[sizeof(T)];
    const ForkDelay delay;
    const std::scoped_lock lock(mutex);
    if (made == nullptr) made = new (storage) T(make());
    return made.load();
  }();
}

template <class T>
T construct() {
  return T();
}

// The one T of the process.
template <class T>
T& immortal() {
  return once<construct<T>>();
}

}  // namespace gpushim
