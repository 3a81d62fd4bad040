// Where ROCm's libraries are.
#pragma once

#include <optional>
#include <string>

#include "support/library.hpp"

namespace gpushim {

inline constexpr int kOldestRocm = 5;
inline constexpr int kNewestRocm = 7;

// 6 for 60342134, which is how HIP counts 6.3.42134.
constexpr int rocm_major(int version) { return version / 10'000'000; }
constexpr int rocm_minor(int version) { return version / 100'000 % 100; }

// The paths of the files named STEM.so.MAJOR, found without loading them: first those on the loader's path, then those
// in ROCm's usual folders, each newest first. With a `major` of 0, any supported version will do.
std::vector<std::string> find_rocm_libraries(const std::string& stem, int major, Attempts& attempts);

}  // namespace gpushim
