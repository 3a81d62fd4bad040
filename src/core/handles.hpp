// Handles: a generation, a type and the index of a slot. Using one takes no lock and writes nothing shared, and an
// object is not destroyed while a call on another thread is using it.
#pragma once

#include <memory>

#include "core/thread_state.hpp"

namespace gpushim {

// A class with handles names its `kHandleType` and its public `Handle`.
enum class HandleType : std::uint8_t { stream = 1, event, module, kernel, buffer, field_pool };

namespace handles {

inline constexpr unsigned kIndexBits = 24;
inline constexpr unsigned kChunkBits = 9;
inline constexpr std::uintptr_t kIndexMask = (1U << kIndexBits) - 1;
inline constexpr std::uintptr_t kChunkMask = (1U << kChunkBits) - 1;

struct Slot {
  std::atomic<std::uintptr_t> handle = 0;  // 0 while the slot is free
  void* object = nullptr;
  std::atomic<const ThreadState*> user = nullptr;  // the one thread that has used it, or many_users()
  std::uint32_t generation = 0;
  std::uint32_t next_free = 0;
};

extern std::array<std::atomic<Slot*>, 1U << (kIndexBits - kChunkBits)> chunks;

inline Slot* slot_of(std::uintptr_t handle, HandleType type) {
  Slot* const chunk = chunks[(handle & kIndexMask) >> kChunkBits].load(std::memory_order_acquire);
  if (chunk == nullptr || static_cast<HandleType>(handle >> kIndexBits) != type) return nullptr;
  return chunk + (handle & kChunkMask);
}

inline const ThreadState* many_users() { return reinterpret_cast<const ThreadState*>(alignof(ThreadState)); }

// For a thread that is not the slot's user, after it has announced the handle.
void join_users(Slot& slot);

// For a call that uses several handles of one type at once.
std::atomic<std::uintptr_t>& next_place(std::atomic<std::uintptr_t>* first);

[[noreturn]] void refuse(std::uintptr_t handle, HandleType type);
std::uintptr_t add(void* object, HandleType type);
void* remove(std::uintptr_t handle, HandleType type);

}  // namespace handles

template <class T>
T::Handle make_handle(std::unique_ptr<T> object) {
  const std::uintptr_t handle = handles::add(object.get(), T::kHandleType);
  static_cast<void>(object.release());  // NOLINT(bugprone-unused-return-value): the slot owns it now
  return reinterpret_cast<T::Handle>(handle);
}

// Ends a handle, waits for the calls that are using it, and gives back its object. This thread must not have it pinned.
template <class T>
std::unique_ptr<T> take_handle(typename T::Handle handle) {
  return std::unique_ptr<T>(static_cast<T*>(handles::remove(reinterpret_cast<std::uintptr_t>(handle), T::kHandleType)));
}

struct MayBeNull {};
struct MayBeReleased {};

// A handle's object, kept alive for the length of a scope. The thread announces the handle and then checks that it is
// still valid; take_handle does the two in the other order, so one of them sees the other. The fence that this
// needs on both sides is paid for by take_handle alone, and only for a handle that another thread has used.
template <class T>
class Pin {
 public:
  explicit Pin(T::Handle handle, ThreadState& thread = this_thread()) { require(handle, thread); }
  Pin(T::Handle handle, MayBeNull /*unused*/, ThreadState& thread = this_thread()) {
    if (handle != nullptr) require(handle, thread);
  }
  Pin(T::Handle handle, MayBeReleased /*unused*/, ThreadState& thread = this_thread()) {
    acquire(reinterpret_cast<std::uintptr_t>(handle), thread);
  }
  ~Pin() {
    if (announced_ != nullptr) announced_->store(0, std::memory_order_release);
  }
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;

  T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }

 private:
  void acquire(std::uintptr_t handle, ThreadState& thread) {
    handles::Slot* const slot = handles::slot_of(handle, T::kHandleType);
    if (slot == nullptr) [[unlikely]]
      return;
    announced_ = &thread.pinned[3 * (static_cast<std::size_t>(T::kHandleType) - 1)];
    if (announced_->load(std::memory_order_relaxed) != 0) [[unlikely]]
      announced_ = &handles::next_place(announced_);
    announced_->store(handle, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    const ThreadState* const user = slot->user.load(std::memory_order_relaxed);
    if (user != &thread && user != handles::many_users()) [[unlikely]]
      handles::join_users(*slot);
    if (slot->handle == handle) [[likely]] {
      object_ = static_cast<T*>(slot->object);
    } else {
      announced_->store(0, std::memory_order_relaxed);
      announced_ = nullptr;
    }
  }

  void require(T::Handle handle, ThreadState& thread) {
    const auto bits = reinterpret_cast<std::uintptr_t>(handle);
    acquire(bits, thread);
    if (object_ == nullptr) [[unlikely]]
      handles::refuse(bits, T::kHandleType);
  }

  T* object_ = nullptr;
  std::atomic<std::uintptr_t>* announced_ = nullptr;
};

}  // namespace gpushim
