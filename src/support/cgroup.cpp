#include "support/cgroup.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>

#include "support/files.hpp"

namespace gpushim {
namespace {

template <class T>
void tighten(std::optional<T>& limit, T value) {
  limit = std::min(limit.value_or(value), value);
}

void note_cores(CgroupLimits& limits, std::optional<std::uint64_t> quota, std::optional<std::uint64_t> period) {
  if (quota && period > 0U) tighten(limits.cores, static_cast<double>(*quota) / static_cast<double>(*period));
}

// The page cache counts as used, but gives way.
void note_memory(CgroupLimits& limits, const std::string& folder, const char* limit_file, const char* used_file,
                 const char* cache_label) {
  const auto limit = read_number(folder + limit_file);
  if (!limit) return;
  const std::uint64_t used = read_number(folder + used_file).value_or(0);
  const std::uint64_t cache = read_number(folder + "/memory.stat", cache_label).value_or(0);
  tighten(limits.memory_bytes, *limit);
  tighten(limits.free_memory_bytes, *limit - std::min(*limit, used - std::min(used, cache)));
}

void note_group(CgroupLimits& limits, const std::string& folder) {
  note_cores(limits, read_number(folder + "/cpu.max"), read_number(folder + "/cpu.max", " "));
  note_cores(limits, read_number(folder + "/cpu.cfs_quota_us"), read_number(folder + "/cpu.cfs_period_us"));
  note_memory(limits, folder, "/memory.max", "/memory.current", "inactive_file");
  note_memory(limits, folder, "/memory.limit_in_bytes", "/memory.usage_in_bytes", "total_inactive_file");
}

}  // namespace

std::optional<std::uint64_t> read_number(const std::string& path, const std::string& label) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const std::size_t found = line.find(label);
    if (found == std::string::npos) continue;
    const std::size_t start = std::min(line.find_first_not_of(" \t:", found + label.size()), line.size());
    std::uint64_t number = 0;
    if (std::from_chars(line.data() + start, line.data() + line.size(), number).ec == std::errc()) return number;
    break;
  }
  return std::nullopt;
}

CgroupLimits read_cgroup_limits(const std::string& root) {
  CgroupLimits limits;
  std::ifstream groups(root + "/proc/self/cgroup");
  // Each line is "number:controllers:path", with no controllers in version 2.
  for (std::string number, controllers, path;
       std::getline(std::getline(std::getline(groups, number, ':'), controllers, ':'), path);) {
    if (!controllers.empty() && controllers != "memory" && !controllers.starts_with("cpu")) continue;
    // A container may see its own group mounted as the top, so go all the way up.
    for (;; path = folder_of(path)) {
      note_group(limits, std::string(root).append("/sys/fs/cgroup/").append(controllers).append(path));
      if (path.size() <= 1) break;
    }
  }
  return limits;
}

}  // namespace gpushim
