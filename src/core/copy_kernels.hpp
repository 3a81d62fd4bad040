// Runs the kernels of copy_kernels.cuh on a GPU. They are loaded at first use.
#pragma once

#include "backends/backend.hpp"
#include "core/copy_kernels.cuh"
#include "support/mutex.hpp"

namespace gpushim {

class Context;

class CopyKernels {
 public:
  explicit CopyKernels(Context& context) : context_(context) {}

  // Bytes `begin` to `end` of a section whose sides the GPU can both reach.
  void copy(const Section& section, std::size_t begin, std::size_t end, backend::NativeStream stream);

  void fill(const Fill& fill, backend::NativeStream stream);

 private:
  struct Loaded {
    std::unique_ptr<backend::Module> module;
    std::unique_ptr<backend::Kernel> copy;
    std::unique_ptr<backend::Kernel> fill;
  };

  const Loaded& loaded();

  Context& context_;
  LongMutex mutex_;
  std::optional<Loaded> loaded_;
};

}  // namespace gpushim
