// Streams and events.
#pragma once

#include <set>

#include "backends/backend.hpp"
#include "core/batch.hpp"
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

  explicit Stream(Context& owner, bool is_blocking = true);  // the default stream
  Stream(Context& owner, bool is_blocking, int priority);
  Stream(Context& owner, Foreign foreign);
  ~Stream();
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  // The back end's stream, for work that is about to be put on it. What batches hold that must come first is submitted.
  backend::NativeStream native() {
    if (batches_.any_open()) [[unlikely]]
      submit_earlier_work();
    return native_;
  }

  // The same for the program, which may then put work of its own on it at any time.
  backend::NativeStream expose();

  // For a launch that has been checked.
  void launch(const Launchable& kernel, const backend::Launch& launch) {
    if (batches_.any_open() || profiled_) [[unlikely]]
      return launch_watched(kernel, launch);
    kernel.launch(launch, native_);
  }

  // Whether work put on the stream now would start at once, and waiting until it would. An idle stream may still be
  // behind the default one.
  bool is_clear();
  void wait_until_clear();

  // A wrapper of the vendors' constant 2, which is another stream on each thread.
  bool is_per_thread() const { return reinterpret_cast<std::uintptr_t>(native_) == 2; }

  void sync();
  bool done();
  void wait(Event& event);
  int priority();

  void set_name(std::string name);
  const char* name();

  // Made at first use.
  Batch& batch();
  bool recording() const;

  Context& context;
  const bool blocking = true;  // ordered against the default stream; a foreign one may be
  const unsigned number;       // from 0, in the process
  Arena* arena = nullptr;      // the pool's, under its lock: the blocks freed on this stream

 private:
  void launch_watched(const Launchable& kernel, const backend::Launch& launch);
  void submit_earlier_work();
  void submit_other_streams_work();
  bool is_default() const;
  bool behind_default();

  Batches& batches_;
  const bool profiled_;
  backend::NativeStream native_ = nullptr;
  bool owned_ = false;
  std::atomic<bool> exposed_ = false;
  std::atomic<Batch*> batch_ = nullptr;  // owned by batches_
  LongMutex name_mutex_;
  std::set<std::string> names_;  // earlier ones stay, since callers may hold them
  const char* name_ = "";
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
