#include "backends/hip/hip.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "backends/hip/api.hpp"
#include "backends/hip/launch.hpp"
#include "support/files.hpp"
#include "support/rocm.hpp"
#include "support/settings.hpp"

namespace gpushim::hip {
namespace {

constexpr const char* kDeviceFile = "/dev/kfd";
constexpr const char* kDeviceFileOnWsl = "/dev/dxg";

constexpr gpu::Result kResults[] = {
#define GPUSHIM_RESULT(value, name, status, meaning) {value, #name, status, meaning},
#include "backends/hip/errors.def"
#undef GPUSHIM_RESULT
};

bool has_visible_gpu() {
  return exists(kDeviceFile) && !gpu::hides_all("ROCR_VISIBLE_DEVICES") && !gpu::hides_all("HIP_VISIBLE_DEVICES");
}

class Driver final : public gpu::Driver {
 public:
  explicit Driver(Library library) : gpu::Driver(GPUSHIM_BACKEND_HIP, std::move(library), kResults) {}

  const OwnApi& own() const { return own_; }
  const Layout& layout() const { return rocm_major(version_) < 6 ? kRocm5Layout : kRocm6Layout; }

  std::unique_ptr<backend::Device> open(int device) override;

  // HIP keeps a failure for the thread's next hipGetLastError, where the program would take it for one of its own.
  Error explain(int result, const char* function) const override {
    if (own_.take_last_error && !shut_down_) own_.take_last_error();
    return gpu::Driver::explain(result, function);
  }

  // A thread is on device 0 until it sets another, so that one counts as a choice only once the process has used it.
  std::optional<int> current_device() override {
    int device = 0;
    int active = 0;
    unsigned flags = 0;
    if (forked() || shut_down_ || api_.context_device(&device) != 0) return std::nullopt;
    if (device == 0 && (own_.context_state(0, &flags, &active) != 0 || active == 0)) return std::nullopt;
    return device;
  }

  bool is_chosen(void* /*current*/) override { return current_device().has_value(); }

  backend::Allocation locate(const void* address) override {
    if (forked() || shut_down_) return {};
    PointerAttributes found{};
    if (const int result = own_.pointer_attributes(&found, address); result != 0) {
      if (result != gpu::kInvalidValue) throw explain(result, own_.pointer_attributes.name);
      own_.take_last_error();  // which is how ROCm 5 says that the memory is ordinary
      return {};
    }
    backend::Allocation allocation{.device = found.device};
    if (found.managed != 0) {
      allocation.kind = GPUSHIM_MEMORY_MANAGED;
    } else if (found.type == layout().device_memory) {
      allocation.kind = GPUSHIM_MEMORY_DEVICE;
    } else if (found.type == layout().host_memory && found.device_address == address) {
      allocation.kind = GPUSHIM_MEMORY_PINNED;
    } else {
      return {};
    }
    void* start = nullptr;
    std::size_t bytes = 0;
    if (own_.address_range(&start, &bytes, const_cast<void*>(address)) != 0) {
      own_.take_last_error();
    } else if (reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start) < bytes) {
      allocation.block = {static_cast<std::byte*>(start), bytes};
    }
    return allocation;
  }

 private:
  void find_devices() override {
    bind(api_.init, "hipInit", true);
    bind(api_.device_count, "hipGetDeviceCount", true);
    bind(own_.error_name, "hipGetErrorName", false);
    // The runtime tells of a device that it may not open as it does of none.
    if (access(kDeviceFile, R_OK | W_OK) != 0 && errno == EACCES && has_visible_gpu() && api_.init(0) != 0) {
      fail(GPUSHIM_ERROR_DRIVER_UNUSABLE, "this user may not open ", kDeviceFile, "; join its group, usually render");
    }
    call(api_.init, 0);
    call(api_.device_count, &device_count_);
  }

  void start() override {
    bind(api_.driver_version, "hipRuntimeGetVersion", true);
    call(api_.driver_version, &version_);
    if (rocm_major(version_) < kOldestRocm) {
      fail(GPUSHIM_ERROR_DRIVER_UNUSABLE, "the runtime is ", description(), ", and gpushim needs ", kOldestRocm,
           ".0 or later");
    }
    bind_shared_functions();
#define GPUSHIM_FUNCTION(member, required, symbol, parameters) bind(own_.member, #symbol, required);
#include "backends/hip/functions.def"
#undef GPUSHIM_FUNCTION
    bind(own_.properties, layout().properties_function, true);
    stop_calls_at_exit();
  }

