// How much input gpushim takes. docs/limits.md has the same table.
#pragma once

#include "support/bytes.hpp"

namespace gpushim {

inline constexpr std::size_t kMaxSourceBytes = 64 * kMiB;

// Of all the headers that one source may include.
inline constexpr std::size_t kMaxHeaderBytes = 256 * kMiB;
inline constexpr std::size_t kMaxHeaders = 50'000;
inline constexpr std::size_t kMaxIncludeDepth = 190;  // Clang stops at 200, and built-in headers take some

// The host compiler gets them as arguments, of which Linux takes 128 KiB each and usually 2 MiB in all.
inline constexpr std::size_t kMaxOptions = 20'000;
inline constexpr std::size_t kMaxOptionBytes = 120 * kKiB;
inline constexpr std::size_t kMaxAllOptionBytes = kMiB;

// Also of a bundle, and of what an entry of a fatbin expands to.
inline constexpr std::size_t kMaxImageBytes = 2 * kGiB;

}  // namespace gpushim
