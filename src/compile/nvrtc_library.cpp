#include "compile/nvrtc_library.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "compile/cache.hpp"
#include "support/bytes.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/loader_path.hpp"
#include "support/mutex.hpp"
#include "support/once.hpp"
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

// Places outside the loader's path: toolkits, the HPC SDK and Python wheels.
std::vector<std::string> installed_folders() {
  std::vector<std::string> paths;
  const auto add = [&](const std::optional<std::string>& root, const char* folders) {
    if (!root) return;
    const auto found = matching_paths(*root, folders);
    paths.append_range(std::views::reverse(found));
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

std::string real_folder(const std::string& path) { return folder_of(real_path(path)); }

NvrtcLibrary bind(const Library& library) {
  NvrtcLibrary nvrtc;
  nvrtc.bind(library, GPUSHIM_BACKEND_CUDA);
#define GPUSHIM_FUNCTION(member, required, symbol, parameters) library.resolve(nvrtc.member, #symbol, required);
#include "compile/nvrtc_functions.def"
#undef GPUSHIM_FUNCTION
  nvrtc.path = library.path();
  nvrtc.fingerprint = fingerprint(nvrtc.path);
  int count = 0;
  if (nvrtc.version(&nvrtc.major, &nvrtc.minor) != 0 || nvrtc.architecture_count(&count) != 0 || count <= 0) {
    fail(GPUSHIM_ERROR_DRIVER_UNUSABLE, "a stub: it tells no version or no architectures");
  }
  nvrtc.known_architectures.resize(static_cast<std::size_t>(count));
  nvrtc.architectures(nvrtc.known_architectures.data());
  std::ranges::sort(nvrtc.known_architectures);

  // NVRTC opens this by its bare name, which finds it outside the loader's path only if it is loaded already.
  const std::string builtins = text(real_folder(nvrtc.path), "/libnvrtc-builtins.so.", nvrtc.major, ".", nvrtc.minor);
  Attempts attempts;
  if (exists(builtins) && !Library::open(builtins, attempts)) fail(GPUSHIM_ERROR_LIBRARY_MISSING, describe(attempts));
  return nvrtc;
}

struct Loaded {
  LongMutex mutex;
  std::map<std::string, NvrtcLibrary> by_path;
};

NvrtcFacts facts_of(const std::string& path) {
  NvrtcFacts facts{path, nvrtc_fingerprint(path)};
  const auto ask = [&] {
    const NvrtcLibrary& nvrtc = load_nvrtc(path);
    Made made{.keep = nvrtc.fingerprint == facts.fingerprint};
    put(made.value, nvrtc.major);
    put(made.value, nvrtc.minor);
    for (const int architecture : nvrtc.known_architectures) put(made.value, architecture);
    return made;
  };
  const std::string stored = facts.fingerprint.empty() ? ask().value : cached("NVRTC " + facts.fingerprint, ask);
  Reader in(stored, "the description of NVRTC");
  facts.major = in.take<int>();
  facts.minor = in.take<int>();
  while (!in.done()) facts.known_architectures.push_back(in.take<int>());
  return facts;
}

}  // namespace

void search_nvrtc(int newest_major, Attempts& attempts, FunctionRef<bool(const NvrtcFacts&)> accept) {
  const auto offer = [&](const std::string& path) {
    NvrtcFacts facts;
    try {
      facts = facts_of(path);
    } catch (const Error& error) {
      if (error.status() == GPUSHIM_ERROR_INVALID_SETTING) throw;
      attempts.push_back({path, error.what()});
      return false;
    }
    attempts.push_back({path, text("version ", facts.major, ".", facts.minor)});
    return accept(facts);
  };
  LoaderPath loader;
  const auto offer_by_name = [&](const std::string& name) {
    const auto path = loader.find(name, attempts);
    return path && offer(*path);
  };
  if (const auto chosen = environment("GPUSHIM_NVRTC")) {
    offer_by_name(*chosen);
    return;
  }
  for (int major = newest_major; major >= kOldestMajor; --major) {
    if (offer_by_name(soname(major))) return;
  }
  const std::vector<std::string> folders = installed_folders();
  for (int major = newest_major; major >= kOldestMajor; --major) {
    for (const std::string& folder : folders) {
      if (const std::string path = text(folder, "/", soname(major)); exists(path) && offer(path)) return;
    }
  }
}

const NvrtcLibrary& load_nvrtc(const std::string& path) {
  auto& loaded = immortal<Loaded>();
  const std::scoped_lock lock(loaded.mutex);
  if (const auto found = loaded.by_path.find(path); found != loaded.by_path.end()) return found->second;
  Attempts attempts;
  const auto library = Library::open(path, attempts);
  if (!library) fail(GPUSHIM_ERROR_LIBRARY_MISSING, "NVRTC does not load: ", attempts.back().outcome);
  return loaded.by_path.emplace(path, bind(*library)).first->second;
}

// A toolkit's headers are those beside the library, or else those that the environment names.
std::vector<std::string> nvrtc_header_folders(const std::string& path) {
  const std::string library_folder = real_folder(path);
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

std::string nvrtc_fingerprint(const std::string& path) {
  auto& loaded = immortal<Loaded>();
  const std::scoped_lock lock(loaded.mutex);
  const auto found = loaded.by_path.find(path);
  return found != loaded.by_path.end() ? found->second.fingerprint : fingerprint(path);
}

}  // namespace gpushim
