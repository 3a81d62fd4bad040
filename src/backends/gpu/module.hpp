// Code loaded on a GPU.
#pragma once

#include "backends/gpu/device.hpp"

namespace gpushim::gpu {

class Kernel : public backend::Kernel {
 public:
  Kernel(Device& device, void* function);

  void launch(const backend::Launch& launch, backend::NativeStream stream) override;
  std::int64_t attribute(gpushim_kernel_attribute attribute) override;
  std::uint32_t suggest_block(std::size_t shared_bytes) override;
  void* native() override { return function_; }

  void allow_shared(std::size_t bytes) {
    if (bytes > allowed_shared_bytes_.load(std::memory_order_acquire)) [[unlikely]]
      allow_all_shared();
  }

 private:
  int vendor_attribute(int attribute);
  void allow_all_shared();

  Device& device_;
  void* function_;
  std::atomic<std::size_t> allowed_shared_bytes_;
};

class Module : public backend::Module {
 public:
  Module(Device& device, Program program);
  ~Module() override;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  const Program& program() const override { return program_; }
  std::unique_ptr<backend::Kernel> kernel(const KernelInfo& info) override;
  std::optional<std::span<std::byte>> global(const std::string& symbol) override;

 protected:
  void* function(const std::string& symbol);

  Device& device_;
  Program program_;
  void* module_ = nullptr;
};

}  // namespace gpushim::gpu
