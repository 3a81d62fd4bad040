// GPUSHIM_CHECK: poisoned memory, guard zones, pointer arguments and leaks.
#pragma once

#include "core/registry.hpp"
#include "core/stream.hpp"

namespace gpushim {

class Kernel;

inline constexpr std::size_t kGuardBytes = 4096;

bool checking();

inline std::span<std::byte> inside_guards(void* outer, std::size_t bytes) {
  return {static_cast<std::byte*>(outer) + kGuardBytes, bytes};
}

inline std::span<std::byte> with_guards(std::span<std::byte> block) {
  return {block.data() - kGuardBytes, block.size() + 2 * kGuardBytes};
}

// Fills a new block with NaNs and the zones at its ends with a pattern, lists it, and gives its address.
void* guard(const Registry::Entry& entry, Stream* stream);

// A write into a guard zone.
struct Overrun {
  std::span<std::byte> block;  // empty if there was none
  std::ptrdiff_t offset = 0;

  void report(std::string_view culprit) const;
};

// Waits for the device, and mends the zones so that a write is found once. A ruined device shows nothing.
Overrun inspect_guards(const Place& place);

// Launches, with the pointer arguments checked before and their guard zones after.
void launch_checked(Kernel& kernel, const backend::Launch& launch, Stream& stream,
                    std::span<const std::pair<std::size_t, const void*>> pointers);

}  // namespace gpushim
