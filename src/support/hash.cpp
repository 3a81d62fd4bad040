#include "support/hash.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstring>

#include "support/files.hpp"
#include "support/hash_avx2.hpp"
#include "support/text.hpp"

// The linker's name for the start of this ELF file in memory.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[];

namespace gpushim {
namespace {

// Linkers put the build id just after the program headers.
constexpr std::size_t kHeadBytes = 2048;

XXH128_hash_t hash(std::string_view data) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return hash_with_avx2(data.data(), data.size());
#endif
  return XXH3_128bits(data.data(), data.size());
}

}  // namespace

Digest::Digest(std::string_view data) {
  XXH128_canonical_t canonical;
  XXH128_canonicalFromHash(&canonical, hash(data));
  std::memcpy(bytes_.data(), canonical.digest, kBytes);
}

std::string Digest::hex() const {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string out;
  for (const unsigned char byte : bytes_) out += {kDigits[byte / 16], kDigits[byte % 16]};
  return out;
}

std::string fingerprint(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  std::string head(kHeadBytes, '\0');
  if (!file || fstat(file.get(), &status) != 0 || read(file.get(), head.data(), head.size()) < 0) return "";
  return text(status.st_size, " ", status.st_mtim.tv_sec, " ", status.st_mtim.tv_nsec, " ", Digest(head).hex());
}

std::string own_fingerprint() { return text(GPUSHIM_VERSION " ", Digest({__ehdr_start, kHeadBytes}).hex()); }

}  // namespace gpushim
