// What the library keeps for each thread that calls it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>

namespace gpushim {

class Context;

struct alignas(64) ThreadState {
  // The handles that the thread's current call is using; see Pin.
  std::array<std::atomic<std::uintptr_t>, 8> pinned{};
  unsigned pin_count = 0;

  bool has_native_context = false;
  Context* context = nullptr;  // the thread's device, once it has one
  std::string error;

  // States are never freed, so the list can be walked with no lock. One whose thread has ended is used again.
  std::atomic<bool> taken = true;
  ThreadState* next = nullptr;
};

extern constinit thread_local ThreadState* thread_state;
ThreadState& start_thread_state();

inline ThreadState& this_thread() {
  ThreadState* const state = thread_state;
  return state != nullptr ? *state : start_thread_state();
}

ThreadState* first_thread_state();

}  // namespace gpushim
