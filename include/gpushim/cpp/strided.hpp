// Copies of array sections.
#pragma once

#include <array>

#include "base.hpp"

namespace gpushim {
inline namespace v1 {
namespace detail {

// Lets a list in braces mix integer types.
struct Count {
  template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer>>>
  constexpr Count(Integer count) noexcept : value(static_cast<std::ptrdiff_t>(count)) {}

  std::ptrdiff_t value;
};

// A product that does not fit becomes a size that the copy refuses.
template <class Number, std::size_t kRank>
std::array<Number, kRank> scaled(const Count (&counts)[kRank], std::size_t factor) noexcept {
  std::array<Number, kRank> products{};
  for (std::size_t axis = 0; axis < kRank; ++axis) {
    if (__builtin_mul_overflow(counts[axis].value, factor, &products[axis])) products[axis] = PTRDIFF_MAX;
  }
  return products;
}

template <auto kCopy>
struct CopyStrided {
  template <class T, std::size_t kRank>
  void operator()(T* to, const Count (&to_strides)[kRank], const T* from, const Count (&from_strides)[kRank],
                  const Count (&extents)[kRank], gpushim_stream stream = nullptr) const {
    static_assert(std::is_trivially_copyable_v<T> && kRank <= GPUSHIM_MAX_RANK);
    check(kCopy(to, scaled<std::ptrdiff_t>(to_strides, sizeof(T)).data(), from,
                scaled<std::ptrdiff_t>(from_strides, sizeof(T)).data(), sizeof(T), kRank,
                scaled<std::size_t>(extents, 1).data(), stream));
  }
};

}  // namespace detail

// copy_strided(to, {1, 2}, from, {1, nx}, {2, ny}) packs the first two of each nx elements. Strides count elements
// and may be negative. After the second, host memory belongs to the copy until the stream is synchronised.
inline constexpr detail::CopyStrided<gpushim_copy_strided> copy_strided;
inline constexpr detail::CopyStrided<gpushim_copy_strided_async> copy_strided_async;

}  // namespace v1
}  // namespace gpushim
