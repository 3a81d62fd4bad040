// The fake driver's streams and events.
#include <algorithm>
#include <chrono>

#include "fake/fake.hpp"

namespace fake {
namespace {

using Clock = std::chrono::steady_clock;

struct Event {
  bool timed;
  Point point;
  std::shared_ptr<Clock::time_point> reached;
};

using StreamHandle = std::shared_ptr<Stream>;

int with_event(const char* function, void* handle, const std::function<int(Event&)>& body) {
  return in_context(function, [&](Context&) {
    return driver().objects.contains(handle) ? body(*static_cast<Event*>(handle)) : kInvalidHandle;
  });
}

// Not ready, and a step nearer, so that a program that polls gets there.
int query(const Point& point) {
  if (point.done()) return kOk;
  Point{point.stream, point.stream->finished + 1}.run();
  return kNotReady;
}

}  // namespace

bool Point::done() const { return stream == nullptr || stream->finished >= count; }

void Point::run() const {
  while (!done()) {
    const Stream::Work work = std::move(stream->pending.front());
    for (const Point& earlier : work.after) earlier.run();
    if (stream->context->fault == 0) work.body();
    stream->pending.pop_front();
    ++stream->finished;
  }
}

void Stream::add(std::function<void()> body, std::vector<Point> after) {
  if (this == context->legacy.get()) {
    for (const auto& other : context->streams) {
      if (other->blocking) after.push_back(other->end());
    }
  } else if (blocking) {
    after.push_back(context->legacy->end());
  }
  pending.push_back({std::move(after), std::move(body)});
}

// The newest stream first, which is the order that programs least expect.
void Context::sync() {
  for (std::size_t i = streams.size(); i-- > 0;) streams[i]->end().run();
  legacy->end().run();
  std::erase_if(streams, [](const auto& stream) { return stream.use_count() == 1; });
}

int on_stream(const char* function, void* handle, const std::function<int(Stream&)>& body) {
  return in_context(function, [&](Context& context) -> int {
    if (handle == nullptr) return body(*context.legacy);
    if (!driver().objects.contains(handle)) return kInvalidHandle;
    Stream& stream = **static_cast<StreamHandle*>(handle);
    return stream.context == &context ? body(stream) : kInvalidHandle;
  });
}

FAKE_EXPORT int cuStreamCreateWithPriority(void** handle, unsigned flags, int priority) {
  return in_context(__func__, [&](Context& context) {
    const auto& stream = context.streams.emplace_back(std::make_shared<Stream>());
    stream->context = &context;
    stream->blocking = (flags & 1U) == 0;
    stream->priority = std::clamp(priority, -5, 0);
    return create(handle, new StreamHandle(stream));
  });
}

FAKE_EXPORT int cuStreamDestroy_v2(void* handle) {
  return enter(__func__, [&] { return destroy<StreamHandle>(handle); });
}

FAKE_EXPORT int cuStreamGetCtx(void* handle, void** context) {
  return enter(__func__, [&] {
    if (!driver().objects.contains(handle)) return kInvalidHandle;
    *context = (*static_cast<StreamHandle*>(handle))->context;
    return kOk;
  });
}

FAKE_EXPORT int cuStreamGetPriority(void* handle, int* priority) {
  return on_stream(__func__, handle, [&](Stream& stream) {
    *priority = stream.priority;
    return kOk;
  });
}

FAKE_EXPORT int cuStreamSynchronize(void* handle) {
  return on_stream(__func__, handle, [&](Stream& stream) {
    if (handle == nullptr) stream.add([] {});  // the default stream waits for the blocking ones too
    stream.end().run();
    return kOk;
  });
}

FAKE_EXPORT int cuStreamQuery(void* handle) {
  return on_stream(__func__, handle, [](Stream& stream) { return query(stream.end()); });
}

FAKE_EXPORT int cuStreamWaitEvent(void* handle, void* event, unsigned /*flags*/) {
  return on_stream(__func__, handle, [&](Stream& stream) {
    stream.add([] {}, {static_cast<Event*>(event)->point});
    return kOk;
  });
}

FAKE_EXPORT int cuEventCreate(void** handle, unsigned flags) {
  return in_context(__func__, [&](Context&) { return create(handle, new Event{(flags & 2U) == 0, {}, {}}); });
}

FAKE_EXPORT int cuEventDestroy_v2(void* handle) {
  return enter(__func__, [&] { return destroy<Event>(handle); });
}

FAKE_EXPORT int cuEventRecord(void* handle, void* stream_handle) {
  return on_stream(__func__, stream_handle, [&](Stream& stream) {
    auto& event = *static_cast<Event*>(handle);
    event.reached = std::make_shared<Clock::time_point>();
    stream.add([reached = event.reached] { *reached = Clock::now(); });
    event.point = stream.end();
    return kOk;
  });
}

FAKE_EXPORT int cuEventSynchronize(void* handle) {
  return with_event(__func__, handle, [](Event& event) {
    event.point.run();
    return kOk;
  });
}

FAKE_EXPORT int cuEventQuery(void* handle) {
  return with_event(__func__, handle, [](Event& event) { return query(event.point); });
}

FAKE_EXPORT int cuEventElapsedTime(float* milliseconds, void* start_handle, void* end_handle) {
  return with_event(__func__, start_handle, [&](Event& start) {
    const auto& end = *static_cast<Event*>(end_handle);
    if (!start.timed || !end.timed || !start.reached || !end.reached) return kInvalidHandle;
    if (!start.point.done() || !end.point.done()) return kNotReady;
    *milliseconds = std::chrono::duration<float, std::milli>(*end.reached - *start.reached).count();
    return kOk;
  });
}

}  // namespace fake
