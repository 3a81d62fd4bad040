// Array sections: making them simple, measuring them, and copying them on the CPU.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/copy_kernels.cuh"

namespace gpushim {

inline Section contiguous_section(void* to, const void* from, std::size_t bytes) {
  Section section;
  section.to = {reinterpret_cast<std::uintptr_t>(to), {}};
  section.from = {reinterpret_cast<std::uintptr_t>(from), {}};
  std::ranges::fill(section.extents, 0);  // member by member, since a string instruction for the whole starts slowly
  section.row_bytes = bytes;
  section.rank = 0;
  return section;
}

// With as few dimensions and as long rows as there can be. Null strides mean a packed array.
Section make_section(void* to, const std::ptrdiff_t* to_strides, const void* from, const std::ptrdiff_t* from_strides,
                     std::size_t element_bytes, std::span<const std::size_t> extents);

inline std::size_t total_bytes(const Section& section) {
  std::size_t bytes = section.row_bytes;
  for (int axis = 0; axis < section.rank; ++axis) bytes *= section.extents[axis];
  return bytes;
}

inline std::size_t magnitude(std::ptrdiff_t stride) {
  return stride < 0 ? -static_cast<std::size_t>(stride) : static_cast<std::size_t>(stride);
}

// From the lowest byte that one side touches to the highest.
inline std::span<std::byte> reach(const Section& section, const Section::Side& side) {
  std::uintptr_t low = side.address;
  std::size_t bytes = section.row_bytes;
  for (int axis = 0; axis < section.rank; ++axis) {
    const std::size_t length = (section.extents[axis] - 1) * magnitude(side.strides[axis]);
    if (side.strides[axis] < 0) low -= length;
    bytes += length;
  }
  return {reinterpret_cast<std::byte*>(low), bytes};
}

// A side on which the section's byte number `first` lies at `address`, and the others follow it with no gaps.
Section::Side packed_side(const Section& section, const void* address, std::size_t first = 0);
bool is_packed(const Section& section, const Section::Side& side);

// How long the CPU takes over a section, counted in bytes of a plain copy.
std::size_t cpu_cost(const Section& section);

// Bytes `begin` to `end` on this thread, or all of them on as many threads as pay.
void copy_on_cpu(const Section& section, std::size_t begin, std::size_t end);
void copy_on_cpu(const Section& section);

// A memcpy that leaves the destination out of the CPU's caches, from which a GPU reads at half speed.
void copy_past_caches(std::byte* to, const std::byte* from, std::size_t bytes);

void fill_on_cpu(const Fill& fill);

}  // namespace gpushim
