#include "backends/gpu/module.hpp"

#include <elf.h>

#include <array>

#include "support/bytes.hpp"

namespace gpushim::gpu {
namespace {

bool is_for_amd(std::string_view image) {
  return image.starts_with(kOffloadBundleMagic) ||
         (image.starts_with(ELFMAG) && Reader(image, "the image").at<Elf64_Ehdr>(0).e_machine == EM_AMDGPU);
}

}  // namespace

Kernel::Kernel(Device& device, void* function)
    : device_(device),
      function_(function),
      allowed_shared_bytes_(static_cast<std::size_t>(vendor_attribute(kFunctionMaxDynamicShared))) {}

int Kernel::vendor_attribute(int attribute) {
  int value = 0;
  device_.call(device_.api().function_attribute, &value, attribute, function_);
  return value;
}

// Opts into the device's whole limit at once, so that threads which race here agree.
void Kernel::allow_all_shared() {
  const auto most = device_.attribute(GPUSHIM_DEVICE_MAX_SHARED_BYTES) - vendor_attribute(kFunctionSharedBytes);
  device_.allow_shared(function_, static_cast<int>(most));
  allowed_shared_bytes_.store(static_cast<std::size_t>(most), std::memory_order_release);
}

[[gnu::hot]] void Kernel::launch(const backend::Launch& launch, backend::NativeStream stream) {
  allow_shared(launch.shared_bytes);
  device_.call(device_.api().launch, function_, launch.grid.x, launch.grid.y, launch.grid.z, launch.block.x,
               launch.block.y, launch.block.z, launch.shared_bytes, stream, const_cast<void**>(launch.values), nullptr);
}

std::int64_t Kernel::attribute(gpushim_kernel_attribute attribute) {
  switch (attribute) {
    case GPUSHIM_KERNEL_MAX_THREADS_PER_BLOCK: return vendor_attribute(kFunctionMaxThreads);
    case GPUSHIM_KERNEL_STATIC_SHARED_BYTES: return vendor_attribute(kFunctionSharedBytes);
    case GPUSHIM_KERNEL_CONSTANT_BYTES: return vendor_attribute(kFunctionConstantBytes);
    case GPUSHIM_KERNEL_LOCAL_BYTES: return vendor_attribute(kFunctionLocalBytes);
    case GPUSHIM_KERNEL_REGISTERS: return vendor_attribute(kFunctionRegisters);
    default: return 0;
  }
}

std::uint32_t Kernel::suggest_block(std::size_t shared_bytes) {
  allow_shared(shared_bytes);
  return static_cast<std::uint32_t>(device_.suggest_block(function_, shared_bytes));
}

Module::Module(Device& device, Program program) : device_(device), program_(std::move(program)) {
  // Neither driver checks an image before it reads it.
  const bool is_amd = is_for_amd(program_.image);
  if (const Target target = device.target(); is_amd != (target.backend == GPUSHIM_BACKEND_HIP)) {
    fail(GPUSHIM_ERROR_INVALID_IMAGE, "the image is for ", is_amd ? "an AMD" : "an NVIDIA", " GPU, and the device is ",
         target.architecture, "; a bundle from gpushim pack can hold code for both");
  }
  std::array<char, 4096> log{};
  std::array options = {kJitErrorLog, kJitErrorLogBytes};
  std::array<void*, 2> values = {log.data(), reinterpret_cast<void*>(log.size() - 1)};
  const auto& load = device.api().module_load;
  const int result = device.attempt(load, &module_, program_.image.c_str(), 2, options.data(), values.data());
  if (result != 0) {
    device.raise(result, load.name,
                 text("; the device is ", device.target().architecture, log[0] != '\0' ? "\n" : "", log.data()));
  }
}

Module::~Module() { device_.destroy(device_.api().module_unload, module_); }

void* Module::function(const std::string& symbol) {
  void* function = nullptr;
  device_.call(device_.api().module_function, &function, module_, symbol.c_str());
  return function;
}

std::unique_ptr<backend::Kernel> Module::kernel(const KernelInfo& info) {
  return std::make_unique<Kernel>(device_, function(info.symbol));
}

std::optional<std::span<std::byte>> Module::global(const std::string& symbol) {
  void* address = nullptr;
  std::size_t bytes = 0;
  const auto& get = device_.api().module_global;
  const int result = device_.attempt(get, &address, &bytes, module_, symbol.c_str());
  if (result == kNotFound) return std::nullopt;
  if (result != 0) device_.raise(result, get.name);
  return std::span(static_cast<std::byte*>(address), bytes);
}

}  // namespace gpushim::gpu
