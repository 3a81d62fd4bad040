// A pool of equal blocks for 3-D fields.
#pragma once

#include <array>

#include "memory.hpp"

namespace gpushim {
inline namespace v1 {

template <class T>
class FieldPool;

namespace detail {

// The stream may have been destroyed with work still on it. Then all of its device's work is waited for.
struct WaitFor {
  int device;

  void operator()(gpushim_stream stream) const noexcept {
    int current = device;
    if (gpushim_stream_sync(stream) == GPUSHIM_OK || gpushim_device_get(&current) != GPUSHIM_OK) return;
    if (current != device) gpushim_device_set(device);
    gpushim_device_sync();
    if (current != device) gpushim_device_set(current);
  }
};

}  // namespace detail

// A block on loan, which must not outlive its pool. The span is the whole block.
template <class T>
class Field : public detail::OwnedSpan<T, gpushim_field, gpushim_field_release> {
 public:
  Field() = default;
  Field(Field&&) noexcept = default;
  Field& operator=(Field&& other) noexcept {
    taken_for_ = std::move(other.taken_for_);  // waits, before the block goes back
    Field::OwnedSpan::operator=(std::move(other));
    return *this;
  }

  gpushim_field_info info() const { return detail::query<gpushim_field_info>(gpushim_field_query, this->handle()); }
  std::array<std::size_t, 3> shape() const {
    const gpushim_field_info found = info();
    return {found.shape[0], found.shape[1], found.shape[2]};
  }

  void set_direction(gpushim_direction way) const { check(gpushim_field_set_direction(this->handle(), way)); }
  void set_location(std::int32_t location) const { check(gpushim_field_set_location(this->handle(), location)); }
  void set_shape(const std::array<std::size_t, 3>& n) const {
    check(gpushim_field_set_shape(this->handle(), n[0], n[1], n[2]));
  }

  // Gives the block back after its last use on the stream, without waiting. The destructor releases on the default
  // stream, and first waits for the one that the field was taken for.
  void release(gpushim_stream stream = nullptr) {
    this->release_on(stream);
    [[maybe_unused]] const auto* const forgotten = taken_for_.release();
  }

 private:
  friend class FieldPool<T>;
  Field(gpushim_field field, gpushim_stream stream) {
    this->owned_.reset(field);
    if (stream != nullptr) taken_for_ = {stream, detail::WaitFor{detail::get<int>(gpushim_stream_device, stream)}};
    this->find_span();
  }

  std::unique_ptr<std::remove_pointer_t<gpushim_stream>, detail::WaitFor> taken_for_;
};

template <class T>
class FieldPool {
 public:
  // nx and ny are padded to a multiple of `width`; 0 means 32 on a GPU and 16 on the host.
  FieldPool(std::size_t nx, std::size_t ny, std::size_t nz, std::size_t width = 0)
      : pool_(detail::get<gpushim_field_pool>(gpushim_field_pool_create, nx, ny, nz, sizeof(T), width)) {}

  gpushim_field_pool handle() const noexcept { return pool_.get(); }
  gpushim_field_pool_info info() const {
    return detail::query<gpushim_field_pool_info>(gpushim_field_pool_query, handle());
  }

  Field<T> get(gpushim_direction direction = GPUSHIM_DIRECTION_CARTESIAN, gpushim_stream stream = nullptr) const {
    return Field<T>(detail::get<gpushim_field>(gpushim_field_get, handle(), direction, stream), stream);
  }

  // The ids of the free blocks, the next to be taken first.
  std::vector<std::int32_t> free_ids() const {
    for (std::vector<std::int32_t> ids;;) {
      const std::size_t room = ids.size();
      ids.resize(detail::get<std::size_t>(gpushim_field_pool_free_ids, handle(), ids.data(), room));
      if (ids.size() <= room) return ids;
    }
  }

 private:
  detail::Owned<gpushim_field_pool, gpushim_field_pool_destroy> pool_;
};

}  // namespace v1
}  // namespace gpushim
