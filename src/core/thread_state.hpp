// What the library keeps for each thread that calls it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

namespace gpushim {

class Context;

struct alignas(64) ThreadState {
  // The handles that the thread's current call is using: three places for each HandleType. See Pin.
  std::array<std::atomic<std::uintptr_t>, 18> pinned{};

  bool has_native_context = false;
  Context* context = nullptr;  // the thread's device, once it has one
  std::string error;
  std::vector<std::pair<std::string, double>> ranges;  // open ones; with their names and times only when profiling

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
