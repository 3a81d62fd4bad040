#include "core/thread_state.hpp"

#include <pthread.h>

#include <memory>

#include "support/thread_end.hpp"

namespace gpushim {

constinit thread_local ThreadState* thread_state = nullptr;

namespace {

constinit std::atomic<ThreadState*> first = nullptr;

void end_thread_state(void* pointer) {
  auto& state = *static_cast<ThreadState*>(pointer);
  state.has_native_context = false;
  state.context = nullptr;
  state.error = std::string();
  state.ranges.clear();
  thread_state = nullptr;
  state.taken = false;
}

// The other threads do not exist in a child, so nothing must wait for them.
void unpin_other_threads() {
  for (ThreadState* state = first; state != nullptr; state = state->next) {
    if (state == thread_state) continue;
    for (auto& handle : state->pinned) handle = 0;
  }
}

[[gnu::constructor]] void watch_forks() { pthread_atfork(nullptr, nullptr, unpin_other_threads); }

ThreadState& take_state() {
  for (ThreadState* state = first; state != nullptr; state = state->next) {
    if (!state->taken && !state->taken.exchange(true)) return *state;
  }
  auto* state = new ThreadState;
  state->next = first;
  while (!first.compare_exchange_weak(state->next, state)) {
  }
  return *state;
}

}  // namespace

ThreadState& start_thread_state() {
  std::unique_ptr<ThreadState, void (*)(void*)> state(&take_state(), end_thread_state);
  at_thread_end<end_thread_state>(state.get());
  thread_state = state.release();
  return *thread_state;
}

ThreadState* first_thread_state() { return first; }

}  // namespace gpushim
