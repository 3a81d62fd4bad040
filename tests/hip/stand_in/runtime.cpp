#include <dlfcn.h>

#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>
#pragma GCC visibility pop

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <utility>

#include "compile/elf.hpp"
#include "compile/image.hpp"
#include "hip/stand_in/stand_in.hpp"

namespace {

constexpr int kMostDevices = 16;
constexpr bool kRocm5 = HIP_VERSION_MAJOR == 5;

const char* setting(const char* name, const char* fallback) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : fallback;
}

// Any function of the CUDA driver. Each argument must have the size that the driver expects.
template <class... Args>
int cuda(const char* name, Args... args) {
  static void* const driver = dlopen(setting("STAND_IN_DRIVER", "libcuda.so.1"), RTLD_NOW);
  if (driver == nullptr) return hipErrorNoDevice;
  return reinterpret_cast<int (*)(Args...)>(dlsym(driver, name))(args...);
}

// A hipCtx_t is the address of one of these.
struct Device {
  std::atomic<void*> context = nullptr;
};
std::array<Device, kMostDevices> devices;

// A thread always has a device, and keeps a failure until it is asked for. fake/fake.hpp explains the model.
[[gnu::tls_model("initial-exec")]] thread_local int current = 0;
[[gnu::tls_model("initial-exec")]] thread_local hipError_t last_error = hipSuccess;

// The two number their results alike, but to HIP 719 is no fault.
hipError_t finish(int result) {
  const bool other_fault = result >= 714 && result <= 719;
  const auto error = other_fault ? hipErrorIllegalAddress : static_cast<hipError_t>(result);
  if (error != hipSuccess && error != hipErrorNotReady) last_error = error;
  return error;
}

template <class... Args>
hipError_t forward(const char* name, Args... args) {
  return finish(cuda(name, args...));
}

template <class... Args>
hipError_t on_device(const char* name, Args... args) {
  void* context = devices.at(current).context;
  if (context == nullptr) {
    if (const hipError_t error = forward("cuDevicePrimaryCtxRetain", &context, current)) return error;
    devices.at(current).context = context;
  }
  cuda("cuCtxSetCurrent", context);
  return forward(name, args...);
}

// The runtime reads an image when it needs to, and keeps no copy.
struct Module {
  void* loaded;
  const char* image;
};

struct KernelNode {
  void* function;
  dim3 grid;
  dim3 block;
  unsigned shared_bytes;
  void** arguments;
  void** extra;

  explicit KernelNode(const hipKernelNodeParams& node)
      : function(node.func),
        grid(node.gridDim),
        block(node.blockDim),
        shared_bytes(node.sharedMemBytes),
        arguments(node.kernelParams),
        extra(node.extra) {}
};

// ROCm 7 made the source of an upload const.
template <class>
struct SecondOf;
template <class Result, class First, class Second, class Third>
struct SecondOf<Result(First, Second, Third)> {
  using type = Second;
};
using UploadSource = SecondOf<decltype(hipMemcpyHtoD)>::type;

}  // namespace

#if STAND_IN_IS_IDLE
// Tells a benchmark that launches do nothing.
extern "C" [[gnu::visibility("default")]] void stand_in_is_idle() {}
#endif

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the headers' names change with the version.

hipError_t hipInit(unsigned flags) {
  const int result = cuda("cuInit", flags);
  return finish(result == hipErrorNoDevice && kRocm5 ? hipErrorInvalidDevice : result);
}

hipError_t hipRuntimeGetVersion(int* version) {
  *version = std::getenv("STAND_IN_VERSION") != nullptr ? std::stoi(std::getenv("STAND_IN_VERSION")) : HIP_VERSION;
  return hipSuccess;
}

hipError_t hipGetLastError() { return std::exchange(last_error, hipSuccess); }
const char* hipGetErrorName(hipError_t /*error*/) { return "hipErrorUnknown"; }

