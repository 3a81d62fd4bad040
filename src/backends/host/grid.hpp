// Sharing a launch's blocks among the workers.
#pragma once

#include <atomic>
#include <chrono>

#include "backends/backend.hpp"
#include "backends/host/kernel_abi.h"

namespace gpushim::host {

using Nanoseconds = std::chrono::duration<double, std::nano>;

// Runs the launches of one kernel, each on as many threads as the last one's pace shows to pay.
class GridRunner {
 public:
  explicit GridRunner(std::span<const Parameter> parameters) : parameters_(parameters) {}

  // Returns about how long one thread would have taken.
  Nanoseconds run(const gpushim_host_variant& variant, const backend::Launch& launch, const std::byte* parameters);

 private:
  std::span<const Parameter> parameters_;
  std::atomic<std::uint64_t> last_counts_ = 0;  // a digest of the last launch's blocks and integer arguments
  std::atomic<double> doubted_ = 0;             // how many more launches time their first blocks, whatever their counts

  // For each of the kernel's threads. A first launch counts as slow.
  std::atomic<Nanoseconds> pace_ = Nanoseconds(1000);
  std::atomic<Nanoseconds> last_pace_ = Nanoseconds(1000);
};

}  // namespace gpushim::host
