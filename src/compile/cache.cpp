// An entry is one file. It is written as the key's claim file, which is also
// the lock that its maker holds, and then renamed. So there is no temporary name for two nodes to collide on, and
// those who wait have the file open already and need not see the new name, which NFS may hide for a minute.
#include "compile/cache.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>

#include <cerrno>
#include <chrono>
#include <ctime>
#include <optional>
#include <thread>

#include "compile/cache_entry.hpp"
#include "compile/cache_folder.hpp"
#include "support/bytes.hpp"
#include "support/hash.hpp"
#include "support/log.hpp"
#include "support/pages.hpp"

namespace gpushim {
namespace {

using std::chrono::microseconds;
using std::chrono::steady_clock;

// The system frees the lock of a process that dies. This is for one that is stopped, or whose node is gone.
constexpr std::chrono::seconds kPatience(30);

// A use is noted at most this often, so that a thousand ranks do not all write to one inode.
constexpr std::time_t kTouchSeconds = 3600;

constexpr int kOpenFlags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;

Digest digest_of(std::string_view key) { return Digest(text(own_fingerprint(), Digest(key).bytes())); }

std::string entry_name(const Digest& key) { return text(key.hex(), CacheFolder::kFinished); }

std::optional<std::string> read_entry(const Descriptor& file, const Digest& key) {
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) || !is_private(status)) return std::nullopt;
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size > 2 * kGiB - kMiB) return std::nullopt;  // one read gives no more
  std::string bytes;
  reserve_pages(bytes, size);
  bytes.resize(size);
  if (TEMP_FAILURE_RETRY(pread(file.get(), bytes.data(), size, 0)) != status.st_size) return std::nullopt;
  auto value = unseal(std::move(bytes), key);
  if (value && std::time(nullptr) - status.st_mtime > kTouchSeconds) futimens(file.get(), nullptr);
  return value;
}

std::optional<std::string> look_up(const CacheFolder& folder, const Digest& key) {
  return read_entry(Descriptor(openat(folder.descriptor(), entry_name(key).c_str(), O_RDONLY | kOpenFlags)), key);
}

// A place in the queue to make one entry.
class Claim {
 public:
  Claim(const CacheFolder& folder, const Digest& key)
      : folder_(folder),
        key_(key),
        name_(text(key.hex(), CacheFolder::kUnfinished)),
        file_(openat(folder.descriptor(), name_.c_str(), O_RDWR | O_CREAT | kOpenFlags, S_IRUSR | S_IWUSR)) {
    if (!file_) log(GPUSHIM_LOG_INFO, "cannot write to the cache: ", system_error_text());
  }

  // Giving up tells those who wait to try for themselves, all at once rather than in turn.
  ~Claim() {
    if (!ours_) return;
    if (open_to_claim()) unlinkat(folder_.descriptor(), name_.c_str(), 0);
    flock(file_.get(), LOCK_UN);  // a forked child may hold the file open for long
  }
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;

  // The value, if another made it. Otherwise it is our turn.
  std::optional<std::string> wait() {
    if (!file_) return std::nullopt;
    const auto start = steady_clock::now();
    for (;;) {
      const bool free = try_lock();
      const auto waited = steady_clock::now() - start;
      ours_ = free || waited > kPatience;
      const bool ended = !open_to_claim();
      if (auto value = read_entry(file_, key_)) {
        if (ours_ && !ended) publish(value->size());  // its maker died at the last step
        return value;
      }
      if (ours_ || ended) return look_up(folder_, key_);
      std::this_thread::sleep_for(
          std::min(microseconds(500) + std::chrono::duration_cast<microseconds>(waited) / 16, microseconds(250'000)));
    }
  }

  // Takes the turn if nobody has it, whether or not there is an entry.
  void take_if_free() { ours_ = file_ && try_lock(); }

  // Where locks do not reach across nodes, several write the same bytes here. Nobody shortens them on the way.
  void store(std::string value) {
    if (!ours_ || !open_to_claim()) return;
    const std::size_t value_bytes = value.size();
    const std::string entry = seal(std::move(value), key_);
    rlimit largest{};
    getrlimit(RLIMIT_FSIZE, &largest);  // past it, a write ends the process
    if (entry.size() > folder_.limit() || std::max(entry.size(), folder_.largest_tally()) > largest.rlim_cur) return;
    if (write_all(file_, entry) && ftruncate(file_.get(), static_cast<off_t>(entry.size())) == 0) {
      publish(value_bytes);
    } else {
      log(GPUSHIM_LOG_INFO, "cannot write to the cache: ", system_error_text());
    }
  }

 private:
  // A file system with no locks lets everybody make the entry.
  bool try_lock() const { return flock(file_.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

  // False once the file has been published or given up.
  bool open_to_claim() const {
    struct stat held{};
    struct stat named{};
    return fstat(file_.get(), &held) == 0 && fstatat(folder_.descriptor(), name_.c_str(), &named, 0) == 0 &&
           held.st_ino == named.st_ino;
  }

  void publish(std::size_t value_bytes) {
    if (renameat(folder_.descriptor(), name_.c_str(), folder_.descriptor(), entry_name(key_).c_str()) == 0) {
      folder_.note_added(value_bytes + kSealBytes);
    }
  }

  const CacheFolder& folder_;
  const Digest& key_;
  std::string name_;
  Descriptor file_;
  bool ours_ = false;
};

}  // namespace

std::string cached(std::string_view key, FunctionRef<Made()> make) {
  const CacheFolder folder(CacheFolder::Missing::create);
  if (!folder.usable()) return make().value;
  const Digest name = digest_of(key);
  if (auto value = look_up(folder, name)) return std::move(*value);

  Claim claim(folder, name);
  if (auto value = claim.wait()) return std::move(*value);
  Made made = make();
  if (made.keep) claim.store(made.value);
  return std::move(made.value);
}

std::optional<std::string> find_cached(std::string_view key) {
  const CacheFolder folder(CacheFolder::Missing::leave);
  return folder.usable() ? look_up(folder, digest_of(key)) : std::nullopt;
}

void replace_cached(std::string_view key, std::string value) {
  const CacheFolder folder(CacheFolder::Missing::create);
  if (!folder.usable()) return;
  const Digest name = digest_of(key);
  Claim claim(folder, name);
  claim.take_if_free();
  claim.store(std::move(value));
}

}  // namespace gpushim
