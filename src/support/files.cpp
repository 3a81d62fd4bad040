#include "support/files.hpp"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "support/error.hpp"

namespace gpushim {

std::string system_error_text() { return std::generic_category().message(errno); }

std::string read_all(const Descriptor& file, const std::string& name, std::size_t limit) {
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) {
    fail(GPUSHIM_ERROR_FILE, "cannot read ", name, ": ", system_error_text());
  }
  const auto refuse_above_limit = [&](std::size_t size) {
    if (size > limit) {
      fail(GPUSHIM_ERROR_LIMIT_EXCEEDED, name, " is larger than the limit of ", readable_bytes(limit));
    }
  };
  refuse_above_limit(static_cast<std::size_t>(status.st_size));
  // Pipes and /proc files have no size, so read until the end.
  std::string bytes(static_cast<std::size_t>(status.st_size) + 1, '\0');
  for (std::size_t size = 0;;) {
    if (size == bytes.size()) bytes.resize(std::min(2 * size + 4096, limit + 1));
    const ssize_t got = read(file.get(), bytes.data() + size, bytes.size() - size);
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) fail(GPUSHIM_ERROR_FILE, "cannot read ", name, ": ", system_error_text());
    if (got == 0) {
      bytes.resize(size);
      return bytes;
    }
    size += static_cast<std::size_t>(got);
    refuse_above_limit(size);
  }
}

std::string read_file(const std::string& path, std::size_t limit) {
  return read_all(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)), path, limit);
}

bool write_all(const Descriptor& file, std::string_view contents) {
  for (std::size_t done = 0; done < contents.size();) {
    const ssize_t written =
        TEMP_FAILURE_RETRY(pwrite(file.get(), &contents[done], contents.size() - done, static_cast<off_t>(done)));
    if (written < 0) return false;
    done += static_cast<std::size_t>(written);
  }
  return true;
}

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

std::string real_path(const std::string& path) {
  const std::unique_ptr<char, void (*)(void*)> real(realpath(path.c_str(), nullptr), std::free);
  return real ? real.get() : path;
}

std::string folder_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "." : path.substr(0, std::max<std::size_t>(slash, 1));
}

std::vector<std::string> matching_paths(const std::string& root, const std::string& pattern) {
  std::string escaped;
  for (const char letter : root) {
    if (std::string_view("*?[\\").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, globfree);
  if (glob(text(escaped, "/", pattern).c_str(), 0, nullptr, &found) != 0) return {};
  return {found.gl_pathv, found.gl_pathv + found.gl_pathc};
}

}  // namespace gpushim
