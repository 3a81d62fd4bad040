#include "api/entry.hpp"
#include "core/runtime.hpp"

using namespace gpushim;
using namespace gpushim::api;

namespace {

// Runs `body` on the stream, or on the thread's default one.
template <class Body>
gpushim_status with_stream(const char* call, gpushim_stream stream, const Body& body) {
  return enter(call, [&] { body(stream_or_default(Given(stream).get())); });
}

}  // namespace

gpushim_status gpushim_stream_create(uint32_t flags, int priority, gpushim_stream* stream) {
  return enter(__func__, [&] {
    gpushim_stream& out = result(stream, "stream");
    const bool blocking = flags_within(flags, GPUSHIM_STREAM_NON_BLOCKING) == 0;
    out = make_handle(std::make_unique<Stream>(thread_context(), blocking, priority));
  });
}

gpushim_status gpushim_stream_wrap(void* native, gpushim_stream* stream) {
  return enter(__func__, [&] {
    gpushim_stream& out = result(stream, "stream");
    out = make_handle(std::make_unique<Stream>(thread_context(), Stream::Foreign{native}));
  });
}

gpushim_status gpushim_stream_destroy(gpushim_stream stream) {
  return enter(__func__, [&] {
    if (stream != nullptr) take_handle<Stream>(stream);
  });
}

gpushim_status gpushim_stream_sync(gpushim_stream stream) {
  return with_stream(__func__, stream, [](Stream& on) { on.sync(); });
}

gpushim_status gpushim_stream_query(gpushim_stream stream, int* done) {
  return with_stream(__func__, stream, [&](Stream& on) { *required(done, "done") = on.done() ? 1 : 0; });
}

gpushim_status gpushim_stream_wait(gpushim_stream stream, gpushim_event event) {
  return with_stream(__func__, stream, [&](Stream& on) { on.wait(*Pin<Event>(event)); });
}

gpushim_status gpushim_stream_set_name(gpushim_stream stream, const char* name) {
  return with_stream(__func__, stream, [&](Stream& on) { on.set_name(required(name, "name")); });
}

gpushim_status gpushim_stream_name(gpushim_stream stream, const char** name) {
  return with_stream(__func__, stream, [&](Stream& on) { *required(name, "name") = on.name(); });
}

gpushim_status gpushim_stream_priority(gpushim_stream stream, int* priority) {
  return with_stream(__func__, stream, [&](Stream& on) { *required(priority, "priority") = on.priority(); });
}

gpushim_status gpushim_stream_device(gpushim_stream stream, int* device) {
  return with_stream(__func__, stream, [&](Stream& on) { *required(device, "device") = on.context.number; });
}

gpushim_status gpushim_stream_native(gpushim_stream stream, void** native) {
  return with_stream(__func__, stream, [&](Stream& on) { *required(native, "native") = on.expose(); });
}

gpushim_status gpushim_event_create(uint32_t flags, gpushim_event* event) {
  return enter(__func__, [&] {
    gpushim_event& out = result(event, "event");
    const bool timed = flags_within(flags, GPUSHIM_EVENT_NO_TIMING) == 0;
    out = make_handle(std::make_unique<Event>(thread_context(), timed));
  });
}

gpushim_status gpushim_event_destroy(gpushim_event event) {
  return enter(__func__, [&] {
    if (event != nullptr) take_handle<Event>(event);
  });
}

gpushim_status gpushim_event_record(gpushim_event event, gpushim_stream stream) {
  return enter(__func__, [&] { Pin<Event>(event)->record(Given(stream).get()); });
}

gpushim_status gpushim_event_sync(gpushim_event event) {
  return enter(__func__, [&] { Pin<Event>(event)->sync(); });
}

gpushim_status gpushim_event_query(gpushim_event event, int* done) {
  return enter(__func__, [&] { *required(done, "done") = Pin<Event>(event)->done() ? 1 : 0; });
}

gpushim_status gpushim_event_elapsed(gpushim_event first, gpushim_event last, double* milliseconds) {
  return enter(__func__, [&] {
    *required(milliseconds, "milliseconds") = Pin<Event>(last)->milliseconds_since(*Pin<Event>(first));
  });
}

gpushim_status gpushim_event_native(gpushim_event event, void** native) {
  return enter(__func__, [&] {
    const Pin<Event> pinned(event);
    *required(native, "native") = pinned->context.is_gpu() ? pinned->native() : nullptr;
  });
}
