#include "backends/cuda/cuda.hpp"

#include <algorithm>
#include <array>

#include "backends/gpu/module.hpp"
#include "support/files.hpp"
#include "support/settings.hpp"

namespace gpushim::cuda {
namespace {

constexpr int kOldestVersion = 11040;

struct Result {
  int value;
  const char* name;
  gpushim_status status;
  const char* meaning;
};

constexpr Result kResults[] = {
#define GPUSHIM_RESULT(value, name, status, meaning) {value, #name, status, meaning},
#include "backends/cuda/errors.def"
#undef GPUSHIM_RESULT
};

std::string version_text(int version) { return text(version / 1000, ".", version % 1000 / 10); }

class Device final : public gpu::Device {
 public:
  Device(gpu::Driver& driver, int number) : gpu::Device(driver, number) {}

  Target target() override {
    return {GPUSHIM_BACKEND_CUDA,
            text("sm_", attribute(GPUSHIM_DEVICE_COMPUTE_MAJOR), attribute(GPUSHIM_DEVICE_COMPUTE_MINOR)),
            driver_.version()};
  }

  std::unique_ptr<backend::Module> load(Program program) override {
    const bool unread = program.kernels.empty();
    auto module = std::make_unique<gpu::Module>(*this, std::move(program));
    if (unread) module->ask_for_kernels();
    return module;
  }
};

class Driver final : public gpu::Driver {
 public:
  explicit Driver(Library library) : gpu::Driver(std::move(library)) {}

  // Sets `saw_gpu` as soon as the driver itself says that it has one.
  void start(bool& saw_gpu) {
    // These come first, so that a stub or a driver with no GPU is not blamed for other functions that it lacks.
    bind(api_.init, "cuInit", true);
    bind(api_.error_name, "cuGetErrorName", false);
    call(api_.init, 0);
    bind(api_.device_count, "cuDeviceGetCount", true);
    call(api_.device_count, &device_count_);
    if (device_count_ == 0) throw explain(gpu::kNoDevice, api_.device_count.name);
    saw_gpu = true;
    bind(api_.driver_version, "cuDriverGetVersion", true);
    call(api_.driver_version, &version_);
    if (version_ < kOldestVersion) {
      fail(GPUSHIM_ERROR_DRIVER_UNUSABLE, "the driver has CUDA ", version_text(version_), ", and gpushim needs ",
           version_text(kOldestVersion), " or later");
    }
#define GPUSHIM_FUNCTION(member, required, symbol, parameters) bind(api_.member, #symbol, required);
#include "backends/gpu/functions.def"
#undef GPUSHIM_FUNCTION
  }

  bool is_stub() const { return api_.init && api_.init(0) == gpu::kStubLibrary; }

  Error explain(int result, const char* function) const override {
    const auto* known = std::ranges::find(kResults, result, &Result::value);
    if (known == std::end(kResults)) {
      const char* name = "an unknown error";
      if (api_.error_name && api_.error_name(result, &name) != 0) name = "an unknown error";
      return {GPUSHIM_ERROR_VENDOR, text("the driver failed (", function, " gave ", name, ", ", result, ")")};
    }
    const std::string code = text(" (", function, " gave ", known->name, ", ", result, ")");
    if (known->status != GPUSHIM_ERROR_KERNEL_FAULT) return {known->status, known->meaning + code};
    return {known->status, text(kRuinedContext, " with ", known->meaning, code,
                                "; only a new process can use the GPU again, and GPUSHIM_CHECK=1 names the kernel")};
  }

  std::unique_ptr<backend::Device> open(int device) override { return std::make_unique<Device>(*this, device); }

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
    std::array names = {gpu::kPointerMemoryType, gpu::kPointerIsManaged, gpu::kPointerDevice, gpu::kPointerRangeStart,
                        gpu::kPointerRangeBytes};
    std::array<void*, names.size()> values = {&type, &managed, &device, static_cast<void*>(&start), &bytes};
    const int result =
        api_.pointer_attributes(static_cast<unsigned>(names.size()), names.data(), values.data(), address);
    if (result != 0 && result != gpu::kShutDown) throw explain(result, api_.pointer_attributes.name);
    if (type == 0) return {};
    const gpushim_memory_kind kind = managed != 0               ? GPUSHIM_MEMORY_MANAGED
                                     : type == gpu::kHostMemory ? GPUSHIM_MEMORY_PINNED
                                                                : GPUSHIM_MEMORY_DEVICE;
    return {kind, device, {start, bytes}};
  }

 private:
  template <class Signature>
  void bind(gpu::Function<Signature>& function, const char* symbol, bool required) {
    library_.resolve(function.pointer, symbol, required);
    function.name = symbol;
  }
};

std::optional<Library> open_library(Attempts& attempts) {
  if (const auto path = environment("GPUSHIM_CUDA_DRIVER")) return Library::open(*path, attempts);
  // Never "libcuda.so", which is often the toolkit's stub.
  auto library = Library::open("libcuda.so.1", attempts);
  constexpr const char* kOnWsl = "/usr/lib/wsl/lib/libcuda.so.1";
  return library || !exists(kOnWsl) ? library : Library::open(kOnWsl, attempts);
}

// Whether the node has a GPU that this process is meant to use, judged without the driver.
bool node_has_gpu() {
  const char* visible = secure_getenv("CUDA_VISIBLE_DEVICES");
  if (visible != nullptr && (*visible == '\0' || *visible == '-')) return false;
  return !matching_paths("/dev", "nvidia[0-9]*").empty() || exists("/dev/dxg");
}

}  // namespace

backend::Probe probe(Attempts& attempts) {
  auto library = open_library(attempts);
  if (!library) return {.status = GPUSHIM_ERROR_LIBRARY_MISSING, .reason = "no driver: " + describe(attempts)};
  auto driver = std::make_unique<Driver>(std::move(*library));
  bool saw_gpu = false;
  try {
    driver->start(saw_gpu);
  } catch (const Error& error) {
    attempts.back().outcome = error.what();
    const gpushim_status status = error.status();
    const bool named = status == GPUSHIM_ERROR_NO_DEVICE || status == GPUSHIM_ERROR_SYMBOL_MISSING;
    return {.status = named ? status : GPUSHIM_ERROR_DRIVER_UNUSABLE,
            .reason = error.what(),
            .gpu_unusable = saw_gpu || (status != GPUSHIM_ERROR_NO_DEVICE && node_has_gpu() && !driver->is_stub())};
  }
  std::string reason = text(counted(static_cast<std::size_t>(driver->device_count()), "device"), ", driver for CUDA ",
                            version_text(driver->version()));
  return {.driver = std::move(driver), .reason = std::move(reason)};
}

}  // namespace gpushim::cuda
