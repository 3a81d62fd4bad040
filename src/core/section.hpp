// Array sections: making them simple, measuring them, and copying them on the CPU.
#pragma once

#include <cstddef>
#include <span>

#include "core/copy_kernels.cuh"

namespace gpushim {

Section contiguous_section(void* to, const void* from, std::size_t bytes);

// With as few dimensions and as long rows as there can be. Null strides mean a packed array.
Section make_section(void* to, const std::ptrdiff_t* to_strides, const void* from, const std::ptrdiff_t* from_strides,
                     std::size_t element_bytes, std::span<const std::size_t> extents);

std::size_t total_bytes(const Section& section);

// From the lowest byte that one side touches to the highest.
std::span<std::byte> reach(const Section& section, const Section::Side& side);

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
