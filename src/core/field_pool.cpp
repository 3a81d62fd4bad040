#include "core/field_pool.hpp"

#include <algorithm>

#include "core/context.hpp"
#include "core/memory.hpp"

namespace gpushim {
namespace {

constexpr std::size_t kGpuWidth = 32;
constexpr std::size_t kHostWidth = 16;

std::size_t bytes_of(std::span<const std::size_t, 3> shape, std::size_t element_bytes) {
  auto bytes = static_cast<std::ptrdiff_t>(element_bytes);
  for (const std::size_t extent : shape) {
    if (__builtin_mul_overflow(bytes, extent, &bytes)) {
      fail(GPUSHIM_ERROR_INVALID_VALUE, "a field of ", shape[0], " x ", shape[1], " x ", shape[2],
           " is larger than any memory");
    }
  }
  return static_cast<std::size_t>(bytes);
}

Buffer::Field& facts_of(Buffer& buffer) {
  if (!buffer.field) fail(GPUSHIM_ERROR_INVALID_HANDLE, "the buffer is not a field");
  return *buffer.field;
}

}  // namespace

FieldPool::FieldPool(Context& context, std::array<std::size_t, 3> size, std::size_t element_bytes, std::size_t width)
    : context_(context) {
  if (element_bytes == 0) fail(GPUSHIM_ERROR_INVALID_VALUE, "an element cannot have 0 bytes");
  if (width == 0) width = context.is_gpu() ? kGpuWidth : kHostWidth;
  const auto pad = [&](std::size_t extent) { return divide_up(extent, width) * width; };
  info_ = {sizeof info_, {pad(size[0]), pad(size[1]), size[2]}, width, element_bytes, 0};
  block_bytes_ = bytes_of(info_.padded, element_bytes);
}

void FieldPool::destroy() {
  std::exception_ptr first_failure;
  for (const Slot& slot : slots_) {
    if (slot.field != nullptr) take_handle<Buffer>(slot.field);
    try {
      free_device(slot.address, nullptr);
    } catch (...) {
      if (!first_failure) first_failure = std::current_exception();
    }
  }
  if (first_failure) std::rethrow_exception(first_failure);
}

void FieldPool::orient(gpushim_field_info& info, gpushim_direction direction) const {
  if (direction < GPUSHIM_DIRECTION_X || direction > GPUSHIM_DIRECTION_CARTESIAN) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "the direction is ", direction,
         "; valid values: 1 (X), 2 (Y), 3 (Z), 4 (Cartesian)");
  }
  const auto& [nx, ny, nz] = info_.padded;
  const std::size_t width = info_.width;
  const std::size_t shapes[][3] = {
      {width, nx, ny * nz / width}, {width, ny, nx * nz / width}, {width, nz, nx * ny / width}, {nx, ny, nz}};
  std::ranges::copy(shapes[direction - GPUSHIM_DIRECTION_X], info.shape);
  info.direction = direction;
}

gpushim_field FieldPool::get(gpushim_field_pool self, gpushim_direction direction, gpushim_stream stream_handle,
                             Stream* stream) {
  stream_on(context_, stream, "the field pool");
  gpushim_field_info info{.size = sizeof info, .element_bytes = info_.element_bytes};
  orient(info, direction);
  const std::scoped_lock lock(mutex_);
  if (free_ids_.empty()) {
    // With room made first, neither this nor a release can fail halfway.
    slots_.reserve(std::bit_ceil(slots_.size() + 1));
    free_ids_.reserve(slots_.capacity());
    slots_.push_back(
        {static_cast<std::byte*>(allocate_device(context_, block_bytes_, stream)), nullptr, stream_handle});
    free_ids_.push_back(static_cast<std::int32_t>(slots_.size()));
  }
  info.id = free_ids_.back();
  Slot& slot = slots_[static_cast<std::size_t>(info.id) - 1];
  if (slot.stream != stream_handle) context_.sync();
  slot.field = make_handle(
      std::make_unique<Buffer>(Buffer::Memory{&context_, {slot.address, block_bytes_}}, Buffer::Field{self, info}));
  free_ids_.pop_back();
  return slot.field;
}

void FieldPool::release(gpushim_field field, gpushim_stream stream_handle, Stream* stream) {
  gpushim_field_pool owner = facts_of(*Pin<Buffer>(field)).pool;
  const Pin<FieldPool> pool(owner);
  stream_on(pool->context_, stream, "the field");
  const std::int32_t id = take_handle<Buffer>(field)->field->info.id;
  const std::scoped_lock lock(pool->mutex_);
  Slot& slot = pool->slots_[static_cast<std::size_t>(id) - 1];
  slot.field = nullptr;
  slot.stream = stream_handle;
  pool->free_ids_.push_back(id);
}

gpushim_field_pool_info FieldPool::info() {
  const std::scoped_lock lock(mutex_);
  gpushim_field_pool_info info = info_;
  info.blocks = slots_.size();
  return info;
}

std::vector<std::int32_t> FieldPool::free_ids() {
  const std::scoped_lock lock(mutex_);
  return {free_ids_.rbegin(), free_ids_.rend()};
}

gpushim_field_info FieldPool::field_info(Buffer& field) {
  const std::scoped_lock lock(field.mutex);
  return facts_of(field).info;
}

void FieldPool::set_direction(Buffer& field, gpushim_direction direction) {
  const std::scoped_lock lock(field.mutex);
  Buffer::Field& facts = facts_of(field);
  Pin<FieldPool>(facts.pool)->orient(facts.info, direction);
}

void FieldPool::set_shape(Buffer& field, std::array<std::size_t, 3> shape) {
  const std::scoped_lock lock(field.mutex);
  gpushim_field_info& info = facts_of(field).info;
  field.range(0, bytes_of(shape, info.element_bytes));
  std::ranges::copy(shape, info.shape);
}

void FieldPool::set_location(Buffer& field, std::int32_t location) {
  const std::scoped_lock lock(field.mutex);
  facts_of(field).info.location = location;
}

}  // namespace gpushim
