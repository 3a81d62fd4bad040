#include "core/section.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "gpushim/memory.h"
#include "support/bytes.hpp"
#include "support/cores.hpp"
#include "support/workers.hpp"

namespace gpushim {
namespace {

// A thread is worth waking for about this much copying.
constexpr std::size_t kCostPerThread = 512 * kKiB;

// A row that is not next to the last one misses the cache, and often the TLB.
constexpr std::size_t kCostPerRow = 64;

struct Axis {
  std::size_t extent;
  std::ptrdiff_t to;
  std::ptrdiff_t from;
};

std::size_t checked_product(std::size_t a, std::size_t b) {
  std::ptrdiff_t product = 0;
  if (__builtin_mul_overflow(a, b, &product) || product > PTRDIFF_MAX / 16) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "the section is larger than any memory: ", a, " times ", b, " bytes");
  }
  return static_cast<std::size_t>(product);
}

void* pointer(std::uintptr_t address) { return reinterpret_cast<void*>(address); }

// With the length known to the compiler, a short row is one load and one store.
template <std::size_t kBytes>
void copy_rows(std::uintptr_t to, std::uintptr_t from, const Section& section, std::size_t rows) {
  const std::size_t bytes = kBytes != 0 ? kBytes : section.row_bytes;
  const auto to_step = static_cast<std::uintptr_t>(section.to.strides[0]);
  const auto from_step = static_cast<std::uintptr_t>(section.from.strides[0]);
  for (; rows > 0; --rows, to += to_step, from += from_step) std::memcpy(pointer(to), pointer(from), bytes);
}

auto row_copier(std::size_t row_bytes) {
  switch (row_bytes) {
    case 4: return copy_rows<4>;
    case 8: return copy_rows<8>;
    case 16: return copy_rows<16>;
    case 24: return copy_rows<24>;
    case 32: return copy_rows<32>;
    default: return copy_rows<0>;
  }
}

// Cuts `bytes` into parts at multiples of a page, for as many threads as the cost pays for.
void in_parts(std::size_t bytes, std::size_t cost, FunctionRef<void(std::size_t, std::size_t)> work) {
  const std::size_t threads =
      cost < 2 * kCostPerThread ? 1 : std::min<std::size_t>(cost / kCostPerThread, thread_count());
  if (threads == 1) return work(0, bytes);
  const std::size_t part = align_up(divide_up(bytes, threads), 4096);
  std::atomic<std::size_t> next = 0;
  run_parallel(static_cast<unsigned>(threads), [&](unsigned /*index*/) {
    for (std::size_t begin = 0; (begin = next.fetch_add(part)) < bytes;) work(begin, std::min(begin + part, bytes));
  });
}

}  // namespace

Section make_section(void* to, const std::ptrdiff_t* to_strides, const void* from, const std::ptrdiff_t* from_strides,
                     std::size_t element_bytes, std::span<const std::size_t> extents) {
  if (element_bytes == 0 || std::ranges::contains(extents, 0)) return contiguous_section(to, from, 0);
  Section section = contiguous_section(to, from, element_bytes);
  std::array<Axis, GPUSHIM_MAX_RANK> storage{};
  auto* end = storage.begin();
  for (std::size_t i = 0, packed = element_bytes; i < extents.size(); packed = checked_product(packed, extents[i++])) {
    Axis axis{extents[i], to_strides != nullptr ? to_strides[i] : static_cast<std::ptrdiff_t>(packed),
              from_strides != nullptr ? from_strides[i] : static_cast<std::ptrdiff_t>(packed)};
    if (axis.extent == 1) continue;
    checked_product(std::max(magnitude(axis.to), magnitude(axis.from)), axis.extent);
    if (magnitude(axis.to) < element_bytes) {
      fail(GPUSHIM_ERROR_INVALID_VALUE, "the destination's stride ", i + 1, " is ", axis.to,
           ", less than an element's ", element_bytes, " bytes; strides are in bytes");
    }
    if (axis.to < 0) {  // walk it from its other end
      section.to.address += (axis.extent - 1) * static_cast<std::size_t>(axis.to);
      section.from.address += (axis.extent - 1) * static_cast<std::size_t>(axis.from);
      axis = {axis.extent, -axis.to, -axis.from};
    }
    *end++ = axis;
    std::rotate(std::ranges::upper_bound(storage.begin(), end - 1, axis.to, {}, &Axis::to), end - 1, end);
  }
  for (const Axis& axis : std::span(storage.begin(), end)) {
    const int last = section.rank - 1;
    const auto continues = [&](const Section::Side& side, std::ptrdiff_t stride) {
      return stride == (last < 0 ? static_cast<long>(section.row_bytes)
                                 : side.strides[last] * static_cast<long>(section.extents[last]));
    };
    if (continues(section.to, axis.to) && continues(section.from, axis.from)) {
      (last < 0 ? section.row_bytes : section.extents[last]) *= axis.extent;
    } else {
      section.to.strides[section.rank] = axis.to;
      section.from.strides[section.rank] = axis.from;
      section.extents[section.rank++] = axis.extent;
    }
  }
  return section;
}