hipError_t hipGetDeviceCount(int* count) { return forward("cuDeviceGetCount", count); }
hipError_t hipDeviceGet(hipDevice_t* device, int number) { return forward("cuDeviceGet", device, number); }
hipError_t hipDeviceGetName(char* name, int size, hipDevice_t device) {
  return forward("cuDeviceGetName", name, size, device);
}
hipError_t hipDeviceTotalMem(size_t* bytes, hipDevice_t device) {
  return forward("cuDeviceTotalMem_v2", bytes, device);
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int /*device*/) {
  std::memset(properties, '?', sizeof *properties);
  std::snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s",
                setting("STAND_IN_ARCHITECTURE", "gfx90a:sramecc+:xnack-"));
  return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  if (attribute == hipDeviceAttributeWarpSize) {
    *value = std::string_view(setting("STAND_IN_ARCHITECTURE", "gfx9")).starts_with("gfx9") ? 64 : 32;
    return hipSuccess;
  }
  const auto ask = [&](int number) { return forward("cuDeviceGetAttribute", value, number, device); };
  switch (attribute) {
#define GPUSHIM_ATTRIBUTE(ours, cuda, cuda_name, hip, hip_name) \
  case hip_name: return ask(cuda);
#include "backends/gpu/attributes.def"
    default: return finish(hipErrorInvalidValue);
  }
}

hipError_t hipSetDevice(int device) {
  current = device;
  return hipSuccess;
}

hipError_t hipGetDevice(int* device) {
  *device = current;
  return hipSuccess;
}

hipError_t hipDevicePrimaryCtxRetain(hipCtx_t* context, hipDevice_t device) {
  *context = reinterpret_cast<hipCtx_t>(&devices.at(device));
  return hipSuccess;
}

hipError_t hipDevicePrimaryCtxGetState(hipDevice_t device, unsigned* flags, int* active) {
  *flags = 0;
  *active = devices.at(device).context != nullptr ? 1 : 0;
  return hipSuccess;
}

hipError_t hipCtxGetCurrent(hipCtx_t* context) {
  *context = reinterpret_cast<hipCtx_t>(&devices[current]);
  return hipSuccess;
}

hipError_t hipCtxSetCurrent(hipCtx_t context) {
  if (context != nullptr) current = static_cast<int>(reinterpret_cast<Device*>(context) - devices.data());
  return hipSuccess;
}

hipError_t hipDeviceSynchronize() { return on_device("cuCtxSynchronize"); }

hipError_t hipMemGetInfo(size_t* free, size_t* total) { return on_device("cuMemGetInfo_v2", free, total); }
hipError_t hipMalloc(void** block, size_t bytes) { return on_device("cuMemAlloc_v2", block, bytes); }
hipError_t hipMallocManaged(void** block, size_t bytes, unsigned flags) {
  return on_device("cuMemAllocManaged", block, bytes, flags);
}
hipError_t hipFree(void* block) { return on_device("cuMemFree_v2", block); }
hipError_t hipHostMalloc(void** block, size_t bytes, unsigned flags) {
  return on_device("cuMemHostAlloc", block, bytes, flags);
}
hipError_t hipHostFree(void* block) { return on_device("cuMemFreeHost", block); }
hipError_t hipHostRegister(void* block, size_t bytes, unsigned flags) {
  return on_device("cuMemHostRegister_v2", block, bytes, flags);
}
hipError_t hipHostUnregister(void* block) { return on_device("cuMemHostUnregister", block); }

hipError_t hipStreamAttachMemAsync(hipStream_t stream, void* block, size_t bytes, unsigned flags) {
  return on_device("cuStreamAttachMemAsync", stream, block, bytes, flags);
}

