#include "core/buffer.hpp"

#include "core/memory.hpp"
#include "core/runtime.hpp"
#include "core/transfer.hpp"
#include "support/log.hpp"

namespace gpushim {
namespace {

// A new block, which is freed again if `prepare` fails.
std::span<std::byte> new_block(Context& context, std::size_t bytes, Stream* stream,
                               FunctionRef<void(std::span<std::byte>)> prepare) {
  const std::span block(static_cast<std::byte*>(allocate_device(context, bytes, stream)), bytes);
  try {
    prepare(block);
  } catch (...) {
    quietly([&] { free_device(block.data(), stream); });
    throw;
  }
  return block;
}

}  // namespace

Buffer::Buffer(Memory memory, const Field& facts) : field(facts) { replace(memory, false); }

void Buffer::require_owner() const {
  if (parent_ != nullptr) fail(GPUSHIM_ERROR_INVALID_STATE, "the buffer is a view, which has no memory of its own");
  if (field)
    fail(GPUSHIM_ERROR_INVALID_STATE, "the buffer is a field; its pool owns it, and gpushim_field_release ends it");
}

void Buffer::require_unallocated() const {
  require_owner();
  if (context_ != nullptr)
    fail(GPUSHIM_ERROR_INVALID_STATE, "the buffer is allocated already, with ", size_.load(), " bytes");
}

void Buffer::replace(Memory memory, bool owned) {
  ++version_;
  address_.store(memory.bytes.data(), std::memory_order_relaxed);
  size_.store(memory.bytes.size(), std::memory_order_relaxed);
  context_.store(memory.context, std::memory_order_release);
  owned_ = owned;
}

void Buffer::allocate(std::size_t bytes, Stream* stream) {
  const std::scoped_lock lock(mutex);
  require_unallocated();
  Context& context = stream_or_default(stream).context;
  replace({&context, {static_cast<std::byte*>(allocate_device(context, bytes, stream)), bytes}}, true);
}

void Buffer::map(std::span<std::byte> array, Stream* stream) {
  const std::scoped_lock lock(mutex);
  require_unallocated();
  Context& context = stream_or_default(stream).context;
  // With checks the host keeps a copy too, so that a missing upload or download shows there as it would on a GPU.
  if (!context.is_gpu() && !context.checking) return replace({&context, array}, false);
  const auto upload = [&](std::span<std::byte> block) {
    copy(block.data(), array.data(), array.size(), stream, Completion::on_return);
  };
  replace({&context, new_block(context, array.size(), stream, upload)}, true);
}

void Buffer::ensure(std::size_t bytes, std::uint32_t flags, Stream* stream) {
  const std::scoped_lock lock(mutex);
  const Memory old = memory_if_any();
  const bool zero_all = (flags & GPUSHIM_ENSURE_ZERO_ALL) != 0;
  if (old.context != nullptr) stream_on(*old.context, stream, "the buffer");
  if (old.context != nullptr && bytes <= old.bytes.size()) return zero(old.bytes.first(zero_all ? bytes : 0), stream);

  require_owner();
  Context& context = old.context != nullptr ? *old.context : stream_or_default(stream).context;
  const auto block = new_block(context, bytes, stream, [&](std::span<std::byte> fresh) {
    if (zero_all) return zero(fresh, stream);
    if ((flags & GPUSHIM_ENSURE_DISCARD) == 0) {
      copy(fresh.data(), old.bytes.data(), old.bytes.size(), stream, Completion::on_return);
    }
    if ((flags & GPUSHIM_ENSURE_ZERO_TAIL) != 0) zero(fresh.subspan(old.bytes.size()), stream);
  });
  const bool owned_old = owned_;
  replace({&context, block}, true);
  if (owned_old) free_device(old.bytes.data(), stream);
}

void Buffer::free(Stream* stream) {
  const std::scoped_lock lock(mutex);
  require_owner();
  const Memory old = memory_if_any();
  if (old.context == nullptr) return;
  stream_on(*old.context, stream, "the buffer");
  const bool owned_old = owned_;
  replace({}, false);
  if (owned_old) free_device(old.bytes.data(), stream);
}

void Buffer::prepare_to_destroy(Stream* stream) {
  if (parent_ == nullptr) free(stream);
}

std::unique_ptr<Buffer> Buffer::view(gpushim_buffer self, std::size_t offset, std::size_t bytes) {
  const std::scoped_lock lock(mutex);
  auto view = std::make_unique<Buffer>();
  view->replace({context_, range(offset, bytes)}, false);
  view->version_ = version_.load();
  view->parent_ = parent_ != nullptr ? parent_ : self;
  return view;
}

void Buffer::check_parent() const {
  const Pin<Buffer> parent(parent_, MayBeReleased());
  if (parent.get() == nullptr || parent->version_ != version_) {
    fail(GPUSHIM_ERROR_INVALID_STATE, "the view of ", size_.load(),
         " bytes is out of date: its parent has grown or been freed; make a new one");
  }
}

std::span<std::byte> Buffer::range(std::size_t offset, std::size_t bytes) const {
  const std::span<std::byte> whole = memory().bytes;
  if (offset > whole.size() || bytes > whole.size() - offset) {
    fail(GPUSHIM_ERROR_OUT_OF_RANGE, bytes, " bytes at offset ", offset, " pass the end of a buffer of ", whole.size(),
         " bytes");
  }
  return whole.subspan(offset, bytes);
}

}  // namespace gpushim
