#include "core/stream.hpp"

#include "core/context.hpp"
#include "support/log.hpp"

namespace gpushim {

Stream::Stream(Context& owner, bool blocking, int priority)
    : context(owner), native_(owner.device().create_stream(blocking, priority)), owned_(true) {}

Stream::Stream(Context& owner, Foreign foreign) : context(owner), native_(foreign.native) {
  owner.device().check_foreign_stream(native_);
}

Stream::~Stream() {
  if (this == &context.default_stream) return;
  release_quietly([&] { context.pool.forget(*this); });
  if (owned_) release_quietly([&] { context.device().destroy_stream(native_); });
}

backend::NativeStream Stream::expose() {
  context.enter();
  return native();
}

void Stream::sync() { context.device().sync_stream(native()); }
bool Stream::done() { return context.device().stream_done(native()); }
int Stream::priority() { return context.device().priority(native_); }

void Stream::wait(Event& event) {
  if (!context.is_gpu()) return event.sync();
  if (event.context.is_gpu()) context.device().wait(native(), event.native());
}

void Stream::set_name(std::string name) {
  const std::scoped_lock lock(name_mutex_);
  if (names_.empty() || names_.front() != name) names_.push_front(std::move(name));
}

const char* Stream::name() {
  const std::scoped_lock lock(name_mutex_);
  return names_.empty() ? "" : names_.front().c_str();
}

Event::Event(Context& owner, bool timed) : context(owner), native_(owner.device().create_event(timed)), timed_(timed) {}

Event::~Event() {
  release_quietly([&] { context.device().destroy_event(native_); });
}

void Event::record(Stream* stream) {
  context.device().record(native_, stream_on(context, stream, "the event").native());
  recorded_.store(true, std::memory_order_relaxed);
}

void Event::sync() { context.device().sync_event(native_); }
bool Event::done() { return context.device().event_done(native_); }

double Event::milliseconds_since(Event& start) {
  if (&start.context != &context) refuse_other_device("the start event", start.context, "the end event", context);
  for (Event* event : {&start, this}) {
    const char* which = event == &start ? "start" : "end";
    if (!event->timed_)
      fail(GPUSHIM_ERROR_INVALID_VALUE, "the ", which, " event was made with GPUSHIM_EVENT_NO_TIMING");
    if (!event->recorded_) fail(GPUSHIM_ERROR_INVALID_STATE, "the ", which, " event was never recorded");
    event->sync();
  }
  return context.device().elapsed_milliseconds(start.native_, native_);
}

}  // namespace gpushim
