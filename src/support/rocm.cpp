#include "support/rocm.hpp"

#include <algorithm>
#include <ranges>

#include "support/files.hpp"
#include "support/loader_path.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace gpushim {
namespace {

std::vector<std::string> installed_roots() {
  std::vector<std::string> roots;
  for (const char* name : {"ROCM_PATH", "HIP_PATH", "CONDA_PREFIX"}) {
    if (auto root = environment(name)) roots.push_back(*root);
  }
  roots.emplace_back("/opt/rocm");
  const auto versions = matching_paths("/opt", "rocm-*");
  roots.append_range(std::views::reverse(versions));
  return roots;
}

}  // namespace

std::vector<std::string> find_rocm_libraries(const std::string& stem, int major, Attempts& attempts) {
  std::vector<std::string> names;
  for (int each = kNewestRocm; each >= kOldestRocm && major == 0; --each) names.push_back(text(stem, ".so.", each));
  if (major != 0) names.push_back(text(stem, ".so.", major));
  std::vector<std::string> paths;
  LoaderPath loader;
  for (const std::string& name : names) {
    if (auto path = loader.find(name, attempts)) paths.push_back(*path);
  }
  for (const std::string& root : installed_roots()) {
    for (const std::string& name : names) {
      std::string path = text(root, "/lib/", name);
      if (exists(path) && !std::ranges::contains(paths, path)) paths.push_back(std::move(path));
    }
  }
  return paths;
}

}  // namespace gpushim
