#include "backends/gpu/device.hpp"

#include <array>
#include <utility>

#include "support/log.hpp"

namespace gpushim::gpu {

using backend::NativeEvent;
using backend::NativeStream;

static_assert(GPUSHIM_ATTACH_GLOBAL == kAttachGlobal && GPUSHIM_ATTACH_HOST == kAttachHost &&
              GPUSHIM_ATTACH_SINGLE == kAttachSingle && GPUSHIM_DEVICE_HOST == kCpuDevice);

Device::Device(Driver& driver, int number) : driver_(driver), api_(driver.api()) {
  driver_.call(api_.device_get, &handle_, number);
}

void Device::raise(int result, const char* function, std::string_view detail) {
  const Error error = driver_.explain(result, function);
  if (error.status() == GPUSHIM_ERROR_KERNEL_FAULT) fault_ = result;
  fail(error.status(), error.what(), detail);
}

// Threads that race here each retain the same context, which is never released.
void* Device::retain_context() {
  void* context = nullptr;
  driver_.call(api_.context_retain, &context, handle_);
  context_.store(context, std::memory_order_release);
  return context;
}

// The call itself has been made, so its status must stay its own.
void Device::restore_context(void* before) const {
  if (const int result = api_.context_set(before); result != 0 && result != kShutDown) {
    log(GPUSHIM_LOG_WARNING, "the thread's context could not be made current again: ", api_.context_set.name, " gave ",
        result);
  }
}

int Device::switch_for(void* ours, void* before, FunctionRef<int()> body) {
  const bool restore = driver_.is_chosen(before);
  if (const int result = api_.context_set(ours); result != 0) return result;
  const int result = body();
  if (restore) restore_context(before);
  return result;
}

std::string Device::name() {
  std::array<char, 256> name{};
  driver_.call(api_.device_name, name.data(), static_cast<int>(name.size() - 1), handle_);
  return name.data();
}

int Device::vendor_attribute(int attribute) const {
  int value = 0;
  driver_.call(api_.device_attribute, &value, attribute, handle_);
  return value;
}

std::int64_t Device::attribute(gpushim_device_attribute attribute) {
  const auto either = [&](int cuda, int hip) {
    return vendor_attribute(driver_.vendor() == GPUSHIM_BACKEND_CUDA ? cuda : hip);
  };
  switch (attribute) {
#define GPUSHIM_ATTRIBUTE(ours, cuda, cuda_name, hip, hip_name) \
  case ours: return either(cuda, hip);
#include "backends/gpu/attributes.def"
#undef GPUSHIM_ATTRIBUTE
    case GPUSHIM_DEVICE_IS_GPU: return 1;
    case GPUSHIM_DEVICE_WARP_SIZE: return 32;
    case GPUSHIM_DEVICE_DRIVER_VERSION: return driver_.version();
    case GPUSHIM_DEVICE_MEMORY_BYTES: {
      std::size_t bytes = 0;
      driver_.call(api_.device_memory, &bytes, handle_);
      return static_cast<std::int64_t>(bytes);
    }
    default: return 0;
  }
}

void Device::make_current() { driver_.call(api_.context_set, context()); }

void Device::make_current_if_none() {
  driver_.check_not_forked();
  void* current = nullptr;
  if (api_.context_get(&current) == kShutDown || (current != nullptr && current == context_)) return;
  if (!driver_.is_chosen(current)) make_current();
}

void Device::sync() {
  std::unique_lock lock(owed_mutex_, std::defer_lock);
  if (behind_) lock.lock();
  try {
    call_unless_shut_down(api_.context_sync);
  } catch (...) {
    behind_ = true;
    throw;
  }
  if (!lock) return;
  // Only once: an object that is refused even now is no longer ours, as after another library's cudaDeviceReset.
  for (const auto& [function, object] : std::exchange(owed_, {})) attempt(*function, object);
  behind_ = false;
}

void Device::destroy(const Destroy& function, void* object) noexcept {
  bool done = false;
  quietly([&] {
    if (behind_) sync();
    call_unless_shut_down(function, object);
    done = true;
  });
  if (done || ruined() || driver_.forked()) return;
  quietly([&] {
    const std::scoped_lock lock(owed_mutex_);
    owed_.emplace_back(&function, object);
    behind_ = true;
  });
}

// Programs ask this of devices that they will not use, so it never leaves its context current.
std::size_t Device::free_memory() {
  void* before = nullptr;
  driver_.call(api_.context_get, &before);
  std::size_t free = 0;
  std::size_t total = 0;
  const int result = attempt(api_.memory_info, &free, &total);
  restore_context(before);
  if (result != 0) raise(result, api_.memory_info.name);
  return free;
}

void* Device::allocate(gpushim_memory_kind kind, std::size_t bytes, gpushim_attach attach) {
  void* address = nullptr;
  if (kind == GPUSHIM_MEMORY_PINNED) {
    call(api_.allocate_pinned, &address, bytes, kAllocatePortable | kAllocateMapped);
  } else if (kind == GPUSHIM_MEMORY_MANAGED) {
    call(api_.allocate_managed, &address, bytes, attach);
  } else {
    call(api_.allocate, &address, bytes);
  }
  return address;
}

void Device::release(gpushim_memory_kind kind, std::span<std::byte> block) noexcept {
  destroy(kind == GPUSHIM_MEMORY_PINNED ? api_.release_pinned : api_.release, block.data());
}

void Device::pin(std::span<std::byte> block) { call(api_.pin, block.data(), block.size(), kPinPortable | kPinMapped); }
void Device::unpin(void* address) { call_unless_shut_down(api_.unpin, address); }

void Device::attach(void* address, gpushim_attach attach, NativeStream stream) {
  call(api_.attach, stream, address, 0, attach);
}

void Device::prefetch(std::span<const std::byte> range, int device, NativeStream stream) {
  // Without concurrent access the driver moves everything at each launch, and refuses the hint.
  if (attribute(GPUSHIM_DEVICE_CONCURRENT_MANAGED) != 0)
    call(api_.prefetch, range.data(), range.size(), device, stream);
}

NativeStream Device::create_stream(bool blocking, int priority) {
  NativeStream stream = nullptr;
  call(api_.stream_create, &stream, blocking ? 0 : kStreamNonBlocking, priority);
  return stream;
}

void Device::destroy_stream(NativeStream stream) noexcept { destroy(api_.stream_destroy, stream); }

int Device::priority(NativeStream stream) {
  int priority = 0;
  call(api_.stream_priority, stream, &priority);
  return priority;
}

bool Device::done(const Function<int(void*)>& query, void* handle) {
  const int result = attempt(query, handle);
  if (result != 0 && result != kNotReady && result != kShutDown) raise(result, query.name);
  return result != kNotReady;
}

void Device::sync_stream(NativeStream stream) { call_unless_shut_down(api_.stream_sync, stream); }
bool Device::stream_done(NativeStream stream) { return done(api_.stream_query, stream); }
void Device::wait(NativeStream stream, NativeEvent event) { call(api_.stream_wait, stream, event, 0); }

NativeEvent Device::create_event(bool timed) {
  NativeEvent event = nullptr;
  call(api_.event_create, &event, timed ? 0 : kEventNoTiming);
  return event;
}

void Device::destroy_event(NativeEvent event) noexcept { destroy(api_.event_destroy, event); }
void Device::record(NativeEvent event, NativeStream stream) { call(api_.event_record, event, stream); }
void Device::sync_event(NativeEvent event) { call_unless_shut_down(api_.event_sync, event); }
bool Device::event_done(NativeEvent event) { return done(api_.event_query, event); }

double Device::elapsed_milliseconds(NativeEvent start, NativeEvent end) {
  float milliseconds = 0;
  const int result = attempt(api_.event_elapsed, &milliseconds, start, end);
  if (result == 0) return milliseconds;
  if (result != kNotReady) raise(result, api_.event_elapsed.name);
  sync_event(start);
  sync_event(end);
  call(api_.event_elapsed, &milliseconds, start, end);
  return milliseconds;
}

void Device::upload(void* to, const void* from, std::size_t bytes, NativeStream stream) {
  if (stream == nullptr) return call(api_.upload, to, from, bytes);
  call(api_.upload_async, to, from, bytes, stream);
  if (!stages_uploads_) sync_stream(stream);
}

void Device::download(void* to, const void* from, std::size_t bytes, NativeStream stream) {
  if (stream == nullptr) return call(api_.download, to, from, bytes);
  copy(to, from, bytes, stream);
  sync_stream(stream);
}

void Device::fill(void* to, std::uint32_t value, std::size_t value_bytes, std::size_t count, NativeStream stream) {
  if (value_bytes == 1) return call(api_.fill_8, to, static_cast<unsigned char>(value), count, stream);
  if (value_bytes == 2) return call(api_.fill_16, to, static_cast<unsigned short>(value), count, stream);
  call(api_.fill_32, to, value, count, stream);
}

}  // namespace gpushim::gpu
