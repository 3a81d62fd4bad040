// Copies and fills: checks their ranges, and picks who does them.
#pragma once

#include "core/section.hpp"
#include "core/stream.hpp"

namespace gpushim {

// When host memory is the caller's again.
enum class Completion : std::uint8_t { on_return, on_sync };

// The stream may be null in all of these.
void copy(const Section& section, Stream* stream, Completion completion);

inline void copy(void* to, const void* from, std::size_t bytes, Stream* stream, Completion completion) {
  copy(contiguous_section(to, from, bytes), stream, completion);
}

// The size of a fill, after checking it and the value.
std::size_t fill_bytes(const void* value, std::size_t value_bytes, std::size_t count);
void fill(void* address, const void* value, std::size_t value_bytes, std::size_t count, Stream* stream);

inline void zero(std::span<std::byte> range, Stream* stream) { fill(range.data(), "", 1, range.size(), stream); }

}  // namespace gpushim
