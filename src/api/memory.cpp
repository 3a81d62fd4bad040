#include "core/memory.hpp"

#include "api/entry.hpp"
#include "core/runtime.hpp"
#include "core/transfer.hpp"

using namespace gpushim;
using namespace gpushim::api;

namespace {

Section checked_section(void* to, const ptrdiff_t* to_strides, const void* from, const ptrdiff_t* from_strides,
                        size_t element_bytes, int rank, const size_t* extents) {
  const std::span all(one_of(rank, 0, GPUSHIM_MAX_RANK, "rank") == 0 ? extents : required(extents, "extents"),
                      static_cast<size_t>(rank));
  for (const size_t extent : all) size(extent, "extents");
  const Section section = make_section(to, to_strides, from, from_strides, size(element_bytes, "element_bytes"), all);
  if (section.row_bytes != 0) {
    required(to, "to");
    required(from, "from");
  }
  return section;
}

gpushim_attach checked_attach(gpushim_attach attach, bool single) {
  if (attach == GPUSHIM_ATTACH_GLOBAL || attach == GPUSHIM_ATTACH_HOST || (single && attach == GPUSHIM_ATTACH_SINGLE)) {
    return attach;
  }
  fail(GPUSHIM_ERROR_INVALID_VALUE, "the argument 'attach' is ", attach,
       "; valid values: GPUSHIM_ATTACH_GLOBAL, GPUSHIM_ATTACH_HOST and, for gpushim_managed_attach, "
       "GPUSHIM_ATTACH_SINGLE");
}

}  // namespace

gpushim_status gpushim_malloc(size_t bytes, gpushim_stream stream, void** address) {
  return enter(__func__, [&] {
    void*& out = result(address, "address");
    const Given on(stream);
    out = allocate_device(stream_or_default(on.get()).context, size(bytes, "bytes"), on.get());
  });
}

gpushim_status gpushim_free(void* address, gpushim_stream stream) {
  return enter(__func__, [&] { free_device(address, Given(stream).get()); });
}

gpushim_status gpushim_copy(void* to, const void* from, size_t bytes, gpushim_stream stream) {
  return enter(__func__, [&] { copy(to, from, size(bytes, "bytes"), Given(stream).get(), Completion::on_return); });
}

gpushim_status gpushim_copy_async(void* to, const void* from, size_t bytes, gpushim_stream stream) {
  return enter(__func__, [&] { copy(to, from, size(bytes, "bytes"), Given(stream).get(), Completion::on_sync); });
}

gpushim_status gpushim_copy_strided(void* to, const ptrdiff_t* to_strides, const void* from,
                                    const ptrdiff_t* from_strides, size_t element_bytes, int rank,
                                    const size_t* extents, gpushim_stream stream) {
  return enter(__func__, [&] {
    copy(checked_section(to, to_strides, from, from_strides, element_bytes, rank, extents), Given(stream).get(),
         Completion::on_return);
  });
}

gpushim_status gpushim_copy_strided_async(void* to, const ptrdiff_t* to_strides, const void* from,
                                          const ptrdiff_t* from_strides, size_t element_bytes, int rank,
                                          const size_t* extents, gpushim_stream stream) {
  return enter(__func__, [&] {
    copy(checked_section(to, to_strides, from, from_strides, element_bytes, rank, extents), Given(stream).get(),
         Completion::on_sync);
  });
}

gpushim_status gpushim_fill(void* address, const void* value, size_t value_bytes, size_t count, gpushim_stream stream) {
  return enter(__func__, [&] { fill(address, value, value_bytes, count, Given(stream).get()); });
}

gpushim_status gpushim_pinned_malloc(size_t bytes, void** address) {
  return enter(__func__, [&] {
    void*& out = result(address, "address");
    out = allocate_shared(GPUSHIM_MEMORY_PINNED, size(bytes, "bytes"), 0);
  });
}

gpushim_status gpushim_pinned_free(void* address) {
  return enter(__func__, [&] { free_shared(GPUSHIM_MEMORY_PINNED, address); });
}

gpushim_status gpushim_pinned_register(void* address, size_t bytes) {
  return enter(__func__, [&] {
    if (size(bytes, "bytes") != 0) register_pinned({static_cast<std::byte*>(required(address, "address")), bytes});
  });
}

gpushim_status gpushim_pinned_unregister(void* address) {
  return enter(__func__, [&] { unregister_pinned(address); });
}

gpushim_status gpushim_managed_malloc(size_t bytes, gpushim_attach attach, void** address) {
  return enter(__func__, [&] {
    void*& out = result(address, "address");
    out = allocate_shared(GPUSHIM_MEMORY_MANAGED, size(bytes, "bytes"), checked_attach(attach, false));
  });
}

gpushim_status gpushim_managed_free(void* address) {
  return enter(__func__, [&] { free_shared(GPUSHIM_MEMORY_MANAGED, address); });
}

gpushim_status gpushim_managed_attach(void* address, gpushim_attach attach, gpushim_stream stream) {
  return enter(__func__, [&] { attach_managed(address, checked_attach(attach, true), Given(stream).get()); });
}

gpushim_status gpushim_managed_prefetch(const void* address, size_t bytes, int device, gpushim_stream stream) {
  return enter(__func__, [&] { prefetch_managed(address, size(bytes, "bytes"), device, Given(stream).get()); });
}

gpushim_status gpushim_pointer_query(const void* address, gpushim_pointer_info* info) {
  return enter(__func__, [&] {
    const Place place = locate(address);
    const int device = place.context != nullptr ? place.context->number : GPUSHIM_DEVICE_HOST;
    store_sized(info, {0, place.kind, device, place.block.data(), place.block.size()});
  });
}

gpushim_status gpushim_pool_query(int device, gpushim_pool_info* info) {
  return enter(__func__, [&] { store_sized(info, Runtime::get().context(device).pool.info()); });
}

gpushim_status gpushim_pool_trim(int device, size_t keep_bytes) {
  return enter(__func__, [&] { Runtime::get().context(device).pool.trim(size(keep_bytes, "keep_bytes")); });
}

gpushim_status gpushim_pool_set_limit(int device, size_t idle_bytes) {
  return enter(__func__, [&] { Runtime::get().context(device).pool.set_limit(size(idle_bytes, "idle_bytes")); });
}
