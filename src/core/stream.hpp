// Streams and events.
#pragma once

#include <forward_list>

#include "backends/backend.hpp"
#include "core/handles.hpp"
#include "support/mutex.hpp"

namespace gpushim {

struct Arena;
class Event;

class Stream {
 public:
  static constexpr HandleType kHandleType = HandleType::stream;
  using Handle = gpushim_stream;

  struct Foreign {
    backend::NativeStream native;
  };

  explicit Stream(Context& owner) : context(owner) {}  // the default stream
  Stream(Context& owner, bool blocking, int priority);
  Stream(Context& owner, Foreign foreign);
  ~Stream();
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  // The back end's stream, for work that is about to be put on it.
  backend::NativeStream native() { return native_; }

  // The same for the program, which may then put work of its own on it at any time.
  backend::NativeStream expose();

  void sync();
  bool done();
  void wait(Event& event);
  int priority();

  void set_name(std::string name);
  const char* name();

  Context& context;
  Arena* arena = nullptr;  // the pool's, under its lock: the blocks freed on this stream

 private:
  backend::NativeStream native_ = nullptr;
  bool owned_ = false;
  LongMutex name_mutex_;
  std::forward_list<std::string> names_;  // earlier ones stay, since callers may hold them
};

class Event {
 public:
  static constexpr HandleType kHandleType = HandleType::event;
  using Handle = gpushim_event;

  Event(Context& owner, bool timed);
  ~Event();
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  void record(Stream* stream);
  void sync();
  bool done();
  double milliseconds_since(Event& start);
  backend::NativeEvent native() const { return native_; }

  Context& context;

 private:
  backend::NativeEvent native_;
  bool timed_;
  std::atomic<bool> recorded_ = false;
};

}  // namespace gpushim
