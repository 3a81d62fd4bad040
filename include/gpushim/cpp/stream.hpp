// Streams, events, batches and named ranges.
#pragma once

#include <chrono>
#include <utility>

#include "base.hpp"

namespace gpushim {
inline namespace v1 {

// Waits for a stream's work.
inline void sync(gpushim_stream stream = nullptr) { check(gpushim_stream_sync(stream)); }
inline bool done(gpushim_stream stream = nullptr) { return detail::get<int>(gpushim_stream_query, stream) != 0; }

// Runs `step` inside a batch. It is a function and no guard, since a destructor could not report a failed submission.
template <class Step>
void batch(gpushim_stream stream, Step&& step) {
  check(gpushim_batch_begin(stream));
  try {
    std::forward<Step>(step)();
  } catch (...) {
    gpushim_batch_end(stream);
    throw;
  }
  check(gpushim_batch_end(stream));
}

template <class Step>
void batch(Step&& step) {
  batch(nullptr, std::forward<Step>(step));
}

// Submits what a batch has recorded, before another library works on the stream.
inline void flush(gpushim_stream stream = nullptr) { check(gpushim_batch_flush(stream)); }

// Lets a stream that another library uses record batches. The program then flushes before each such use.
inline void allow_shared_batches(gpushim_stream stream = nullptr, bool allowed = true) {
  check(gpushim_batch_allow_shared(stream, allowed ? 1 : 0));
}

// Names its scope in profiles.
class Range {
 public:
  explicit Range(const char* name) { check(gpushim_range_push(name)); }
  ~Range() { gpushim_range_pop(); }
  Range(const Range&) = delete;
  Range& operator=(const Range&) = delete;
};

class Event {
 public:
  explicit Event(std::uint32_t flags = 0) : event_(detail::get<gpushim_event>(gpushim_event_create, flags)) {}

  gpushim_event handle() const noexcept { return event_.get(); }
  void* native() const { return detail::get<void*>(gpushim_event_native, handle()); }

  void record(gpushim_stream stream = nullptr) const { check(gpushim_event_record(handle(), stream)); }
  void sync() const { check(gpushim_event_sync(handle())); }
  bool done() const { return detail::get<int>(gpushim_event_query, handle()) != 0; }

  // Waits for both events.
  std::chrono::duration<double, std::milli> since(const Event& start) const {
    return std::chrono::duration<double, std::milli>(
        detail::get<double>(gpushim_event_elapsed, start.handle(), handle()));
  }

 private:
  detail::Owned<gpushim_event, gpushim_event_destroy> event_;
};

// Holds the stream's later work back until the event has happened.
inline void wait(gpushim_stream stream, const Event& event) { check(gpushim_stream_wait(stream, event.handle())); }

// One that was moved from stands for the default stream.
class Stream {
 public:
  explicit Stream(std::uint32_t flags = 0, int priority = 0)
      : stream_(detail::get<gpushim_stream>(gpushim_stream_create, flags, priority)) {}

  // Another library's cudaStream_t or hipStream_t, which must outlive the result.
  static Stream wrap(void* native) { return Stream(Owned(detail::get<gpushim_stream>(gpushim_stream_wrap, native))); }

  gpushim_stream handle() const noexcept { return stream_.get(); }
  operator gpushim_stream() const noexcept { return handle(); }
  void* native() const { return detail::get<void*>(gpushim_stream_native, handle()); }

  void sync() const { v1::sync(handle()); }
  bool done() const { return v1::done(handle()); }
  void wait(const Event& event) const { v1::wait(handle(), event); }
  void allow_shared_batches(bool allowed = true) const { v1::allow_shared_batches(handle(), allowed); }

  void set_name(const std::string& name) const { check(gpushim_stream_set_name(handle(), name.c_str())); }
  std::string name() const { return detail::get<const char*>(gpushim_stream_name, handle()); }
  int priority() const { return detail::get<int>(gpushim_stream_priority, handle()); }
  int device() const { return detail::get<int>(gpushim_stream_device, handle()); }

 private:
  using Owned = detail::Owned<gpushim_stream, gpushim_stream_destroy>;
  explicit Stream(Owned stream) noexcept : stream_(std::move(stream)) {}

  Owned stream_;
};

}  // namespace v1
}  // namespace gpushim
