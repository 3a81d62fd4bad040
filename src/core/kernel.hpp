// A kernel, and the checks on its launches.
#pragma once

#include "backends/backend.hpp"
#include "core/args.hpp"
#include "core/stream.hpp"

namespace gpushim {

class Kernel {
 public:
  static constexpr HandleType kHandleType = HandleType::kernel;
  using Handle = gpushim_kernel;

  Kernel(Context& owner, backend::Module& code, const KernelInfo& info);

  // Checks everything, and starts the kernel. The stream and the pack may be null.
  void launch(gpushim_dim3 grid, gpushim_dim3 block, std::size_t shared_bytes, Stream* stream, const Pack* pack);

  // A launch's arguments, checked: where each value lies, which is in the pack unless it is a buffer's address.
  struct Arguments {
    std::array<const void*, GPUSHIM_MAX_ARGS> values;
    std::array<void*, GPUSHIM_MAX_ARGS> addresses;
  };
  void read_arguments(const Pack* pack, Arguments& arguments) const;

  Launchable launchable() const { return {code_.get(), parameters, name.c_str()}; }

  std::int64_t attribute(gpushim_kernel_attribute attribute);
  std::uint32_t suggest_block(std::size_t shared_bytes);
  void* native();

  Context& context;
  backend::Module& module;
  const std::string name;
  const std::vector<Parameter> parameters;

 private:
  void check_shape(gpushim_dim3 grid, gpushim_dim3 block, std::size_t shared_bytes) const;
  [[noreturn]] void refuse_shape(gpushim_dim3 grid, gpushim_dim3 block, std::size_t shared_bytes) const;
  [[noreturn]] void refuse_pack(const Pack* pack) const;
  [[noreturn]] void refuse_argument(std::size_t index, Pack::Tag tag) const;
  void* buffer_argument(std::size_t index, std::uint64_t handle) const;
  void launch_with_checks(const backend::Launch& launch, Stream& stream, const Pack* pack);

  std::unique_ptr<backend::Kernel> code_;
  std::uint64_t max_threads_;
  std::size_t max_shared_bytes_;
};

}  // namespace gpushim
