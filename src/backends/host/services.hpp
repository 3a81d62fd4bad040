// What a running kernel asks of the library: printf and assert.
#pragma once

#include <atomic>

#include "backends/backend.hpp"
#include "backends/host/kernel_abi.h"

namespace gpushim::host {

// One launch as its kernel sees it. What the kernel printed is flushed when this ends.
class Services {
 public:
  explicit Services(const backend::Launch& launch, const std::byte* parameters);
  ~Services();
  Services(const Services&) = delete;
  Services& operator=(const Services&) = delete;

  const gpushim_host_launch& launch() const { return launch_; }

 private:
  static std::int32_t print(const gpushim_host_launch* launch, const char* format, const void* arguments);

  gpushim_host_launch launch_;
  mutable std::atomic<bool> printed_ = false;
};

}  // namespace gpushim::host
