// A loaded image as the core sees it.
#include "backends/host/module.hpp"

#include <algorithm>
#include <cstring>

#include "backends/host/grid.hpp"
#include "backends/host/image.hpp"
#include "backends/host/variants.hpp"
#include "support/error.hpp"

namespace gpushim::host {
namespace {

class Kernel final : public backend::Kernel {
 public:
  Kernel(const Origin& origin, const gpushim_host_kernel& entry, const KernelInfo& info)
      : entry_(entry), parameters_(info.parameters), variants_(origin, entry), runner_(parameters_) {}

  void launch(const backend::Launch& launch, backend::NativeStream /*stream*/) override {
    alignas(64) std::byte block[backend::kMaxParameterBytes];
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      std::memcpy(block + parameters_[i].offset, launch.values[i], parameters_[i].size);
    }
    const gpushim_host_variant* special = variants_.find(launch.block);
    const Nanoseconds work = runner_.run(special != nullptr ? *special : entry_.variants[0], launch, block);
    if (special == nullptr) variants_.charge(launch.block, work);
  }

  std::int64_t attribute(gpushim_kernel_attribute attribute) override {
    switch (attribute) {
      case GPUSHIM_KERNEL_MAX_THREADS_PER_BLOCK: return entry_.max_threads;
      case GPUSHIM_KERNEL_STATIC_SHARED_BYTES: return static_cast<std::int64_t>(entry_.static_shared_bytes);
      default: return 0;
    }
  }

  // Long enough for vector loops, and small enough that a modest grid has blocks for every core.
  std::uint32_t suggest_block(std::size_t /*shared_bytes*/) override { return std::min(256U, entry_.max_threads); }

 private:
  const gpushim_host_kernel& entry_;
  std::span<const Parameter> parameters_;
  Variants variants_;
  GridRunner runner_;
};

class Module final : public backend::Module {
 public:
  Module(Program program, Specializer specializer)
      : program_(std::move(program)), origin_{Image(program_), program_.target, specializer} {
    std::string().swap(program_.image);
    if (!std::ranges::equal(program_.kernels, origin_.image.kernels(), {}, &KernelInfo::symbol,
                            &gpushim_host_kernel::symbol)) {
      fail(GPUSHIM_ERROR_INVALID_IMAGE, "the host code does not hold the kernels that its description lists");
    }
  }

  const Program& program() const override { return program_; }

  std::unique_ptr<backend::Kernel> kernel(const KernelInfo& info) override {
    const auto kernels = origin_.image.kernels();
    return std::make_unique<Kernel>(origin_, *std::ranges::find(kernels, info.symbol, &gpushim_host_kernel::symbol),
                                    info);
  }

  std::optional<std::span<std::byte>> global(const std::string& symbol) override {
    for (const gpushim_host_variable& variable : origin_.image.variables()) {
      if (symbol == variable.symbol) return std::span(static_cast<std::byte*>(variable.address), variable.bytes);
    }
    return std::nullopt;
  }

 private:
  Program program_;
  Origin origin_;
};

}  // namespace

std::unique_ptr<backend::Module> load_module(Program program, Specializer specializer) {
  return std::make_unique<Module>(std::move(program), specializer);
}

}  // namespace gpushim::host