hipError_t hipMemPrefetchAsync(const void* block, size_t bytes, int device, hipStream_t stream) {
  return on_device("cuMemPrefetchAsync", block, bytes, device, stream);
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* address) {
  *attributes = {};
  unsigned type = 0;
  std::array names = {2, 8, 9};
  std::array<void*, 3> values = {&type, &attributes->isManaged, &attributes->device};
  if (const hipError_t error = forward("cuPointerGetAttributes", 3, names.data(), values.data(), address)) return error;
  if (type == 0) return finish(kRocm5 ? hipErrorInvalidValue : hipSuccess);
  const bool on_host = type == 1;
  const bool remapped = on_host && std::getenv("STAND_IN_REMAPS") != nullptr;
  attributes->devicePointer = static_cast<char*>(const_cast<void*>(address)) + (remapped ? 4096 : 0);
#if HIP_VERSION_MAJOR == 5
  attributes->memoryType = on_host ? hipMemoryTypeHost : hipMemoryTypeDevice;
#else
  attributes->type = attributes->isManaged != 0 ? hipMemoryTypeManaged
                     : on_host                  ? hipMemoryTypeHost
                                                : hipMemoryTypeDevice;
#endif
  return hipSuccess;
}

hipError_t hipMemGetAddressRange(hipDeviceptr_t* start, size_t* bytes, hipDeviceptr_t address) {
  std::array names = {11, 12};
  std::array<void*, 2> values = {static_cast<void*>(start), bytes};
  return forward("cuPointerGetAttributes", 2, names.data(), values.data(), address);
}

hipError_t hipMemcpyAsync(void* to, const void* from, size_t bytes, hipMemcpyKind kind, hipStream_t stream) {
  if (kind != hipMemcpyDefault) return finish(hipErrorInvalidMemcpyDirection);
  return on_device("cuMemcpyAsync", to, from, bytes, stream);
}

hipError_t hipMemcpyHtoD(hipDeviceptr_t to, UploadSource from, size_t bytes) {
  return on_device("cuMemcpyHtoD_v2", to, from, bytes);
}
hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, UploadSource from, size_t bytes, hipStream_t stream) {
  return on_device("cuMemcpyHtoDAsync_v2", to, from, bytes, stream);
}
hipError_t hipMemcpyDtoH(void* to, hipDeviceptr_t from, size_t bytes) {
  return on_device("cuMemcpyDtoH_v2", to, from, bytes);
}
hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count, hipStream_t stream) {
  return on_device("cuMemsetD8Async", to, value, count, stream);
}
hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count, hipStream_t stream) {
  return on_device("cuMemsetD16Async", to, value, count, stream);
}
hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream) {
  return on_device("cuMemsetD32Async", to, value, count, stream);
}

hipError_t hipStreamCreateWithPriority(hipStream_t* stream, unsigned flags, int priority) {
  return on_device("cuStreamCreateWithPriority", stream, flags, priority);
}
hipError_t hipStreamDestroy(hipStream_t stream) { return on_device("cuStreamDestroy_v2", stream); }
hipError_t hipStreamGetPriority(hipStream_t stream, int* priority) {
  return on_device("cuStreamGetPriority", stream, priority);
}
hipError_t hipStreamSynchronize(hipStream_t stream) { return on_device("cuStreamSynchronize", stream); }
hipError_t hipStreamQuery(hipStream_t stream) { return on_device("cuStreamQuery", stream); }
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
  return on_device("cuStreamWaitEvent", stream, event, flags);
}

int hipGetStreamDeviceId(hipStream_t stream) {
  void* context = nullptr;
  if (on_device("cuStreamGetCtx", stream, &context) != hipSuccess) return -1;
  for (int device = 0; device < kMostDevices; ++device) {
    if (devices.at(device).context == context) return device;
  }
  return -1;
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  return on_device("cuEventCreate", event, flags);
}
hipError_t hipEventDestroy(hipEvent_t event) { return on_device("cuEventDestroy_v2", event); }
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) { return on_device("cuEventRecord", event, stream); }
hipError_t hipEventSynchronize(hipEvent_t event) { return on_device("cuEventSynchronize", event); }
hipError_t hipEventQuery(hipEvent_t event) { return on_device("cuEventQuery", event); }
hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t end) {
  return on_device("cuEventElapsedTime", milliseconds, start, end);
}

