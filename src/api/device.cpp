#include "api/entry.hpp"
#include "core/runtime.hpp"
#include "support/once.hpp"

using namespace gpushim;
using namespace gpushim::api;

gpushim_status gpushim_load() {
  return enter(__func__, [] { Runtime::get(); });
}

int gpushim_gpu_available() {
  bool available = false;
  enter(__func__, [&] { available = Runtime::get().driver() != nullptr; });
  return available ? 1 : 0;
}

gpushim_status gpushim_backend_select(gpushim_backend backend) {
  return enter(__func__, [&] {
    immortal<Runtime>().select(one_of(backend, GPUSHIM_BACKEND_AUTO, GPUSHIM_BACKEND_HOST, "backend"));
  });
}

gpushim_status gpushim_backend_get(gpushim_backend* backend) {
  return enter(__func__, [&] { *required(backend, "backend") = Runtime::get().backend(); });
}

gpushim_status gpushim_backend_status(gpushim_backend backend, const char** reason) {
  return enter(__func__, [&] {
    if (reason != nullptr) *reason = "";
    one_of(backend, GPUSHIM_BACKEND_CUDA, GPUSHIM_BACKEND_HOST, "backend");
    const backend::Probe& probe = Runtime::outcome(backend).probe;
    if (reason != nullptr) *reason = probe.reason.c_str();
    if (probe.status != GPUSHIM_OK) fail(probe.status, backend_name(backend), ": ", probe.reason);
  });
}

gpushim_status gpushim_backend_symbol(const char* name, void** function) {
  return enter(__func__, [&] {
    void*& found = result(function, "function");
    backend::Driver* const driver = Runtime::get().driver();
    if (driver == nullptr) fail(GPUSHIM_ERROR_UNSUPPORTED, "the host back end has no driver");
    found = driver->symbol(required(name, "name"));
    if (found == nullptr) fail(GPUSHIM_ERROR_SYMBOL_MISSING, "the driver lacks ", name);
  });
}

gpushim_status gpushim_device_count(int* count) {
  return enter(__func__, [&] {
    int& out = result(count, "count");
    out = Runtime::get().device_count();
  });
}

gpushim_status gpushim_device_set(int device) {
  return enter(__func__, [&] { Runtime::get().set_device(device); });
}

gpushim_status gpushim_device_get(int* device) {
  return enter(__func__, [&] { *required(device, "device") = thread_context().number; });
}

gpushim_status gpushim_device_sync() {
  return enter(__func__, [] { thread_context().sync(); });
}

gpushim_status gpushim_device_name(int device, const char** name) {
  return enter(__func__, [&] { *required(name, "name") = Runtime::get().context(device).name().c_str(); });
}

gpushim_status gpushim_device_summary(int device, const char** summary) {
  return enter(__func__, [&] { *required(summary, "summary") = Runtime::get().context(device).summary().c_str(); });
}

gpushim_status gpushim_device_get_attribute(int device, gpushim_device_attribute attribute, int64_t* value) {
  return enter(__func__, [&] {
    one_of(attribute, 0, GPUSHIM_DEVICE_WAVEFRONT_SIZE, "attribute");
    *required(value, "value") = Runtime::get().context(device).device().attribute(attribute);
  });
}

gpushim_status gpushim_device_memory(int device, size_t* free_bytes, size_t* total_bytes) {
  return enter(__func__, [&] {
    Context& context = Runtime::get().context(device);
    if (&context == this_thread().context) context.enter();
    if (free_bytes != nullptr) *free_bytes = context.device().free_memory();
    if (total_bytes != nullptr)
      *total_bytes = static_cast<size_t>(context.device().attribute(GPUSHIM_DEVICE_MEMORY_BYTES));
  });
}

gpushim_status gpushim_device_native(int device, void** context) {
  return enter(__func__,
               [&] { *required(context, "context") = Runtime::get().context(device).device().native_context(); });
}
