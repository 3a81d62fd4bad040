#include "backends/cuda/cuda.hpp"

#include <algorithm>
#include <array>

#include "backends/cuda/copy_2d.hpp"
#include "backends/gpu/module.hpp"
#include "support/files.hpp"
#include "support/loader_path.hpp"
#include "support/settings.hpp"

namespace gpushim::cuda {
namespace {

constexpr int kOldestVersion = 11040;

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GPUSHIM_CONSTANT(name, value, vendor_name) constexpr int name = value;
#include "backends/cuda/constants.def"
#undef GPUSHIM_CONSTANT

struct OwnApi {
  // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GPUSHIM_FUNCTION(member, required, symbol, parameters) gpu::Function<int parameters> member;
#include "backends/cuda/functions.def"
#undef GPUSHIM_FUNCTION
};

constexpr gpu::Result kResults[] = {
#define GPUSHIM_RESULT(value, name, status, meaning) {value, #name, status, meaning},
#include "backends/cuda/errors.def"
#undef GPUSHIM_RESULT
};

std::string version_text(int version) { return text(version / 1000, ".", version % 1000 / 10); }

bool has_visible_gpu() {
  if (gpu::hides_all("CUDA_VISIBLE_DEVICES")) return false;
  return !matching_paths("/dev", "nvidia[0-9]*").empty() || exists("/dev/dxg");
}

class Module final : public gpu::Module {
 public:
  Module(gpu::Device& device, const OwnApi& own, Program program) : gpu::Module(device, std::move(program)) {
    program_.image = std::string();
    if (program_.kernels.empty()) ask_for_kernels(own);
  }

 private:
  // For an image that could not be read, if the driver is new enough to tell.
  void ask_for_kernels(const OwnApi& own) {
    if (!own.module_function_count || !own.module_functions || !own.function_name || !own.function_parameter) return;
    unsigned count = 0;
    device_.call(own.module_function_count, &count, module_);
    if (count == 0) return;
    std::vector<void*> functions(count);
    device_.call(own.module_functions, functions.data(), count, module_);
    for (void* function : functions) {
      const char* name = nullptr;
      device_.call(own.function_name, &name, function);
      KernelInfo& kernel = program_.kernels.emplace_back(KernelInfo{name, {}, {}});
      function = this->function(name);  // listed functions may not be loaded yet
      for (std::size_t offset = 0, size = 0;;) {
        const int result = device_.attempt(own.function_parameter, function, kernel.parameters.size(), &offset, &size);
        if (result == gpu::kInvalidValue) break;
        if (result != 0) device_.raise(result, own.function_parameter.name);
        kernel.parameters.push_back({static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(size)});
      }
    }
  }
};

class Device final : public gpu::Device {
 public:
  Device(gpu::Driver& driver, const OwnApi& own, int number) : gpu::Device(driver, number), own_(own) {
    stages_uploads_ = vendor_attribute(kUsesHostPageTables) == 0;
  }

  Target target() override {
    return {GPUSHIM_BACKEND_CUDA,
            text("sm_", attribute(GPUSHIM_DEVICE_COMPUTE_MAJOR), attribute(GPUSHIM_DEVICE_COMPUTE_MINOR)),
            driver_.version()};
  }

  std::unique_ptr<backend::Module> load(Program program) override {
    return std::make_unique<Module>(*this, own_, std::move(program));
  }

  void check_foreign_stream(backend::NativeStream stream) override {
    void* owner = nullptr;
    if (stream == nullptr) return;
    call(own_.stream_context, stream, &owner);
    if (owner != native_context()) {
      fail(GPUSHIM_ERROR_DEVICE_MISMATCH, "the stream is not in the primary context of this thread's device; call ",
           "gpushim_device_set before the other library makes it");
    }
  }

  void allow_shared(void* function, int bytes) override {
    call(own_.function_set_attribute, function, gpu::kFunctionMaxDynamicShared, bytes);
  }

  int suggest_block(void* function, std::size_t shared_bytes) override {
    int blocks = 0;
    int threads = 0;
    call(own_.suggest_block, &blocks, &threads, function, nullptr, shared_bytes, 0);
    return threads;
  }

 private:
  void copy(void* to, const void* from, std::size_t bytes, backend::NativeStream stream) override {
    call(own_.copy_async, to, from, bytes, stream);
  }