Section::Side packed_side(const Section& section, const void* address, std::size_t first) {
  Section::Side side{reinterpret_cast<std::uintptr_t>(address) - first, {}};
  std::size_t stride = section.row_bytes;
  for (int axis = 0; axis < section.rank; stride *= section.extents[axis++])
    side.strides[axis] = static_cast<long>(stride);
  return side;
}

bool is_packed(const Section& section, const Section::Side& side) {
  return std::ranges::equal(side.strides, packed_side(section, nullptr).strides);
}

std::size_t cpu_cost(const Section& section) {
  const std::size_t bytes = total_bytes(section);
  return bytes + bytes / section.row_bytes * kCostPerRow;
}

void copy_on_cpu(const Section& section, std::size_t begin, std::size_t end) {
  const auto copy_whole_rows = row_copier(section.row_bytes);
  while (begin < end) {
    const std::size_t row = begin / section.row_bytes;
    const std::size_t within = begin % section.row_bytes;
    std::uintptr_t to = section.to.address + within;
    std::uintptr_t from = section.from.address + within;
    std::size_t rest = row;
    for (int axis = 0; axis < section.rank; rest /= section.extents[axis++]) {
      to += rest % section.extents[axis] * static_cast<std::size_t>(section.to.strides[axis]);
      from += rest % section.extents[axis] * static_cast<std::size_t>(section.from.strides[axis]);
    }
    if (within != 0 || end - begin <= section.row_bytes) {
      const std::size_t bytes = std::min(section.row_bytes - within, end - begin);
      std::memcpy(pointer(to), pointer(from), bytes);
      begin += bytes;
    } else {
      const std::size_t rows =
          std::min(section.extents[0] - row % section.extents[0], (end - begin) / section.row_bytes);
      copy_whole_rows(to, from, section, rows);
      begin += rows * section.row_bytes;
    }
  }
}

void copy_on_cpu(const Section& section) {
  in_parts(total_bytes(section), cpu_cost(section),
           [&](std::size_t begin, std::size_t end) { copy_on_cpu(section, begin, end); });
}

void copy_past_caches(std::byte* to, const std::byte* from, std::size_t bytes) {
  std::size_t done = 0;
#ifdef __SSE2__
  // Four pages at a time, since the hardware prefetches within each.
  constexpr std::size_t kPage = 4096;
  constexpr std::size_t kGroup = 4 * kPage;
  done = std::min(-reinterpret_cast<std::uintptr_t>(to) % 64, bytes);
  std::memcpy(to, from, done);
  for (; done + kGroup <= bytes; done += kGroup) {
    for (std::size_t line = done; line < done + kPage; line += 64) {
      for (std::size_t at = line; at < done + kGroup; at += kPage) {
        __builtin_prefetch(from + at + 256);
        for (std::size_t i = at; i < at + 64; i += 16) {
          _mm_stream_si128(reinterpret_cast<__m128i*>(to + i),
                           _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i)));
        }
      }
    }
  }
  _mm_sfence();
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

void fill_on_cpu(const Fill& fill) {
  const auto pattern = std::bit_cast<std::array<unsigned char, 16>>(fill.pattern);
  const bool one_byte = std::ranges::count(pattern, pattern[0]) == 16;
  in_parts(fill.end - fill.begin, fill.end - fill.begin, [&](std::size_t begin, std::size_t end) {
    std::uintptr_t at = fill.begin + begin;
    const std::uintptr_t stop = fill.begin + end;
    if (one_byte) return static_cast<void>(std::memset(pointer(at), pattern[0], stop - at));
    const Bytes16 word = fill.pattern;
    for (; at < stop && at % 16 != 0; ++at) *static_cast<unsigned char*>(pointer(at)) = pattern[at % 16];
    for (; at + 16 <= stop; at += 16) std::memcpy(pointer(at), &word, 16);
    std::memcpy(pointer(at), &word, stop - at);
  });
}

}  // namespace gpushim