  // HIP destroys its static objects at exit and does not refuse calls after that, as CUDA does. This handler runs just
  // before those destructors, and every call on a device starts with context_get.
  void stop_calls_at_exit() {
    static Driver* started = nullptr;
    started = this;
    std::atexit([] {
      started->shut_down_ = true;
      started->api_.context_get.pointer = [](void** /*context*/) { return gpu::kShutDown; };
    });
  }

  bool node_has_gpu() const override { return has_visible_gpu(); }

  std::string description() const override { return text("HIP ", rocm_major(version_), ".", rocm_minor(version_)); }

  const char* result_name(int result) const override {
    return own_.error_name ? own_.error_name.pointer(result) : nullptr;
  }

  OwnApi own_;
  std::atomic<bool> shut_down_ = false;
};

class Device final : public gpu::Device {
 public:
  Device(Driver& driver, int number) : gpu::Device(driver, number), own_(driver.own()), number_(number) {
    alignas(16) std::array<char, kRocm6Layout.properties_bytes> properties{};
    driver.call(own_.properties, properties.data(), number);
    const char* name = properties.data() + driver.layout().architecture_offset;
    architecture_.assign(name, strnlen(name, kArchitectureBytes));
  }

  Target target() override { return {GPUSHIM_BACKEND_HIP, architecture_, driver_.version()}; }

  std::unique_ptr<backend::Module> load(Program program) override { return load_module(*this, std::move(program)); }

  // Early releases of ROCm 5 take no kernel from a module in a graph.
  std::unique_ptr<backend::Graph> create_graph() override {
    return rocm_major(driver_.version()) < 6 ? nullptr : hip::create_graph(*this, own_);
  }

  // Kernels are given the host's address, which some systems do not map on the GPU.
  void pin(std::span<std::byte> block) override {
    gpu::Device::pin(block);
    try {
      if (driver_.locate(block.data()).kind == GPUSHIM_MEMORY_PINNED) return;
      fail(GPUSHIM_ERROR_UNSUPPORTED, "this system shows registered memory to the GPU at another address; use ",
           "gpushim_pinned_malloc");
    } catch (...) {
      destroy(api().unpin, block.data());
      throw;
    }
  }

  void check_foreign_stream(backend::NativeStream stream) override {
    driver_.check_not_forked();
    if (stream != nullptr && own_.stream_device(stream) != number_) {
      fail(GPUSHIM_ERROR_DEVICE_MISMATCH, "the stream is not one of this thread's device; call gpushim_device_set ",
           "before the other library makes it");
    }
  }

  int suggest_block(void* function, std::size_t shared_bytes) override {
    int most = 0;
    int blocks = 0;
    int threads = 0;
    call(api().function_attribute, &most, gpu::kFunctionMaxThreads, function);
    call(own_.suggest_block, &blocks, &threads, function, shared_bytes, most);
    return threads;
  }

 private:
  void copy(void* to, const void* from, std::size_t bytes, backend::NativeStream stream) override {
    call(own_.copy_async, to, from, bytes, kInferDirection, stream);
  }

  const OwnApi& own_;
  int number_;
  std::string architecture_;  // with its features, as in "gfx90a:sramecc+:xnack-"
};

std::unique_ptr<backend::Device> Driver::open(int device) { return std::make_unique<Device>(*this, device); }

}  // namespace

backend::Probe probe(bool asked_for, Attempts& attempts) {
  const auto chosen = environment("GPUSHIM_HIP_RUNTIME");
  if (!asked_for && !chosen && !exists(kDeviceFile) && !exists(kDeviceFileOnWsl)) {
    return {.status = GPUSHIM_ERROR_NO_DEVICE, .reason = text("no AMD GPU: there is no ", kDeviceFile)};
  }
  const auto paths = chosen ? std::vector{*chosen} : find_rocm_libraries("libamdhip64", 0, attempts);
  for (const std::string& path : paths) {
    if (auto library = Library::open(path, attempts)) {
      return gpu::Driver::probe(std::make_unique<Driver>(std::move(*library)), attempts);
    }
  }
  if (has_visible_gpu() && std::ranges::any_of(paths, exists)) return gpu::cannot_load(attempts);
  return {.status = GPUSHIM_ERROR_LIBRARY_MISSING, .reason = "no runtime: " + describe(attempts)};
}

}  // namespace gpushim::hip
