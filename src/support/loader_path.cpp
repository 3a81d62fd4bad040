#include "support/loader_path.hpp"

#include <dlfcn.h>
#include <link.h>

#include "support/bytes.hpp"
#include "support/files.hpp"

namespace gpushim {
namespace {

// The layout of /etc/ld.so.cache, which has not changed since glibc 2.2. Offsets count from the header.
constexpr std::string_view kCacheMagic = "glibc-ld.so.cache1.1";
constexpr std::size_t kCacheHeaderBytes = 48;
struct CacheEntry {
  std::uint32_t flags;
  std::uint32_t name;
  std::uint32_t path;
  std::uint32_t unused;
  std::uint64_t hardware;
};
constexpr std::uint32_t kWordSizeFlags = 0xff00;  // none on 32-bit x86

std::optional<std::string> already_loaded(const std::string& name) {
  struct Search {
    std::string_view name;
    const char* path;  // nothing may throw while the loader's lock is held
  } search{name, nullptr};
  const auto visit = [](dl_phdr_info* library, std::size_t /*size*/, void* data) {
    auto& state = *static_cast<Search*>(data);
    // It may have been opened by a longer name, such as libnvrtc.so.12.9.86.
    const std::string_view path = library->dlpi_name;
    const std::string_view file = path.substr(path.rfind('/') + 1);
    if (!file.starts_with(state.name) || (file != state.name && file[state.name.size()] != '.')) return 0;
    state.path = library->dlpi_name;
    return 1;
  };
  if (dl_iterate_phdr(visit, &search) == 0) return std::nullopt;
  return search.path;
}

std::vector<std::string> search_folders() {
  Dl_info info{};
  void* self = nullptr;
  Dl_serinfo size{};
  if (dladdr1(reinterpret_cast<const void*>(&search_folders), &info, &self, RTLD_DL_LINKMAP) == 0 ||
      dlinfo(self, RTLD_DI_SERINFOSIZE, &size) != 0) {
    return {};
  }
  std::vector<Dl_serinfo> storage(divide_up(size.dls_size, sizeof size) + 1, size);
  if (dlinfo(self, RTLD_DI_SERINFO, storage.data()) != 0) return {};
  const Dl_serpath* const paths = storage.front().dls_serpath;
  std::vector<std::string> folders(size.dls_cnt);
  for (std::size_t i = 0; i < folders.size(); ++i) folders[i] = paths[i].dls_name;
  return folders;
}

}  // namespace

std::optional<std::string> LoaderPath::find(const std::string& name, Attempts& attempts) {
  if (name.contains('/')) {
    if (exists(name)) return name;
    attempts.push_back({name, system_error_text()});
    return std::nullopt;
  }
  auto path = already_loaded(name);
  if (!path) path = in_folders(name);
  if (!path) path = in_cache(name);
  if (!path) attempts.push_back({name, "not on the loader's path"});
  return path;
}

std::optional<std::string> LoaderPath::in_folders(const std::string& name) {
  if (!folders_) folders_ = search_folders();
  for (const std::string& folder : *folders_) {
    if (std::string path = text(folder, "/", name); exists(path)) return path;
  }
  return std::nullopt;
}

std::optional<std::string> LoaderPath::in_cache(const std::string& name) {
  try {
    if (!cache_) {
      cache_ = "";
      cache_ = read_file("/etc/ld.so.cache", 64 * kMiB);
      cache_->erase(0, cache_->find(kCacheMagic));
    }
    if (cache_->empty()) return std::nullopt;
    Reader in(*cache_, "ld.so.cache");
    const auto string_at = [&](std::uint32_t offset) { return in.slice(offset, 1).begin(); };
    in.take(kCacheHeaderBytes);
    for (auto left = in.at<std::uint32_t>(kCacheMagic.size()); left > 0; --left) {
      const auto entry = in.take<CacheEntry>();
      if ((entry.flags & kWordSizeFlags) != 0 && name == string_at(entry.name) && exists(string_at(entry.path))) {
        return string_at(entry.path);
      }
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the loader too does without a cache that it cannot read
  }
  return std::nullopt;
}

}  // namespace gpushim
