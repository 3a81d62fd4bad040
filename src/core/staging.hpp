// Copies between a GPU and ordinary host memory, which its engines cannot read. A driver stages these on one thread;
// here several threads fill or empty the parts of a pinned ring while other parts of it are on the bus.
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
  static constexpr std::size_t kRingBytes = 16 * kMiB;
  static constexpr std::size_t kMostInFlight = 3;
  class Transfer;

  Context& context_;
  LongMutex mutex_;

  // Made at first use.
  std::byte* ring_ = nullptr;
  backend::NativeStream stream_ = nullptr;
  std::array<backend::NativeEvent, kMostInFlight> events_{};
};

}  // namespace gpushim
