// The library, its devices, streams and events.
#include <array>
#include <cstring>

#include "calls.hpp"

namespace bench {
namespace {

using gpushim::Device;
constexpr int kHere = GPUSHIM_DEVICE_CURRENT;
constexpr int kMultiprocessors = 16;  // the driver's number for that attribute
constexpr Extra kNewHandle{250, "a handle is made and ended"};
constexpr const char* kOwnText = "the driver keeps no such text";
constexpr const char* kIsNative = "the driver's handle is the native one";

// clang-format off
Rows library_rows() {
  return {
    {"version", "cuDriverGetVersion", [] { return cu_get<int, "cuDriverGetVersion">() != 0; },
     [] { return *gpushim_version() != 0; }, [] { return *gpushim::version() != 0; }},
    {"status_name", "cuGetErrorName", [] { const char* name = ""; cu<"cuGetErrorName">(2, &name); return *name != 0; },
     [] { return *gpushim_status_name(2) != 0; }, [] { return *gpushim::status_name(2) != 0; }},
    {"error_set last_error", kOwnText, {},
     [] { gpushim_error_set(GPUSHIM_ERROR_FILE, "words"); return std::strlen(gpushim_last_error()); }, {}},
    {"check", "programs write this themselves", {}, [] { gpushim_check(GPUSHIM_OK); }, [] { check(GPUSHIM_OK); }},
    {"log_set", kOwnText, {}, [] { check(gpushim_log_set(GPUSHIM_LOG_WARNING, nullptr, nullptr)); },
     [] { gpushim::log_set(GPUSHIM_LOG_WARNING); }},
    {"load", "cuInit", [] { cu<"cuInit">(0); }, [] { check(gpushim_load()); }, [] { gpushim::load(); }},
    {"backend_select", "cuInit", [] { cu<"cuInit">(0); }, [] { check(gpushim_backend_select(GPUSHIM_BACKEND_AUTO)); },
     [] { gpushim::load(GPUSHIM_BACKEND_AUTO); }},
    {"gpu_available", "cuDeviceGetCount", [] { return cu_get<int, "cuDeviceGetCount">() > 0; },
     [] { return gpushim_gpu_available(); }, [] { return gpushim::gpu_available(); }},
    {"backend_get backend_status", "the driver is one back end", {},
     [] { return gpushim_backend_status(get<gpushim_backend>(gpushim_backend_get), nullptr); },
     [] { return gpushim::backend_status(gpushim::backend_in_use()).status; }},
    {.name = "backend_symbol", .peer = "cuGetProcAddress",
     .driver = [] { void* found = nullptr; cu<"cuGetProcAddress">("cuInit", &found, 11040, 0UL); },
     .c = [] { get<void*>(gpushim_backend_symbol, "cuInit"); },
     .cpp = [] { gpushim::backend_symbol<int(unsigned)>("cuInit"); }, .extra = {100, "dlsym"}, .needs_gpu = true},
    {"range_push range_pop", "NVTX is no part of the driver, and does nothing without a profiler", {},
     [] { check(gpushim_range_push("step")); check(gpushim_range_pop()); }, [] { const gpushim::Range range("step"); }},
  };
}

Rows rows_of_devices(const Objects& c) {
  return {
    {"device_count", "cuDeviceGetCount", [] { return cu_get<int, "cuDeviceGetCount">(); },
     [] { return get<int>(gpushim_device_count); }, [] { return gpushim::device_count(); }},
    {"device_set", "cuCtxSetCurrent", [&] { cu<"cuCtxSetCurrent">(c.native_context); },
     [] { check(gpushim_device_set(0)); }, [] { Device(0).make_current(); }},
    {"device_get", "cuCtxGetDevice", [] { return cu_get<int, "cuCtxGetDevice">(); },
     [] { return get<int>(gpushim_device_get); }, [] { return Device::current().number(); }},
    {"device_sync", "cuCtxSynchronize", [] { cu<"cuCtxSynchronize">(); },
     [] { check(gpushim_device_sync()); }, [] { gpushim::device_sync(); }},
    {"device_name", "cuDeviceGetName",
     [] { std::array<char, 256> name; cu<"cuDeviceGetName">(name.data(), 256, 0); return std::strlen(name.data()); },
     [] { return std::strlen(get<const char*>(gpushim_device_name, kHere)); }, [] { return Device(0).name().size(); }},
    {"device_summary", kOwnText, {}, [] { return std::strlen(get<const char*>(gpushim_device_summary, kHere)); },
     [] { return Device(0).summary().size(); }},
    {"device_get_attribute", "cuDeviceGetAttribute",
     [] { return cu_get<int, "cuDeviceGetAttribute">(kMultiprocessors, 0); },
     [] { return get<std::int64_t>(gpushim_device_get_attribute, kHere, GPUSHIM_DEVICE_PROCESSORS); },
     [] { return Device(0).attribute(GPUSHIM_DEVICE_PROCESSORS); }},
    {"device_memory", "cuMemGetInfo",
     [] { std::size_t total = 0; cu_get<std::size_t, "cuMemGetInfo_v2">(&total); return total; },
     [] { std::size_t idle = 0; return get<std::size_t>(gpushim_device_memory, kHere, &idle); },
     [] { return Device(0).memory().total_bytes; }},
    {"device_native", "cuCtxGetCurrent", [] { return cu_get<void*, "cuCtxGetCurrent">() != nullptr; },
     [] { return get<void*>(gpushim_device_native, kHere) != nullptr; }, [] { return Device(0).native() != nullptr; }},
  };
}

Rows stream_rows(const Objects& c, Owners*& cpp) {
  return {
    {"stream_create stream_destroy", "cuStreamCreate, cuStreamDestroy",
     [] { cu<"cuStreamDestroy_v2">(cu_get<void*, "cuStreamCreateWithPriority">(0, 0)); },
     [] { check(gpushim_stream_destroy(get<gpushim_stream>(gpushim_stream_create, 0, 0))); },
     [] { const gpushim::Stream stream; }, kOneSize, kNewHandle},
    {"stream_wrap stream_destroy", kIsNative, {},
     [&] { check(gpushim_stream_destroy(get<gpushim_stream>(gpushim_stream_wrap, c.native_stream))); },
     [&] { gpushim::Stream::wrap(c.native_stream); }},
    {"stream_sync", "cuStreamSynchronize", [&] { cu<"cuStreamSynchronize">(c.native_stream); },
     [&] { check(gpushim_stream_sync(c.stream)); }, [&] { cpp->stream.sync(); }},
    {"stream_query", "cuStreamQuery", [&] { cu<"cuStreamQuery">(c.native_stream); return 1; },
     [&] { return get<int>(gpushim_stream_query, c.stream); }, [&] { return cpp->stream.done(); }},
    {"stream_wait", "cuStreamWaitEvent", [&] { cu<"cuStreamWaitEvent">(c.native_stream, c.native_first, 0); },
     [&] { check(gpushim_stream_wait(c.stream, c.first)); }, [&] { cpp->stream.wait(cpp->first); }},
    {"stream_set_name stream_name", kOwnText, {},
     [&] {
       check(gpushim_stream_set_name(c.stream, "halo"));
       return std::strlen(get<const char*>(gpushim_stream_name, c.stream));
     },
     [&] { cpp->stream.set_name("halo"); return cpp->stream.name().size(); }},
    {"stream_priority", "cuStreamGetPriority",
     [&] { int priority = 1; cu<"cuStreamGetPriority">(c.native_stream, &priority); return priority; },
     [&] { return get<int>(gpushim_stream_priority, c.stream); }, [&] { return cpp->stream.priority(); }},
    {"stream_device", "cuStreamGetDevice",
     [&] { int device = 1; cu<"cuStreamGetDevice">(c.native_stream, &device); return device; },
     [&] { return get<int>(gpushim_stream_device, c.stream); }, [&] { return cpp->stream.device(); }},
    {"stream_native", kIsNative, {}, [&] { return get<void*>(gpushim_stream_native, c.stream) == c.native_stream; },
     [&] { return cpp->stream.native() == c.native_stream; }},
    {"event_create event_destroy", "cuEventCreate, cuEventDestroy",
     [] { cu<"cuEventDestroy_v2">(cu_get<void*, "cuEventCreate">(0)); },
     [] { check(gpushim_event_destroy(get<gpushim_event>(gpushim_event_create, 0))); },
     [] { const gpushim::Event event; }, kOneSize, kNewHandle},
    {"event_record", "cuEventRecord", [&] { cu<"cuEventRecord">(c.native_last, c.native_stream); },
     [&] { check(gpushim_event_record(c.last, c.stream)); }, [&] { cpp->last.record(c.stream); }},
    {"event_sync", "cuEventSynchronize", [&] { cu<"cuEventSynchronize">(c.native_last); },
     [&] { check(gpushim_event_sync(c.last)); }, [&] { cpp->last.sync(); }},
    {"event_query", "cuEventQuery", [&] { cu<"cuEventQuery">(c.native_last); return 1; },
     [&] { return get<int>(gpushim_event_query, c.last); }, [&] { return cpp->last.done(); }},
    {"event_elapsed", "cuEventElapsedTime",
     [&] { return cu_get<float, "cuEventElapsedTime">(c.native_first, c.native_last) * 1e3; },
     [&] { return get<double>(gpushim_event_elapsed, c.first, c.last) * 1e3; },
     [&] { return cpp->last.since(cpp->first).count() * 1e3; }},
    {"event_native", kIsNative, {}, [&] { return get<void*>(gpushim_event_native, c.last) == c.native_last; },
     [&] { return cpp->last.native() == c.native_last; }},
  };
}
// clang-format on

}  // namespace

Rows device_rows(const Objects& c, Owners*& cpp) {
  return joined({library_rows(), rows_of_devices(c), stream_rows(c, cpp)});
}

}  // namespace bench
