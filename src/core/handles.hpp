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
inline constexpr unsigned kChunkBits = 12;
inline constexpr std::uintptr_t kIndexMask = (1U << kIndexBits) - 1;
inline constexpr std::uintptr_t kChunkMask = (1U << kChunkBits) - 1;

struct Slot {
  std::atomic<std::uintptr_t> handle = 0;  // 0 while the slot is free
  void* object = nullptr;
  std::uint32_t generation = 0;
  std::uint32_t next_free = 0;
};

extern std::array<std::atomic<Slot*>, 1U << (kIndexBits - kChunkBits)> chunks;

inline Slot* slot_of(std::uintptr_t handle, HandleType type) {
  Slot* const chunk = chunks[(handle & kIndexMask) >> kChunkBits].load(std::memory_order_acquire);
  if (chunk == nullptr || static_cast<HandleType>(handle >> kIndexBits) != type) return nullptr;
  return chunk + (handle & kChunkMask);
}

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
// still valid; take_handle does the two in the other order, so one of them sees the other.
template <class T>
class Pin {
 public:
  Pin(T::Handle handle, MayBeReleased /*unused*/) { acquire(reinterpret_cast<std::uintptr_t>(handle)); }
  Pin(T::Handle handle, MayBeNull /*unused*/) {
    if (handle != nullptr) require(reinterpret_cast<std::uintptr_t>(handle));
  }
  explicit Pin(T::Handle handle) { require(reinterpret_cast<std::uintptr_t>(handle)); }
  ~Pin() {
    if (object_ != nullptr) thread_->pinned[--thread_->pin_count].store(0, std::memory_order_release);
  }
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;

  T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }

 private:
  void acquire(std::uintptr_t handle) {
    const handles::Slot* const slot = handles::slot_of(handle, T::kHandleType);
    if (slot == nullptr) [[unlikely]]
      return;
    thread_ = &this_thread();
    auto& announced = thread_->pinned.at(thread_->pin_count);
    announced = handle;
    if (slot->handle != handle) [[unlikely]] {
      announced = 0;
      return;
    }
    ++thread_->pin_count;
    object_ = static_cast<T*>(slot->object);
  }

  void require(std::uintptr_t handle) {
    acquire(handle);
    if (object_ == nullptr) [[unlikely]]
      handles::refuse(handle, T::kHandleType);
  }

  T* object_ = nullptr;
  ThreadState* thread_ = nullptr;
};

}  // namespace gpushim
