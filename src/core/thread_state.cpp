#include "core/thread_state.hpp"

#include <pthread.h>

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

// A key, since a thread_local object would be destroyed before the exit handlers that still call the library.
ThreadState& start_thread_state() {
  static const pthread_key_t key = [] {
    pthread_key_t created = 0;
    pthread_key_create(&created, end_thread_state);
    pthread_atfork(nullptr, nullptr, unpin_other_threads);
    return created;
  }();
  thread_state = &take_state();
  pthread_setspecific(key, thread_state);
  return *thread_state;
}

ThreadState* first_thread_state() { return first; }

}  // namespace gpushim
