// One GPU, through the calls that the drivers share.
#pragma once

#include <atomic>
#include <vector>

#include "backends/gpu/driver.hpp"
#include "support/function_ref.hpp"

namespace gpushim::gpu {

class Device : public backend::Device, protected backend::CopyEngine {
 public:
  std::string name() final;
  std::int64_t attribute(gpushim_device_attribute attribute) final;

  void make_current() final;
  void make_current_if_none() final;
  bool ruined() final { return fault_ != 0; }
  bool in_use() final { return context_ != nullptr; }
  void* native_context() final { return context(); }
  void sync() final;
  std::size_t free_memory() final;

  void* allocate(gpushim_memory_kind kind, std::size_t bytes, gpushim_attach attach) final;
  void release(gpushim_memory_kind kind, std::span<std::byte> block) noexcept final;
  void pin(std::span<std::byte> block) override;
  void unpin(void* address) final;
  void attach(void* address, gpushim_attach attach, backend::NativeStream stream) final;
  void prefetch(std::span<const std::byte> range, int device, backend::NativeStream stream) final;

  backend::NativeStream create_stream(bool blocking, int priority) final;
  void destroy_stream(backend::NativeStream stream) noexcept final;
  int priority(backend::NativeStream stream) final;
  void sync_stream(backend::NativeStream stream) final;
  bool stream_done(backend::NativeStream stream) final;
  void wait(backend::NativeStream stream, backend::NativeEvent event) final;

  backend::NativeEvent create_event(bool timed) final;
  void destroy_event(backend::NativeEvent event) noexcept final;
  void record(backend::NativeEvent event, backend::NativeStream stream) final;
  void sync_event(backend::NativeEvent event) final;
  bool event_done(backend::NativeEvent event) final;
  double elapsed_milliseconds(backend::NativeEvent start, backend::NativeEvent end) final;

  std::unique_ptr<backend::Graph> create_graph() override;
  CopyEngine* copy_engine() final { return this; }

  const Api& api() const { return api_; }

  // Lets a function be launched with that much dynamic shared memory, where that has to be asked for.
  virtual void allow_shared(void* /*function*/, int /*bytes*/) {}

  // The block size that fills the device best.
  virtual int suggest_block(void* function, std::size_t shared_bytes) = 0;

  // Calls a driver function in this device's context, and gives its result. A thread that had no context keeps ours,
  // so that other libraries land on the same GPU; any other gets its own back.
  template <class Signature, class... Args>
  int attempt(const Function<Signature>& function, Args... args) {
    driver_.check_not_forked();
    void* const ours = context();
    void* before = nullptr;
    if (const int result = api_.context_get(&before); result != 0) [[unlikely]]
      return result;
    if (before == ours) [[likely]]
      return function(args...);
    return switch_for(ours, before, [&function, args...] { return function(args...); });
  }

  // The same, throwing on failure.
  template <class Signature, class... Args>
  void call(const Function<Signature>& function, Args... args) {
    if (const int result = attempt(function, args...); result != 0) [[unlikely]]
      raise(result, function.name);
  }

  // Destroys an object of the driver's. One that it refuses to, as it does while another library captures a stream, is
  // destroyed after the next wait for the device. So is one that follows a wait that was refused.
  using Destroy = Function<int(void*)>;
  void destroy(const Destroy& function, void* object) noexcept;

  [[noreturn]] void raise(int result, const char* function, std::string_view detail = {});

 protected:
  Device(Driver& driver, int number);

  int vendor_attribute(int attribute) const;

  Driver& driver_;
  bool stages_uploads_ = false;  // the driver copies ordinary memory aside before an upload returns

 private:
  void upload(void* to, const void* from, std::size_t bytes, backend::NativeStream stream) final;
  void download(void* to, const void* from, std::size_t bytes, backend::NativeStream stream) final;
  void fill(void* to, std::uint32_t value, std::size_t value_bytes, std::size_t count,
            backend::NativeStream stream) final;

  void* context() {
    void* const known = context_.load(std::memory_order_acquire);
    return known != nullptr ? known : retain_context();
  }
  void* retain_context();
  void restore_context(void* before) const;
  int switch_for(void* ours, void* before, FunctionRef<int()> body);

  // For waiting and releasing, which have nothing left to do once the driver has shut down at exit.
  template <class Signature, class... Args>
  void call_unless_shut_down(const Function<Signature>& function, Args... args) {
    if (const int result = attempt(function, args...); result != 0 && result != kShutDown) raise(result, function.name);
  }

  bool done(const Function<int(void*)>& query, void* handle);

  const Api& api_;
  int handle_ = 0;
  std::atomic<void*> context_ = nullptr;
  std::atomic<int> fault_ = 0;

  std::atomic<bool> behind_ = false;  // a wait or a release was refused
  LongMutex owed_mutex_;
  std::vector<std::pair<const Destroy*, void*>> owed_;
};

}  // namespace gpushim::gpu
