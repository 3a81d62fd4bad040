#include "compile/nvrtc_library.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/mutex.hpp"
#include "support/settings.hpp"

namespace gpushim {
namespace {

constexpr int kOldestMajor = 11;

std::string soname(int major) { return major == 11 ? "libnvrtc.so.11.2" : text("libnvrtc.so.", major); }

std::vector<std::string> toolkit_roots() {
  std::vector<std::string> roots;
  for (const char* name : {"CUDA_HOME", "CUDA_PATH"}) {
    if (auto root = environment(name)) roots.push_back(*root);
  }
  roots.emplace_back("/usr/local/cuda");
  if (auto root = environment("CONDA_PREFIX")) roots.push_back(*root);
  return roots;
}

// Copies outside the loader's path: toolkits, the HPC SDK and Python wheels.
std::vector<std::string> installed_copies(const std::string& file) {
  std::vector<std::string> paths;
  const auto add = [&](const std::optional<std::string>& root, const char* folders) {
    if (!root) return;
    const auto found = matching_paths(*root, text(folders, "/", file));
    paths.insert(paths.end(), found.rbegin(), found.rend());
  };
  for (const std::string& root : toolkit_roots()) {
    add(root, "lib64");
    add(root, "lib");
  }
  add("/usr/local", "cuda-*/lib64");
  add(environment("NVHPC_ROOT"), "cuda/*/lib64");
  add("/opt/nvidia/hpc_sdk", "Linux_*/*/cuda/*/lib64");
  const auto home = environment("HOME");
  for (const auto& prefix : {environment("VIRTUAL_ENV"), environment("CONDA_PREFIX"),
                             home ? std::optional(*home + "/.local") : std::nullopt}) {
    add(prefix, "lib/python3*/site-packages/nvidia/cu*/lib");
  }
  return paths;
}

// A toolkit's headers are those beside the library, or else those that the environment names.
std::vector<std::string> find_header_folders(const std::string& library_folder) {
  std::vector<std::string> folders = {library_folder + "/../include", library_folder + "/../../cuda_runtime/include"};
  for (const std::string& root : toolkit_roots()) folders.push_back(root + "/include");
  if (library_folder.starts_with("/usr/lib/")) folders.emplace_back("/usr/include");  // Debian's toolkit
  const auto found = std::ranges::find_if(folders, [](const auto& folder) { return exists(folder + "/cuda_fp16.h"); });
  if (found == folders.end()) return {};
  // libcu++ is in a folder of its own from 13.0, and in a wheel of its own before.
  std::vector<std::string> result = {*found, *found + "/cccl", *found + "/../../cuda_cccl/include"};
  std::erase_if(result, [](const auto& folder) { return !exists(folder); });
  return result;
}

NvrtcLibrary bind(const Library& library) {
  NvrtcLibrary nvrtc;
#define GPUSHIM_FUNCTION(member, required, symbol, parameters) library.resolve(nvrtc.member, #symbol, required);
#include "compile/nvrtc_functions.def"
#undef GPUSHIM_FUNCTION
  nvrtc.path = library.path();
  int count = 0;
  if (nvrtc.version(&nvrtc.major, &nvrtc.minor) != 0 || nvrtc.architecture_count(&count) != 0 || count <= 0) {
    fail(GPUSHIM_ERROR_DRIVER_UNUSABLE, "a stub: it tells no version or no architectures");
  }
  nvrtc.known_architectures.resize(static_cast<std::size_t>(count));
  nvrtc.architectures(nvrtc.known_architectures.data());
  std::ranges::sort(nvrtc.known_architectures);

  const std::unique_ptr<char, void (*)(void*)> real(realpath(nvrtc.path.c_str(), nullptr), std::free);
  const std::string folder = folder_of(real ? real.get() : nvrtc.path);
  // NVRTC opens this by its bare name, which finds it outside the loader's path only if it is loaded already.
  Attempts ignored;
  Library::open(text(folder, "/libnvrtc-builtins.so.", nvrtc.major, ".", nvrtc.minor), ignored);
  nvrtc.header_folders = find_header_folders(folder);
  return nvrtc;
}

struct Loaded {
  LongMutex mutex;
  std::map<std::string, NvrtcLibrary> by_name;
};

}  // namespace

std::vector<std::string> nvrtc_candidates(int newest_major) {
  if (auto path = environment("GPUSHIM_NVRTC")) return {*path};
  std::vector<std::string> names;
  // The bare name finds a copy that is loaded already or is on the loader's path.
  for (int major = newest_major; major >= kOldestMajor; --major) names.push_back(soname(major));
  for (int major = newest_major; major >= kOldestMajor; --major) {
    std::ranges::copy(installed_copies(soname(major)), std::back_inserter(names));
  }
  return names;
}

const NvrtcLibrary* load_nvrtc(const std::string& name, Attempts& attempts) {
  auto& loaded = immortal<Loaded>();
  const std::scoped_lock lock(loaded.mutex);
  if (const auto found = loaded.by_name.find(name); found != loaded.by_name.end()) {
    attempts.push_back({found->second.path, "loaded"});
    return &found->second;
  }
  const auto library = Library::open(name, attempts);
  if (!library) return nullptr;
  try {
    return &loaded.by_name.emplace(name, bind(*library)).first->second;
  } catch (const Error& error) {
    attempts.back().outcome = error.what();
    return nullptr;
  }
}

}  // namespace gpushim
