// Runs the kernels of copy_kernels.cuh on a GPU. They are loaded at first use.
#pragma once

#include "backends/backend.hpp"
#include "core/copy_kernels.cuh"
#include "support/mutex.hpp"

namespace gpushim {

class Context;
class Stream;

class CopyKernels {
 public:
  explicit CopyKernels(Context& context) : context_(context) {}

  // Bytes `begin` to `end` of a section whose sides the GPU can both reach.
  void copy(const Section& section, std::size_t begin, std::size_t end, backend::NativeStream stream);

  // These can be recorded in a batch.
  void copy(const Section& section, Stream& stream);
  void fill(const Fill& fill, Stream& stream);

  // Whether the kernel copies it about as fast as the driver would.
  static bool suits(const Section& contiguous);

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
