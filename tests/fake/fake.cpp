// The fake driver's bookkeeping, devices and contexts.
#include "fake/fake.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

namespace fake {

[[gnu::tls_model("initial-exec")]] thread_local Context* current = nullptr;

Driver& driver() {
  static auto* const instance = new Driver;
  return *instance;
}

int setting(const char* name, int fallback) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stoi(value) : fallback;
}

int enter(const char* function, const std::function<int()>& body) {
  Driver& state = driver();
  const std::scoped_lock lock(state.mutex);
  ++state.calls[function];
  ++state.calls[""];
  if (state.calls_until_failure >= 0 && (state.failing_function.empty() || state.failing_function == function)) {
    const bool due = state.calls_until_failure == 0;
    if (!due || !state.failure_lasts) --state.calls_until_failure;
    if (due) return state.failure;
  }
  return state.contexts.empty() && std::string_view(function) != "cuInit" ? kNotInitialized : body();
}

int in_context(const char* function, const std::function<int(Context&)>& body) {
  return enter(function, [&]() -> int {
    if (current == nullptr) return kInvalidContext;
    if (current->fault != 0) return current->fault;
    const int result = body(*current);
    return current->fault != 0 ? current->fault : result;
  });
}

namespace {

int for_device(const char* function, int device, const std::function<void(Context&)>& body) {
  return enter(function, [&] {
    if (device < 0 || device >= std::ssize(driver().contexts)) return kInvalidDevice;
    body(driver().contexts[static_cast<std::size_t>(device)]);
    return kOk;
  });
}

std::size_t total_memory() { return static_cast<std::size_t>(setting("FAKE_CUDA_MEMORY_MIB", 16384)) << 20U; }

}  // namespace

FAKE_EXPORT void fake_fail(const char* function, long skipped, int result, bool lasts) {
  const std::scoped_lock lock(driver().mutex);
  driver().failing_function = function;
  driver().calls_until_failure = skipped;
  driver().failure = result;
  driver().failure_lasts = lasts;
}

FAKE_EXPORT bool fake_stop_failing() {
  const std::scoped_lock lock(driver().mutex);
  return std::exchange(driver().calls_until_failure, -1) < 0;
}

FAKE_EXPORT long fake_calls(const char* function) {
  const std::scoped_lock lock(driver().mutex);
  return driver().calls[function];
}

FAKE_EXPORT long fake_live_objects() {
  const std::scoped_lock lock(driver().mutex);
  return std::ssize(driver().objects) + std::ssize(driver().allocations);
}

FAKE_EXPORT unsigned fake_contexts() {
  const std::scoped_lock lock(driver().mutex);
  unsigned bits = 0;
  for (const Context& context : driver().contexts) bits |= context.retained ? 1U << context.device : 0;
  return bits;
}

FAKE_EXPORT int cuInit(unsigned /*flags*/) {
  return enter(__func__, [] {
    const int result = setting("FAKE_CUDA_INIT", 0);
    for (auto& all = driver().contexts; result == 0 && std::ssize(all) < setting("FAKE_CUDA_DEVICES", 1);) {
      Context& context = all.emplace_back();
      context.device = static_cast<int>(all.size()) - 1;
      context.legacy = std::make_shared<Stream>();
      context.legacy->context = &context;
    }
    return result;
  });
}

FAKE_EXPORT int cuGetErrorName(int /*result*/, const char** name) {
  if (setting("FAKE_CUDA_INIT", 0) == 34) return 34;  // as the toolkit's stub does
  *name = "CUDA_ERROR_UNKNOWN";
  return kOk;
}

FAKE_EXPORT int cuDriverGetVersion(int* version) {
  return for_device(__func__, 0, [&](Context&) { *version = setting("FAKE_CUDA_VERSION", 13000); });
}

FAKE_EXPORT int cuDeviceGetCount(int* count) {
  return for_device(__func__, 0, [&](Context&) { *count = static_cast<int>(driver().contexts.size()); });
}

FAKE_EXPORT int cuDeviceGet(int* handle, int device) {
  return for_device(__func__, device, [&](Context&) { *handle = device; });
}

FAKE_EXPORT int cuDeviceGetName(char* name, int size, int device) {
  return for_device(__func__, device,
                    [&](Context&) { std::snprintf(name, static_cast<std::size_t>(size), "Fake GPU %d", device); });
}

FAKE_EXPORT int cuDeviceGetAttribute(int* value, int attribute, int device) {
  return for_device(__func__, device, [&](Context&) {
    const int architecture = setting("FAKE_CUDA_ARCH", 90);
    const std::map<int, int> values = {{1, 1024},
                                       {2, 1024},
                                       {3, 1024},
                                       {4, 64},
                                       {5, INT32_MAX},
                                       {6, 65535},
                                       {7, 65535},
                                       {10, 32},
                                       {16, 4},
                                       {33, device},
                                       {39, 2048},
                                       {75, architecture / 10},
                                       {76, architecture % 10},
                                       {83, 1},
                                       {89, 1},
                                       {97, 227 * 1024}};
    *value = values.contains(attribute) ? values.at(attribute) : 0;
  });
}

FAKE_EXPORT int cuDeviceTotalMem_v2(std::size_t* bytes, int device) {
  return for_device(__func__, device, [&](Context&) { *bytes = total_memory(); });
}

FAKE_EXPORT int cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
  return in_context(__func__, [&](Context& context) {
    *total = total_memory();
    *free = *total - context.allocated;
    return kOk;
  });
}

FAKE_EXPORT int cuDevicePrimaryCtxRetain(void** handle, int device) {
  return for_device(__func__, device, [&](Context& context) {
    context.retained = true;
    *handle = &context;
  });
}

FAKE_EXPORT int cuCtxGetCurrent(void** handle) {
#ifdef FAKE_DOES_NOTHING
  *handle = current;
  return kOk;
#else
  return for_device(__func__, 0, [&](Context&) { *handle = current; });
#endif
}

FAKE_EXPORT int cuCtxSetCurrent(void* handle) {
  return for_device(__func__, 0, [&](Context&) { current = static_cast<Context*>(handle); });
}

FAKE_EXPORT int cuCtxGetDevice(int* device) {
  return enter(__func__, [&] {
    if (current != nullptr) *device = current->device;
    return current != nullptr ? kOk : kInvalidContext;
  });
}

FAKE_EXPORT int cuCtxSynchronize() {
  return in_context(__func__, [](Context& context) {
    context.sync();
    return kOk;
  });
}

}  // namespace fake
