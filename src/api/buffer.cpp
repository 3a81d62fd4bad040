#include "core/buffer.hpp"

#include "api/entry.hpp"
#include "core/transfer.hpp"

using namespace gpushim;
using namespace gpushim::api;

namespace {

std::span<std::byte> range(gpushim_buffer buffer, size_t offset, size_t bytes) {
  return Pin<Buffer>(buffer)->range(size(offset, "offset"), size(bytes, "bytes"));
}

gpushim_status upload(const char* call, gpushim_buffer buffer, size_t offset, const void* from, size_t bytes,
                      gpushim_stream stream, Completion completion) {
  return enter(call, [&] { copy(range(buffer, offset, bytes).data(), from, bytes, Given(stream).get(), completion); });
}

gpushim_status download(const char* call, gpushim_buffer buffer, size_t offset, void* to, size_t bytes,
                        gpushim_stream stream, Completion completion) {
  return enter(call, [&] { copy(to, range(buffer, offset, bytes).data(), bytes, Given(stream).get(), completion); });
}

}  // namespace

gpushim_status gpushim_buffer_create(gpushim_buffer* buffer) {
  return enter(__func__, [&] {
    gpushim_buffer& out = result(buffer, "buffer");
    out = make_handle(std::make_unique<Buffer>());
  });
}

gpushim_status gpushim_buffer_destroy(gpushim_buffer buffer, gpushim_stream stream) {
  return enter(__func__, [&] {
    if (buffer == nullptr) return;
    Pin<Buffer>(buffer)->prepare_to_destroy(Given(stream).get());
    take_handle<Buffer>(buffer);
  });
}

gpushim_status gpushim_buffer_allocate(gpushim_buffer buffer, size_t bytes, gpushim_stream stream) {
  return enter(__func__, [&] { Pin<Buffer>(buffer)->allocate(size(bytes, "bytes"), Given(stream).get()); });
}

gpushim_status gpushim_buffer_map(gpushim_buffer buffer, void* array, size_t bytes, gpushim_stream stream) {
  return enter(__func__, [&] {
    if (size(bytes, "bytes") != 0) required(array, "array");
    Pin<Buffer>(buffer)->map({static_cast<std::byte*>(array), bytes}, Given(stream).get());
  });
}

gpushim_status gpushim_buffer_free(gpushim_buffer buffer, gpushim_stream stream) {
  return enter(__func__, [&] { Pin<Buffer>(buffer)->free(Given(stream).get()); });
}

gpushim_status gpushim_buffer_ensure(gpushim_buffer buffer, size_t bytes, uint32_t flags, gpushim_stream stream) {
  return enter(__func__, [&] {
    flags_within(flags, GPUSHIM_ENSURE_DISCARD | GPUSHIM_ENSURE_ZERO_TAIL | GPUSHIM_ENSURE_ZERO_ALL);
    Pin<Buffer>(buffer)->ensure(size(bytes, "bytes"), flags, Given(stream).get());
  });
}

gpushim_status gpushim_buffer_view(gpushim_buffer parent, size_t offset, size_t bytes, gpushim_buffer* view) {
  return enter(__func__, [&] {
    gpushim_buffer& out = result(view, "view");
    out = make_handle(Pin<Buffer>(parent)->view(parent, size(offset, "offset"), size(bytes, "bytes")));
  });
}

gpushim_status gpushim_buffer_allocated(gpushim_buffer buffer, int* allocated) {
  return enter(__func__, [&] {
    int& out = result(allocated, "allocated");
    out = Pin<Buffer>(buffer)->memory_if_any().context != nullptr ? 1 : 0;
  });
}

gpushim_status gpushim_buffer_size(gpushim_buffer buffer, size_t* bytes) {
  return enter(__func__, [&] {
    size_t& out = result(bytes, "bytes");
    out = Pin<Buffer>(buffer)->memory_if_any().bytes.size();
  });
}

gpushim_status gpushim_buffer_address(gpushim_buffer buffer, void** address) {
  return enter(__func__, [&] {
    void*& out = result(address, "address");
    out = range(buffer, 0, 0).data();
  });
}

gpushim_status gpushim_buffer_range(gpushim_buffer buffer, size_t offset, size_t bytes, void** address) {
  return enter(__func__, [&] {
    void*& out = result(address, "address");
    out = range(buffer, offset, bytes).data();
  });
}

gpushim_status gpushim_buffer_zero(gpushim_buffer buffer, size_t offset, size_t bytes, gpushim_stream stream) {
  return enter(__func__, [&] { zero(range(buffer, offset, bytes), Given(stream).get()); });
}

gpushim_status gpushim_buffer_fill(gpushim_buffer buffer, size_t offset, const void* value, size_t value_bytes,
                                   size_t count, gpushim_stream stream) {
  return enter(__func__, [&] {
    fill(range(buffer, offset, fill_bytes(value, value_bytes, count)).data(), value, value_bytes, count,
         Given(stream).get());
  });
}

gpushim_status gpushim_buffer_upload(gpushim_buffer buffer, size_t offset, const void* from, size_t bytes,
                                     gpushim_stream stream) {
  return upload(__func__, buffer, offset, from, bytes, stream, Completion::on_return);
}

gpushim_status gpushim_buffer_upload_async(gpushim_buffer buffer, size_t offset, const void* from, size_t bytes,
                                           gpushim_stream stream) {
  return upload(__func__, buffer, offset, from, bytes, stream, Completion::on_sync);
}

gpushim_status gpushim_buffer_download(gpushim_buffer buffer, size_t offset, void* to, size_t bytes,
                                       gpushim_stream stream) {
  return download(__func__, buffer, offset, to, bytes, stream, Completion::on_return);
}

gpushim_status gpushim_buffer_download_async(gpushim_buffer buffer, size_t offset, void* to, size_t bytes,
                                             gpushim_stream stream) {
  return download(__func__, buffer, offset, to, bytes, stream, Completion::on_sync);
}

gpushim_status gpushim_buffer_copy(gpushim_buffer to, size_t to_offset, gpushim_buffer from, size_t from_offset,
                                   size_t bytes, gpushim_stream stream) {
  return enter(__func__, [&] {
    copy(range(to, to_offset, bytes).data(), range(from, from_offset, bytes).data(), bytes, Given(stream).get(),
         Completion::on_return);
  });
}
