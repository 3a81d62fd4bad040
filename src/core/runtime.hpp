// The back end in use, its devices, and which of them each thread has.
#pragma once

#include <array>
#include <forward_list>
#include <vector>

#include "core/context.hpp"
#include "support/library.hpp"
#include "support/once.hpp"

namespace gpushim {

// "cuda", "hip", "host", "gpu" or "auto".
const char* backend_name(gpushim_backend backend);

class Runtime {
 public:
  // What came of one back end.
  struct Outcome {
    backend::Probe probe;
    Attempts attempts;
  };

  // With a back end loaded.
  static Runtime& get() {
    auto& runtime = immortal<Runtime>();
    if (!runtime.loaded_.load(std::memory_order_acquire)) [[unlikely]]
      runtime.select(GPUSHIM_BACKEND_AUTO);
    return runtime;
  }

  // Loads that back end, unless it is in use already.
  void select(gpushim_backend wanted);

  // Loads a back end if it can, and answers either way. The outcome lasts as long as the process.
  static const Outcome& outcome(gpushim_backend backend);

  gpushim_backend backend() const { return backend_; }
  backend::Driver* driver() const { return driver_; }  // null on the host back end
  int device_count() const { return static_cast<int>(gpus_.empty() ? 1 : gpus_.size()); }

  // By number, GPUSHIM_DEVICE_HOST or GPUSHIM_DEVICE_CURRENT. This makes no native context.
  Context& context(int device);
  void set_device(int device);

  // The devices that were ever asked for, linked by Context::next.
  Context* first_opened() const { return first_opened_.load(std::memory_order_acquire); }

 private:
  gpushim_backend choose(gpushim_backend wanted);
  const backend::Probe& probe(gpushim_backend backend, bool by_name = false);
  int default_device();
  Context& open(std::atomic<Context*>& place, int number);

  LongMutex mutex_;
  std::atomic<bool> loaded_ = false;
  gpushim_backend backend_ = GPUSHIM_BACKEND_AUTO;
  backend::Driver* driver_ = nullptr;
  std::array<std::forward_list<Outcome>, GPUSHIM_BACKEND_HOST + 1>
      outcomes_;  // the latest first; callers hold the rest
  Outcome not_tried_{{.status = GPUSHIM_ERROR_NOT_SELECTED, .reason = "not tried"}, {}};

  std::vector<std::atomic<Context*>> gpus_;
  std::atomic<Context*> host_ = nullptr;
  std::atomic<Context*> first_opened_ = nullptr;
  std::atomic<Context*> first_set_ = nullptr;
};

inline Context& thread_context() {
  Context* const known = this_thread().context;
  return known != nullptr ? *known : Runtime::get().context(GPUSHIM_DEVICE_CURRENT);
}

// The stream that a call works on: the one given, or else the default stream of the thread's device.
inline Stream& stream_or_default(Stream* given) { return given != nullptr ? *given : thread_context().default_stream; }

}  // namespace gpushim
