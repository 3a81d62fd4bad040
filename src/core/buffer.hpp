// Buffers, views of them, and fields.
#pragma once

#include "core/stream.hpp"

namespace gpushim {

class Buffer {
 public:
  static constexpr HandleType kHandleType = HandleType::buffer;
  using Handle = gpushim_buffer;

  struct Memory {
    Context* context = nullptr;  // null if there is none
    std::span<std::byte> bytes;
  };

  // What a field has besides.
  struct Field {
    gpushim_field_pool pool;
    gpushim_field_info info;
  };

  Buffer() = default;
  Buffer(Memory memory, const Field& facts);

  void allocate(std::size_t bytes, Stream* stream);
  void map(std::span<std::byte> array, Stream* stream);
  void ensure(std::size_t bytes, std::uint32_t flags, Stream* stream);
  void free(Stream* stream);

  // Before the handle is released: frees what the buffer owns.
  void prepare_to_destroy(Stream* stream);

  // `self` is this buffer's handle.
  std::unique_ptr<Buffer> view(gpushim_buffer self, std::size_t offset, std::size_t bytes);

  // These throw for a view whose parent has changed, and the last two if the buffer is unallocated.
  Memory memory_if_any() const {
    if (parent_ != nullptr) check_parent();
    return {context_.load(std::memory_order_acquire),
            {address_.load(std::memory_order_relaxed), size_.load(std::memory_order_relaxed)}};
  }
  Memory memory() const {
    const Memory found = memory_if_any();
    if (found.context == nullptr) [[unlikely]]
      fail(GPUSHIM_ERROR_INVALID_STATE, "the buffer is not allocated");
    return found;
  }
  std::span<std::byte> range(std::size_t offset, std::size_t bytes) const;

  // For launches. Null wherever memory() has more to check or to say.
  void* address_if_plain(const Context& owner) const {
    const bool plain = parent_ == nullptr && context_.load(std::memory_order_acquire) == &owner;
    return plain ? address_.load(std::memory_order_relaxed) : nullptr;
  }

  LongMutex mutex;  // for changes, and for `field`
  std::optional<Field> field;

 private:
  void check_parent() const;
  void require_owner() const;
  void require_unallocated() const;
  void replace(Memory memory, bool owned);

  // Launches read these with no lock.
  std::atomic<Context*> context_ = nullptr;
  std::atomic<std::byte*> address_ = nullptr;
  std::atomic<std::size_t> size_ = 0;
  std::atomic<std::uint64_t> version_ = 0;  // of the memory; for a view, the parent's when the view was made

  bool owned_ = false;  // not so a program's array on the host
  gpushim_buffer parent_ = nullptr;
};

}  // namespace gpushim
