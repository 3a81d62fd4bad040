#include "core/stream.hpp"

#include "core/context.hpp"
#include "core/profile.hpp"
#include "support/log.hpp"

namespace gpushim {

namespace {

constinit std::atomic<unsigned> streams_made = 0;

}  // namespace

Stream::Stream(Context& owner, bool is_blocking)
    : context(owner), blocking(is_blocking), number(streams_made++), batches_(owner.batches), profiled_(profiling()) {}

Stream::Stream(Context& owner, bool is_blocking, int priority) : Stream(owner, is_blocking) {
  native_ = owner.device().create_stream(is_blocking, priority);
  owned_ = true;
}

Stream::Stream(Context& owner, Foreign foreign) : Stream(owner) {
  owner.device().check_foreign_stream(foreign.native);
  native_ = foreign.native;
  exposed_ = true;
}

Stream::~Stream() {
  if (this == &context.default_stream) return;
  // Until the pool has forgotten the stream, other threads may reach its batch through it.
  if (batch_ != nullptr) quietly([&] { batch_.load()->close(); });
  context.pool.forget(*this);
  if (batch_ != nullptr) batches_.remove(*batch_);
  if (owned_) context.device().destroy_stream(native_);
}

backend::NativeStream Stream::expose() {
  context.enter();
  exposed_ = true;
  return native();
}

// Also a wrapper of it, whose native handle is NULL or the vendors' constant 1.
bool Stream::is_default() const { return reinterpret_cast<std::uintptr_t>(native_) <= 1; }

Batch& Stream::batch() { return batches_.of(batch_, native_, blocking); }

bool Stream::recording() const {
  const Batch* const batch = batch_;
  if (batch == nullptr || !batch->open() || !context.is_gpu() || context.checking || profiled_) return false;
  // Foreign work could overtake what is recorded. Other streams look for the default stream's batch only on itself.
  return !exposed_ || (batch->shared() && !is_per_thread() && (!is_default() || this == &context.default_stream));
}

void Stream::submit_other_streams_work() {
  if (is_default()) return batches_.submit_blocking(batch_);
  if (Batch* const batch = blocking ? context.default_stream.batch_.load() : nullptr) batch->submit();
}

void Stream::submit_earlier_work() {
  submit_other_streams_work();
  if (Batch* const batch = batch_) batch->submit();
}

void Stream::launch_watched(const Launchable& kernel, const backend::Launch& launch) {
  if (recording()) {
    context.enter();
    submit_other_streams_work();
    return batch_.load()->record(kernel, launch);
  }
  const profile::Work work(*this, "kernel", kernel.name);
  kernel.launch(launch, native());
}

void Stream::sync() { context.device().sync_stream(native()); }
bool Stream::done() { return context.device().stream_done(native()); }
int Stream::priority() { return context.device().priority(native_); }

bool Stream::behind_default() { return blocking && !is_default() && !context.default_stream.done(); }
bool Stream::is_clear() { return done() && !behind_default(); }

void Stream::wait_until_clear() {
  if (!behind_default()) return sync();
  Event reached(context, false);
  reached.record(this);
  reached.sync();
}

void Stream::wait(Event& event) {
  if (!context.is_gpu()) return event.sync();
  if (event.context.is_gpu()) context.device().wait(native(), event.native());
}

void Stream::set_name(std::string name) {
  const std::scoped_lock lock(name_mutex_);
  name_ = names_.insert(std::move(name)).first->c_str();
}

const char* Stream::name() {
  const std::scoped_lock lock(name_mutex_);
  return name_;
}

Event::Event(Context& owner, bool timed) : context(owner), native_(owner.device().create_event(timed)), timed_(timed) {}

Event::~Event() { context.device().destroy_event(native_); }

void Event::record(Stream* stream) {
  context.device().record(native_, stream_on(context, stream, "the event").native());
  recorded_.store(true, std::memory_order_relaxed);
}

void Event::sync() { context.device().sync_event(native_); }
bool Event::done() { return context.device().event_done(native_); }

double Event::milliseconds_since(Event& start) {
  if (&start.context != &context) refuse_other_device("the first event", start.context, "the last event", context);
  for (Event* event : {&start, this}) {
    const char* which = event == &start ? "first" : "last";
    if (!event->timed_)
      fail(GPUSHIM_ERROR_INVALID_VALUE, "the ", which, " event was made with GPUSHIM_EVENT_NO_TIMING");
    if (!event->recorded_) fail(GPUSHIM_ERROR_INVALID_STATE, "the ", which, " event was never recorded");
  }
  return context.device().elapsed_milliseconds(start.native_, native_);
}

}  // namespace gpushim
