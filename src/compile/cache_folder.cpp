#include "compile/cache_folder.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <strings.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <ctime>
#include <memory>

#include "support/bytes.hpp"
#include "support/log.hpp"
#include "support/settings.hpp"

namespace gpushim {
namespace {

// This file's length is the number of blocks that the entries take. Appending to it needs no lock, and spares every
// store a listing of the folder. Each listing sets it right again.
constexpr const char* kTally = "gpushim.tally";
constexpr std::size_t kBlockBytes = 4 * kKiB;

struct File {
  std::string name;
  std::size_t bytes;
  std::pair<std::time_t, long> used;
};

std::string read_path() {
  if (auto chosen = environment("GPUSHIM_CACHE_DIR")) return *chosen;
  if (const auto base = environment("XDG_CACHE_HOME"); base && base->starts_with('/')) return *base + "/gpushim";
  if (const auto home = environment("HOME")) return *home + "/.cache/gpushim";
  return "";
}

std::size_t read_limit() {
  const auto value = environment("GPUSHIM_CACHE_SIZE");
  if (!value) return kGiB;
  std::size_t number = 0;
  const auto [unit, error] = std::from_chars(value->data(), value->data() + value->size(), number);
  constexpr std::pair<const char*, std::size_t> kUnits[] = {{"", 1}, {"K", kKiB}, {"M", kMiB}, {"G", kGiB}};
  for (const auto& [name, bytes] : kUnits) {
    if (error == std::errc() && strcasecmp(unit, name) == 0 && number <= SIZE_MAX / bytes) return number * bytes;
  }
  fail(GPUSHIM_ERROR_INVALID_SETTING, "GPUSHIM_CACHE_SIZE=", *value,
       " is not understood; valid values: a number of bytes, one with K, M or G after it, or 0 for no cache");
}

Descriptor open_folder(const std::string& path) {
  return Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

void make_folders(const std::string& path) {
  if (mkdir(path.c_str(), S_IRWXU) == 0 || errno != ENOENT || folder_of(path) == path) return;
  make_folders(folder_of(path));
  mkdir(path.c_str(), S_IRWXU);
}

bool names_entry(std::string_view name) {
  return name.ends_with(CacheFolder::kFinished) || name.ends_with(CacheFolder::kUnfinished);
}

std::vector<File> list_entries(int folder) {
  std::vector<File> files;
  Descriptor again(openat(folder, ".", O_RDONLY | O_CLOEXEC));
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(fdopendir(again.get()), closedir);
  if (!listing && errno == ENOMEM) throw std::bad_alloc();
  if (listing) again.release();
  while (const dirent* item = listing ? readdir(listing.get()) : nullptr) {
    struct stat status{};
    if (names_entry(item->d_name) && fstatat(folder, item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
      files.push_back(
          {item->d_name, static_cast<std::size_t>(status.st_size), {status.st_mtim.tv_sec, status.st_mtim.tv_nsec}});
    }
  }
  return files;
}

// Keeps the entries that were used last, and gives the blocks that they take.
std::size_t trim(int folder, std::size_t blocks_allowed) {
  std::vector<File> files = list_entries(folder);
  std::ranges::sort(files, std::greater(), &File::used);
  std::size_t seen = 0;
  std::size_t kept = 0;
  for (const File& file : files) {
    seen += divide_up(file.bytes, kBlockBytes);
    if (seen <= blocks_allowed || kept == 0) {
      kept = seen;
    } else {
      unlinkat(folder, file.name.c_str(), 0);
    }
  }
  return kept;
}

void count(CacheFolder::Usage& usage, const File& file) {
  if (file.name.ends_with(CacheFolder::kFinished)) ++usage.entries;
  usage.bytes += file.bytes;
}

std::size_t length(const Descriptor& file) {
  struct stat status{};
  fstat(file.get(), &status);
  return static_cast<std::size_t>(status.st_size);
}

}  // namespace

bool is_private(const struct stat& status) {
  return (status.st_uid == geteuid() || status.st_uid == 0) && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

CacheFolder::CacheFolder(Missing missing) : path_(read_path()), limit_(read_limit()) {
  if (path_.empty()) {
    problem_ = "none of GPUSHIM_CACHE_DIR, XDG_CACHE_HOME and HOME is set";
    return;
  }
  if (limit_ == 0) {
    problem_ = "GPUSHIM_CACHE_SIZE is 0";
    if (missing == Missing::leave) folder_ = open_folder(path_);
    return;
  }
  folder_ = open_folder(path_);
  if (!folder_ && errno == ENOENT) {
    if (missing == Missing::leave) return;
    make_folders(path_);
    folder_ = open_folder(path_);
  }
  struct stat status{};
  if (!folder_ || fstat(folder_.get(), &status) != 0) {
    problem_ = system_error_text();
    log(GPUSHIM_LOG_INFO, "not using the cache ", path_, ": ", problem_);
  } else if (!is_private(status)) {
    problem_ = "other users can write to it; choose a folder of your own, and `chmod go-w` it";
    static constinit std::atomic<bool> warned = false;
    if (missing == Missing::create && !warned.exchange(true)) {
      log(GPUSHIM_LOG_WARNING, "not using the cache ", path_, ": ", problem_);
    }
  }
}

std::size_t CacheFolder::largest_tally() const { return 2 * divide_up(limit_, kBlockBytes); }

void CacheFolder::note_added(std::size_t bytes) const {
  constexpr int kFlags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  const Descriptor tally(openat(descriptor(), kTally, kFlags, S_IRUSR | S_IWUSR));
  const std::string marks(divide_up(bytes, kBlockBytes), '\0');
  const bool noted = write(tally.get(), marks.data(), marks.size()) > 0;
  const std::size_t before = length(tally);
  const std::size_t allowed = limit_ / kBlockBytes;
  // A tally that is new may have been lost from a full folder.
  if (noted && before > marks.size() && before <= allowed) return;
  // Going well below the limit pays for the listing with many stores that need none.
  const std::size_t kept = trim(descriptor(), allowed - allowed / 8);
  const std::size_t added_meanwhile = std::max(length(tally), before) - before;
  if (ftruncate(tally.get(), static_cast<off_t>(kept + added_meanwhile)) != 0) unlinkat(descriptor(), kTally, 0);
}

CacheFolder::Usage CacheFolder::usage() const {
  Usage usage;
  for (const File& file : list_entries(descriptor())) count(usage, file);
  return usage;
}

CacheFolder::Usage CacheFolder::clear() const {
  Usage removed;
  for (const File& file : list_entries(descriptor())) {
    if (unlinkat(descriptor(), file.name.c_str(), 0) != 0 && errno != ENOENT) {
      fail(GPUSHIM_ERROR_FILE, "cannot remove ", path_, "/", file.name, ": ", system_error_text());
    }
    count(removed, file);
  }
  unlinkat(descriptor(), kTally, 0);
  return removed;
}

}  // namespace gpushim
