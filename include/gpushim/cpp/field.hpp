// A pool of equal blocks for 3-D fields.
#pragma once

#include <array>

#include "memory.hpp"

namespace gpushim {
inline namespace v1 {

template <class T>
class FieldPool;

// A block on loan, which must not outlive its pool. The span is the whole block.
template <class T>
class Field : public detail::OwnedSpan<T, gpushim_field, gpushim_field_release> {
 public:
  Field() = default;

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

  // The destructor releases on the default stream. Call this if the field's last use was on another.
  void release(gpushim_stream stream = nullptr) { this->release_on(stream); }

 private:
  friend class FieldPool<T>;
  explicit Field(gpushim_field field) {
    this->owned_.reset(field);
    this->find_span();
  }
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
    return Field<T>(detail::get<gpushim_field>(gpushim_field_get, handle(), direction, stream));
  }

 private:
  detail::Owned<gpushim_field_pool, gpushim_field_pool_destroy> pool_;
};

}  // namespace v1
}  // namespace gpushim
