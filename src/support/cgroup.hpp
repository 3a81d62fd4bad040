// The limits that containers and batch systems put on this process.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace gpushim {

// Each is the tightest over the process's control group and those above it, in version 1 or 2.
struct CgroupLimits {
  std::optional<double> cores;
  std::optional<std::uint64_t> memory_bytes;
  std::optional<std::uint64_t> free_memory_bytes;
};

// `root` stands before /proc and /sys.
CgroupLimits read_cgroup_limits(const std::string& root = "");

// The number after `label` in a file of /proc or /sys. Nothing if the file, the label or the number is missing.
std::optional<std::uint64_t> read_number(const std::string& path, const std::string& label = "");

}  // namespace gpushim
