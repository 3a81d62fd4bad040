// Equal blocks for a solver's fields.
#pragma once

#include "core/buffer.hpp"

namespace gpushim {

class FieldPool {
 public:
  static constexpr HandleType kHandleType = HandleType::field_pool;
  using Handle = gpushim_field_pool;

  FieldPool(Context& context, std::array<std::size_t, 3> size, std::size_t element_bytes, std::size_t width);

  // Frees the blocks and ends their fields, after the pool's own handle has ended.
  void destroy();

  // `self` is this pool's handle, and `stream_handle` the stream's.
  gpushim_field get(gpushim_field_pool self, gpushim_direction direction, gpushim_stream stream_handle, Stream* stream);
  static void release(gpushim_field field, gpushim_stream stream_handle, Stream* stream);

  gpushim_field_pool_info info();
  std::vector<std::int32_t> free_ids();

  static gpushim_field_info field_info(Buffer& field);
  static void set_direction(Buffer& field, gpushim_direction direction);
  static void set_shape(Buffer& field, std::array<std::size_t, 3> shape);
  static void set_location(Buffer& field, std::int32_t location);

 private:
  struct Slot {
    std::byte* address;
    gpushim_field field;    // null while the block is free
    gpushim_stream stream;  // on which it was last released
  };

  void orient(gpushim_field_info& info, gpushim_direction direction) const;

  Context& context_;
  gpushim_field_pool_info info_;
  std::size_t block_bytes_;
  LongMutex mutex_;
  std::vector<Slot> slots_;             // by id, less 1
  std::vector<std::int32_t> free_ids_;  // the next to be taken is last
};

}  // namespace gpushim
