// Copies between a GPU and ordinary host memory, which its engines cannot read. A driver stages these on one thread;
// here several threads each fill or empty one pinned chunk while their other one is on the bus.
#pragma once

#include <array>

#include "backends/backend.hpp"
#include "core/copy_kernels.cuh"
#include "support/bytes.hpp"
#include "support/mutex.hpp"

namespace gpushim {

class Context;

class Staging {
 public:
  enum class Direction : std::uint8_t { up, down };

  explicit Staging(Context& context) : context_(context) {}

  // Whether this beats the driver for a contiguous copy.
  static bool pays(std::size_t bytes);

  // The copy is complete on return. Work that it depends on must be complete before.
  void copy(const Section& section, Direction direction);

 private:
  static constexpr unsigned kMaxThreads = 16;
  static constexpr std::size_t kChunkBytes = 1 * kMiB;

  struct Chunk {
    std::byte* memory = nullptr;
    backend::NativeStream stream = nullptr;
  };
  using Lane = std::array<Chunk, 2>;
  class Transfer;

  Context& context_;
  LongMutex mutex_;
  std::array<Lane, kMaxThreads> lanes_;  // each is made when a thread first needs it
};

}  // namespace gpushim
