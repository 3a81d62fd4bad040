#include "core/handles.hpp"

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "support/error.hpp"
#include "support/mutex.hpp"
#include "support/once.hpp"

namespace gpushim::handles {

constinit decltype(chunks) chunks{};

namespace {

constexpr unsigned kGenerationShift = 32;

struct FreeSlots {
  Mutex mutex;
  std::uint32_t first = 0;  // slot 0 is never used
  std::uint32_t never_used = 1;
};

Slot& slot_at(std::uint32_t index) { return chunks[index >> kChunkBits].load()[index & kChunkMask]; }

std::uint32_t take_index(FreeSlots& slots) {
  if (slots.first != 0) return std::exchange(slots.first, slot_at(slots.first).next_free);
  if (slots.never_used > kIndexMask) {
    fail(GPUSHIM_ERROR_LIMIT_EXCEEDED, "there are ", kIndexMask, " live handles, which is the limit; release some");
  }
  if (auto& chunk = chunks[slots.never_used >> kChunkBits]; chunk == nullptr) chunk = new Slot[kChunkMask + 1];
  return slots.never_used++;
}

long membarrier(int command) { return syscall(SYS_membarrier, command, 0, 0); }

bool has_membarrier() {
  return (std::max(membarrier(MEMBARRIER_CMD_QUERY), 0L) & MEMBARRIER_CMD_PRIVATE_EXPEDITED) != 0;
}

// Where the system cannot fence other threads, slots have no user, and each Pin fences for itself.
bool can_fence_others() { return once<has_membarrier>(); }

void wait_for_other_users(std::uintptr_t handle) {
  if (can_fence_others() && membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED) != 0) {
    membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
    membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED);
  }
  for (const ThreadState* thread = first_thread_state(); thread != nullptr; thread = thread->next) {
    for (const auto& pinned : thread->pinned) {
      for (Backoff backoff; pinned == handle;) backoff.wait();
    }
  }
}

const char* type_name(HandleType type) {
  constexpr std::array kNames{"", "stream", "event", "module", "kernel", "buffer", "field pool"};
  return kNames.at(static_cast<std::size_t>(type));
}

}  // namespace

void join_users(Slot& slot) { slot.user.exchange(can_fence_others() ? many_users() : nullptr); }

std::atomic<std::uintptr_t>& next_place(std::atomic<std::uintptr_t>* first) {
  if (first[1] == 0) return first[1];
  if (first[2] == 0) return first[2];
  fail(GPUSHIM_ERROR_INTERNAL, "a call uses more than three handles of one type");
}

void refuse(std::uintptr_t handle, HandleType type) {
  const char* name = type_name(type);
  if (handle == 0) fail(GPUSHIM_ERROR_INVALID_HANDLE, "the ", name, " is NULL");
  if (slot_of(handle, type) != nullptr) {
    fail(GPUSHIM_ERROR_INVALID_HANDLE, "the ", name, " was released already",
         type == HandleType::kernel ? ", when its module was unloaded" : "");
  }
  fail(GPUSHIM_ERROR_INVALID_HANDLE, reinterpret_cast<const void*>(handle), " is not a gpushim ", name,
       type == HandleType::stream ? "; another library's stream needs gpushim_stream_wrap" : "");
}

std::uintptr_t add(void* object, HandleType type) {
  const ThreadState* const user = can_fence_others() ? &this_thread() : nullptr;
  auto& slots = immortal<FreeSlots>();
  const Lock lock(slots.mutex);
  const std::uint32_t index = take_index(slots);
  Slot& slot = slot_at(index);
  const std::uintptr_t handle =
      std::uintptr_t{++slot.generation} << kGenerationShift | static_cast<std::uintptr_t>(type) << kIndexBits | index;
  slot.object = object;
  slot.user.store(user, std::memory_order_relaxed);
  slot.handle.store(handle, std::memory_order_release);
  return handle;
}

void* remove(std::uintptr_t handle, HandleType type) {
  Slot* const slot = slot_of(handle, type);
  std::uintptr_t expected = handle;
  if (slot == nullptr || !slot->handle.compare_exchange_strong(expected, 0)) refuse(handle, type);
  if (thread_state == nullptr || slot->user != thread_state) wait_for_other_users(handle);
  auto& slots = immortal<FreeSlots>();
  const Lock lock(slots.mutex);
  // A slot that has used up its generations is retired, so that no handle ever comes back.
  if (slot->generation != UINT32_MAX) slot->next_free = std::exchange(slots.first, handle & kIndexMask);
  return slot->object;
}

}  // namespace gpushim::handles
