// A device with all that the library keeps for it. It lasts as long as the process.
#pragma once

#include "backends/backend.hpp"
#include "core/copy_kernels.hpp"
#include "core/pool.hpp"
#include "core/staging.hpp"
#include "core/stream.hpp"
#include "support/error.hpp"

namespace gpushim {

struct Limits {
  gpushim_dim3 grid;
  gpushim_dim3 block;
  std::size_t shared_bytes;
};

class Context {
 public:
  Context(std::unique_ptr<backend::Device> device, int device_number, int sharing_ranks, Context* next_opened);

  backend::Device& device() const { return *device_; }
  bool is_gpu() const { return engine != nullptr; }

  // "device 1" or "the host", for messages.
  std::string label() const;

  // These last as long as the process.
  const std::string& name();
  const std::string& summary();

  // Waits for all work on the device.
  void sync();

  // Does for a call that will not reach the back end what the back end would: refuses a GPU in a forked child, and
  // gives a thread that has no native context this one.
  void enter() {
    if (!is_gpu()) return;
    if (fork_count.load(std::memory_order_relaxed) != opened_in_) [[unlikely]]
      refuse_forked_gpu();
    if (ThreadState& thread = this_thread(); !thread.has_native_context) [[unlikely]] {
      device_->make_current_if_none();
      thread.has_native_context = true;
    }
  }

 private:
  const std::unique_ptr<backend::Device> device_;
  const unsigned opened_in_ = fork_count;
  LongMutex text_mutex_;
  std::string name_;
  std::string summary_;

 public:
  const int number;
  Context* const next;
  backend::CopyEngine* const engine;
  const Limits limits;
  const bool checking;  // GPUSHIM_CHECK
  Batches batches;
  Stream default_stream;
  Pool pool;
  CopyKernels copy_kernels;
  Staging staging;
};

[[noreturn]] void refuse_other_device(const char* what, const Context& context, const char* other_what,
                                      const Context& other);

// The stream for work on something of `owner`'s: the one given, which must be of that device, or else its default one.
inline Stream& stream_on(Context& owner, Stream* given, const char* what) {
  if (given == nullptr) return owner.default_stream;
  if (&given->context != &owner) [[unlikely]]
    refuse_other_device(what, owner, "the stream", given->context);
  return *given;
}

}  // namespace gpushim
