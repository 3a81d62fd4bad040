// What a back end provides. The core has checked every argument before it calls here, and failures are thrown as Error.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "gpushim/gpushim.h"
#include "support/program.hpp"
#include "support/target.hpp"

namespace gpushim::backend {

// The back end's own handles. A null stream is the default stream, and a back end may give null for every stream.
using NativeStream = void*;
using NativeEvent = void*;

// No kernel's parameters span more than this.
inline constexpr std::size_t kMaxParameterBytes = 8192;

struct Launch {
  gpushim_dim3 grid;  // not empty, and within the device's limits, like the block
  gpushim_dim3 block;
  std::uint32_t shared_bytes;
  const void* const* values;  // one for each parameter, in whole 8-byte words that are padded with zeros
};

class Kernel {
 public:
  virtual ~Kernel() = default;

  // Once warm, it allocates nothing and takes no global lock.
  virtual void launch(const Launch& launch, NativeStream stream) = 0;

  // Any but GPUSHIM_KERNEL_PARAMETERS and GPUSHIM_KERNEL_MAX_DYNAMIC_SHARED_BYTES, which the core works out.
  virtual std::int64_t attribute(gpushim_kernel_attribute attribute) = 0;
  virtual std::uint32_t suggest_block(std::size_t shared_bytes) = 0;
  virtual void* native() { return nullptr; }
};

// The core destroys a module after its kernels, and once their work is done.
class Module {
 public:
  virtual ~Module() = default;

  // The kernels and variables. The image may have been dropped.
  virtual const Program& program() const = 0;

  // `info` is one of program().kernels. Called once for each, and never by two threads at once.
  virtual std::unique_ptr<Kernel> kernel(const KernelInfo& info) = 0;

  virtual std::optional<std::span<std::byte>> global(const std::string& symbol) = 0;
};

// A chain of launches that is submitted with one call, and can be submitted again.
class Graph {
 public:
  virtual ~Graph() = default;

  virtual void add(Kernel& kernel, const Launch& launch) = 0;

  // After the last add.
  virtual void finish() = 0;

  // Gives a launch of the same kernel another shape or other values. Submissions already made keep the old ones.
  virtual void change(std::size_t index, Kernel& kernel, const Launch& launch) = 0;

  virtual void submit(NativeStream stream) = 0;
};

// What a driver knows about an address.
struct Allocation {
  gpushim_memory_kind kind = GPUSHIM_MEMORY_ORDINARY;
  int device = GPUSHIM_DEVICE_HOST;
  std::span<std::byte> block;  // may be empty if it is not known
};

// A device lasts as long as the process. On the host all work is done when its call returns.
class Device {
 public:
  virtual ~Device() = default;

  // These make no context.
  virtual std::string name() = 0;
  virtual Target target() = 0;
  virtual std::int64_t attribute(gpushim_device_attribute attribute) = 0;

  virtual void make_current() = 0;
  virtual void make_current_if_none() {}
  virtual bool ruined() { return false; }  // by a kernel's fault, for good
  virtual bool in_use() { return true; }   // false while it has no native context
  virtual void* native_context() = 0;
  virtual void sync() = 0;
  virtual std::size_t free_memory() = 0;

  // Device, pinned or managed memory, aligned to 256 bytes. `bytes` is above 0.
  virtual void* allocate(gpushim_memory_kind kind, std::size_t bytes, gpushim_attach attach) = 0;
  virtual void release(gpushim_memory_kind kind, std::span<std::byte> block) noexcept = 0;
  virtual void pin(std::span<std::byte> block) = 0;
  virtual void unpin(void* address) = 0;
  virtual void attach(void* address, gpushim_attach attach, NativeStream stream) = 0;
  virtual void prefetch(std::span<const std::byte> range, int device, NativeStream stream) = 0;

  virtual NativeStream create_stream(bool blocking, int priority) = 0;
  virtual void check_foreign_stream(NativeStream stream) = 0;
  virtual void destroy_stream(NativeStream stream) noexcept = 0;
  virtual int priority(NativeStream stream) = 0;
  virtual void sync_stream(NativeStream stream) = 0;
  virtual bool stream_done(NativeStream stream) = 0;
  virtual void wait(NativeStream stream, NativeEvent event) = 0;

  virtual NativeEvent create_event(bool timed) = 0;
  virtual void destroy_event(NativeEvent event) noexcept = 0;
  virtual void record(NativeEvent event, NativeStream stream) = 0;
  virtual void sync_event(NativeEvent event) = 0;
  virtual bool event_done(NativeEvent event) = 0;
  virtual double elapsed_milliseconds(NativeEvent start, NativeEvent end) = 0;  // waits for both

  virtual std::unique_ptr<Module> load(Program program) = 0;

  // Null if the device has no graphs.
  virtual std::unique_ptr<Graph> create_graph() { return nullptr; }

  // The engines of a GPU, or null for the host, whose memory the core copies and fills itself.
  virtual class CopyEngine* copy_engine() { return nullptr; }
};

// Rows of bytes between device or managed memory and ordinary or pinned memory. Each pitch is at least a row.
struct Rows {
  void* to;
  const void* from;
  std::size_t to_pitch;
  std::size_t from_pitch;
  std::size_t row_bytes;
  std::size_t count;
  bool upward;
};

class CopyEngine {
 public:
  // Between any memory, without waiting.
  virtual void copy(void* to, const void* from, std::size_t bytes, NativeStream stream) = 0;

  // Between the device and ordinary memory, which is the caller's again on return.
  virtual void upload(void* to, const void* from, std::size_t bytes, NativeStream stream) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes, NativeStream stream) = 0;

  // Without waiting. False, with nothing done, if the driver is no good at these.
  virtual bool copy_rows(const Rows& /*rows*/, NativeStream /*stream*/) { return false; }

  // `value_bytes` is 1, 2 or 4, and `to` is a multiple of it.
  virtual void fill(void* to, std::uint32_t value, std::size_t value_bytes, std::size_t count, NativeStream stream) = 0;

 protected:
  ~CopyEngine() = default;
};

// A GPU driver that has at least one device.
class Driver {
 public:
  virtual ~Driver() = default;

  virtual int device_count() = 0;
  virtual std::unique_ptr<Device> open(int device) = 0;

  // The device of the calling thread's current context.
  virtual std::optional<int> current_device() = 0;

  virtual Allocation locate(const void* address) = 0;

  // NULL if there is none.
  virtual void* symbol(const char* name) = 0;
};

// What came of looking for a GPU driver.
struct Probe {
  std::unique_ptr<Driver> driver;  // null unless it has a device that works
  gpushim_status status = GPUSHIM_OK;
  std::string reason;
  bool gpu_unusable = false;  // the node has such a GPU, so falling back to the host would hide a fault
};

}  // namespace gpushim::backend
