#include "backends/host/thread_state.hpp"

#include <pthread.h>

#include <cstdlib>

#include "backends/host/kernel_abi.h"
#include "support/bytes.hpp"

namespace gpushim::host {
namespace {

// It has no destructor, which would run before the exit handlers that may still launch. A key frees it instead.
struct Scratch {
  void* memory = nullptr;
  std::size_t bytes = 0;
};
constinit thread_local Scratch scratch;

void release(void* memory) {
  std::free(memory);
  scratch = {};
}

void grow(std::size_t bytes) {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    if (pthread_key_create(&made, release) != 0) fail(GPUSHIM_ERROR_OUT_OF_MEMORY, "no thread-local key is left");
    return made;
  }();
  bytes = align_up(bytes, 64 * kKiB);
  void* memory = std::aligned_alloc(GPUSHIM_HOST_SCRATCH_ALIGNMENT, bytes);
  if (memory == nullptr) {
    fail(GPUSHIM_ERROR_OUT_OF_MEMORY, "cannot allocate ", readable_bytes(bytes),
         " for a block's shared and private variables");
  }
  release(scratch.memory);
  pthread_setspecific(key, memory);
  scratch = {memory, bytes};
}

}  // namespace

void* thread_scratch(std::size_t bytes) {
  if (bytes > scratch.bytes) grow(bytes);
  return scratch.memory;
}

}  // namespace gpushim::host
