// Streams and events.
#pragma once

#include <chrono>

#include "base.hpp"

namespace gpushim {
inline namespace v1 {

// Waits for a stream's work.
inline void sync(gpushim_stream stream = nullptr) { check(gpushim_stream_sync(stream)); }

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

// An empty one stands for the default stream.
class Stream {
 public:
  explicit Stream(std::uint32_t flags = 0, int priority = 0)
      : stream_(detail::get<gpushim_stream>(gpushim_stream_create, flags, priority)) {}

  // Another library's cudaStream_t or hipStream_t, which must outlive the result.
  static Stream wrap(void* native) { return Stream(Owned(detail::get<gpushim_stream>(gpushim_stream_wrap, native))); }

  gpushim_stream handle() const noexcept { return stream_.get(); }
  operator gpushim_stream() const noexcept { return handle(); }
  void* native() const { return detail::get<void*>(gpushim_stream_native, handle()); }

  void sync() const { check(gpushim_stream_sync(handle())); }
  bool done() const { return detail::get<int>(gpushim_stream_query, handle()) != 0; }
  void wait(const Event& event) const { check(gpushim_stream_wait(handle(), event.handle())); }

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
