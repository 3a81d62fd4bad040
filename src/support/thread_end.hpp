// Cleaning up after a thread. A thread_local object's destructor will not do, since on the main thread it runs before
// the exit handlers that still call the library.
#pragma once

#include <pthread.h>

#include "support/error.hpp"
#include "support/once.hpp"

namespace gpushim {

template <void (*end)(void*)>
pthread_key_t make_thread_key() {
  pthread_key_t key{};
  if (pthread_key_create(&key, end) != 0) fail(GPUSHIM_ERROR_OUT_OF_MEMORY, "no thread-local key is left");
  return key;
}

// Has `end` called with the value when this thread ends, in place of any earlier value.
template <void (*end)(void*)>
void at_thread_end(void* value) {
  if (pthread_setspecific(once<make_thread_key<end>>(), value) != 0) throw std::bad_alloc();
}

}  // namespace gpushim
