#include "backends/host/thread_state.hpp"

#include <cstdlib>
#include <memory>

#include "backends/host/kernel_abi.h"
#include "support/bytes.hpp"
#include "support/thread_end.hpp"

namespace gpushim::host {
namespace {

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
  bytes = align_up(bytes, 64 * kKiB);
  std::unique_ptr<void, void (*)(void*)> memory(std::aligned_alloc(GPUSHIM_HOST_SCRATCH_ALIGNMENT, bytes), std::free);
  if (memory == nullptr) {
    fail(GPUSHIM_ERROR_OUT_OF_MEMORY, "cannot allocate ", readable_bytes(bytes),
         " for a block's shared and private variables");
  }
  at_thread_end<release>(memory.get());
  release(scratch.memory);
  scratch = {memory.release(), bytes};
}

}  // namespace

void* thread_scratch(std::size_t bytes) {
  if (bytes > scratch.bytes) grow(bytes);
  return scratch.memory;
}

}  // namespace gpushim::host
