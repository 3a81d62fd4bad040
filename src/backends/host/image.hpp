// Host code, loaded into the process.
#pragma once

#include <memory>
#include <span>

#include "backends/host/kernel_abi.h"
#include "support/program.hpp"

namespace gpushim::host {

class Image {
 public:
  // Refuses a GPU's code, and code that this CPU or this release cannot run. Touches no disk.
  explicit Image(const Program& program);

  const gpushim_host_module& table() const { return *table_; }
  std::span<const gpushim_host_kernel> kernels() const { return {table_->kernels, table_->kernel_count}; }
  std::span<gpushim_host_variable> variables() const { return {table_->variables, table_->variable_count}; }

 private:
  std::unique_ptr<void, int (*)(void*)> library_;
  const gpushim_host_module* table_;
};

}  // namespace gpushim::host
