#include <algorithm>

#include "api/entry.hpp"
#include "core/field_pool.hpp"
#include "core/runtime.hpp"

using namespace gpushim;
using namespace gpushim::api;

gpushim_status gpushim_field_pool_create(size_t nx, size_t ny, size_t nz, size_t element_bytes, size_t width,
                                         gpushim_field_pool* pool) {
  return enter(__func__, [&] {
    gpushim_field_pool& out = result(pool, "pool");
    const std::array extents = {size(nx, "nx"), size(ny, "ny"), size(nz, "nz")};
    out = make_handle(std::make_unique<FieldPool>(thread_context(), extents, size(element_bytes, "element_bytes"),
                                                  size(width, "width")));
  });
}

gpushim_status gpushim_field_pool_destroy(gpushim_field_pool pool) {
  return enter(__func__, [&] {
    if (pool != nullptr) take_handle<FieldPool>(pool)->destroy();
  });
}

gpushim_status gpushim_field_pool_query(gpushim_field_pool pool, gpushim_field_pool_info* info) {
  return enter(__func__, [&] { store_sized(info, Pin<FieldPool>(pool)->info()); });
}

gpushim_status gpushim_field_pool_free_ids(gpushim_field_pool pool, int32_t* ids, size_t capacity, size_t* count) {
  return enter(__func__, [&] {
    size_t& out = result(count, "count");
    const std::vector<int32_t> all = Pin<FieldPool>(pool)->free_ids();
    if (size(capacity, "capacity") != 0) std::copy_n(all.begin(), std::min(capacity, all.size()), required(ids, "ids"));
    out = all.size();
  });
}

gpushim_status gpushim_field_get(gpushim_field_pool pool, gpushim_direction direction, gpushim_stream stream,
                                 gpushim_field* field) {
  return enter(__func__, [&] {
    gpushim_field& out = result(field, "field");
    out = Pin<FieldPool>(pool)->get(pool, direction, stream, Given(stream).get());
  });
}

gpushim_status gpushim_field_release(gpushim_field field, gpushim_stream stream) {
  return enter(__func__, [&] {
    if (field != nullptr) FieldPool::release(field, stream, Given(stream).get());
  });
}

gpushim_status gpushim_field_query(gpushim_field field, gpushim_field_info* info) {
  return enter(__func__, [&] { store_sized(info, FieldPool::field_info(*Pin<Buffer>(field))); });
}

gpushim_status gpushim_field_set_direction(gpushim_field field, gpushim_direction direction) {
  return enter(__func__, [&] { FieldPool::set_direction(*Pin<Buffer>(field), direction); });
}

gpushim_status gpushim_field_set_shape(gpushim_field field, size_t n1, size_t n2, size_t n3) {
  return enter(__func__,
               [&] { FieldPool::set_shape(*Pin<Buffer>(field), {size(n1, "n1"), size(n2, "n2"), size(n3, "n3")}); });
}

gpushim_status gpushim_field_set_location(gpushim_field field, int32_t location) {
  return enter(__func__, [&] { FieldPool::set_location(*Pin<Buffer>(field), location); });
}