// Like the real one, it trusts the image for its length and ignores the options.
hipError_t hipModuleLoadDataEx(hipModule_t* handle, const void* image, unsigned /*count*/, hipJitOption* /*options*/,
                               void** /*values*/) {
  Module module{nullptr, static_cast<const char*>(image)};
  const gpushim::Elf code({module.image, gpushim::kMaxImageBytes}, "the code object");
  for (const auto& section : code.sections()) {
    if (section.name != stand_in::kPtxSection) continue;
    const std::string ptx(section.contents);
    const hipError_t error = on_device("cuModuleLoadDataEx", &module.loaded, ptx.c_str(), 0, nullptr, nullptr);
    if (error == hipSuccess) *handle = reinterpret_cast<hipModule_t>(new Module(module));
    return error;
  }
  return finish(hipErrorNoBinaryForGpu);
}

hipError_t hipModuleUnload(hipModule_t handle) {
  const auto* const module = reinterpret_cast<Module*>(handle);
  const hipError_t error = on_device("cuModuleUnload", module->loaded);
  if (error == hipSuccess) delete module;
  return error;
}

// HIP's kernels have all of the shared memory without asking.
hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t handle, const char* name) {
  const Module& module = *reinterpret_cast<Module*>(handle);
  if (std::memcmp(module.image, ELFMAG, SELFMAG) != 0) return finish(hipErrorInvalidImage);
  if (const hipError_t error = on_device("cuModuleGetFunction", function, module.loaded, name)) return error;
  int most = 0;
  int fixed = 0;
  if (const auto error = hipDeviceGetAttribute(&most, hipDeviceAttributeMaxSharedMemoryPerBlock, current)) return error;
  if (const auto error = hipFuncGetAttribute(&fixed, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, *function)) return error;
  return on_device("cuFuncSetAttribute", *function, HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, most - fixed);
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t* address, size_t* bytes, hipModule_t handle, const char* name) {
  return on_device("cuModuleGetGlobal_v2", address, bytes, reinterpret_cast<Module*>(handle)->loaded, name);
}

hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute attribute, hipFunction_t function) {
  return on_device("cuFuncGetAttribute", value, attribute, function);
}

hipError_t hipModuleOccupancyMaxPotentialBlockSize(int* blocks, int* threads, hipFunction_t function,
                                                   size_t shared_bytes, int limit) {
  return on_device("cuOccupancyMaxPotentialBlockSize", blocks, threads, function, nullptr, shared_bytes, limit);
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                                 unsigned by, unsigned bz, unsigned shared_bytes, hipStream_t stream, void** arguments,
                                 void** extra) {
  if (STAND_IN_IS_IDLE) return hipSuccess;
  return on_device("cuLaunchKernel", function, gx, gy, gz, bx, by, bz, shared_bytes, stream, arguments, extra);
}

hipError_t hipGraphCreate(hipGraph_t* graph, unsigned flags) { return on_device("cuGraphCreate", graph, flags); }
hipError_t hipGraphDestroy(hipGraph_t graph) { return on_device("cuGraphDestroy", graph); }
hipError_t hipGraphExecDestroy(hipGraphExec_t graph) { return on_device("cuGraphExecDestroy", graph); }
hipError_t hipGraphLaunch(hipGraphExec_t graph, hipStream_t stream) {
  return on_device("cuGraphLaunch", graph, stream);
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* executable, hipGraph_t graph, unsigned long long flags) {
  return on_device("cuGraphInstantiateWithFlags", executable, graph, flags);
}

// Early ROCm 5 takes only the program's own kernels in a graph, not those of modules.
hipError_t hipGraphAddKernelNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after, size_t count,
                                 const hipKernelNodeParams* kernel) {
  if (kRocm5) return finish(hipErrorInvalidDeviceFunction);
  const KernelNode converted(*kernel);
  return on_device("cuGraphAddKernelNode", node, graph, after, count, &converted);
}

hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t graph, hipGraphNode_t node,
                                           const hipKernelNodeParams* kernel) {
  const KernelNode converted(*kernel);
  return on_device("cuGraphExecKernelNodeSetParams", graph, node, &converted);
}

hipError_t hipGraphKernelNodeSetParams(hipGraphNode_t node, const hipKernelNodeParams* kernel) {
  const KernelNode converted(*kernel);
  return on_device("cuGraphKernelNodeSetParams", node, &converted);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