  bool copy_rows(const backend::Rows& rows, backend::NativeStream stream) override {
    const auto side = [](const void* address, std::size_t pitch, bool on_device) {
      return Copy2D::Side{
          .memory = on_device ? kDeviceMemory : kHostMemory, .host = address, .device = address, .pitch = pitch};
    };
    if (!own_.copy_rows || std::max({rows.to_pitch, rows.from_pitch, rows.count}) > INT32_MAX) return false;
    const Copy2D copy{side(rows.from, rows.from_pitch, !rows.upward), side(rows.to, rows.to_pitch, rows.upward),
                      rows.row_bytes, rows.count};
    const int result = attempt(own_.copy_rows, &copy, stream);
    if (result != 0 && result != gpu::kInvalidValue) raise(result, own_.copy_rows.name);
    return result == 0;
  }

  const OwnApi& own_;
};

class Driver final : public gpu::Driver {
 public:
  explicit Driver(Library library) : gpu::Driver(GPUSHIM_BACKEND_CUDA, std::move(library), kResults) {}

  std::unique_ptr<backend::Device> open(int device) override { return std::make_unique<Device>(*this, own_, device); }

  bool is_chosen(void* current) override { return current != nullptr; }

  std::optional<int> current_device() override {
    int device = 0;
    if (forked() || api_.context_device(&device) != 0) return std::nullopt;
    return device;
  }

  backend::Allocation locate(const void* address) override {
    if (forked()) return {};
    unsigned type = 0;
    unsigned managed = 0;
    int device = 0;
    std::byte* start = nullptr;
    std::size_t bytes = 0;
    std::array names = {kPointerMemoryType, kPointerIsManaged, kPointerDevice, kPointerRangeStart, kPointerRangeBytes};
    std::array<void*, names.size()> values = {&type, &managed, &device, static_cast<void*>(&start), &bytes};
    const int result =
        own_.pointer_attributes(static_cast<unsigned>(names.size()), names.data(), values.data(), address);
    if (result != 0 && result != gpu::kShutDown) throw explain(result, own_.pointer_attributes.name);
    if (type == 0) return {};
    const gpushim_memory_kind kind = managed != 0          ? GPUSHIM_MEMORY_MANAGED
                                     : type == kHostMemory ? GPUSHIM_MEMORY_PINNED
                                                           : GPUSHIM_MEMORY_DEVICE;
    return {kind, device, {start, bytes}};
  }

 private:
  void find_devices() override {
    bind(api_.init, "cuInit", true);
    bind(own_.error_name, "cuGetErrorName", false);
    call(api_.init, 0);
    bind(api_.device_count, "cuDeviceGetCount", true);
    call(api_.device_count, &device_count_);
  }

  void start() override {
    bind(api_.driver_version, "cuDriverGetVersion", true);
    call(api_.driver_version, &version_);
    if (version_ < kOldestVersion) {
      fail(GPUSHIM_ERROR_DRIVER_UNUSABLE, "the driver has CUDA ", version_text(version_), ", and gpushim needs ",
           version_text(kOldestVersion), " or later");
    }
    bind_shared_functions();
#define GPUSHIM_FUNCTION(member, required, symbol, parameters) bind(own_.member, #symbol, required);
#include "backends/cuda/functions.def"
#undef GPUSHIM_FUNCTION
  }

  bool node_has_gpu() const override { return has_visible_gpu() && (!api_.init || api_.init(0) != kStubLibrary); }

  std::string description() const override { return "driver for CUDA " + version_text(version_); }

  const char* result_name(int result) const override {
    const char* name = nullptr;
    return own_.error_name && own_.error_name(result, &name) == 0 ? name : nullptr;
  }

  OwnApi own_;
};

std::optional<Library> open_library(Attempts& attempts) {
  if (const auto path = environment("GPUSHIM_CUDA_DRIVER")) return Library::open(*path, attempts);
  // Never "libcuda.so", which is often the toolkit's stub.
  auto library = Library::open("libcuda.so.1", attempts);
  constexpr const char* kOnWsl = "/usr/lib/wsl/lib/libcuda.so.1";
  return library || !exists(kOnWsl) ? library : Library::open(kOnWsl, attempts);
}

}  // namespace

backend::Probe probe(Attempts& attempts) {
  auto library = open_library(attempts);
  if (library) return gpu::Driver::probe(std::make_unique<Driver>(std::move(*library)), attempts);
  Attempts ignored;
  if (has_visible_gpu() && LoaderPath().find(attempts.back().path, ignored)) return gpu::cannot_load(attempts);
  return {.status = GPUSHIM_ERROR_LIBRARY_MISSING, .reason = "no driver: " + describe(attempts)};
}

}  // namespace gpushim::cuda
