#include "support/files.hpp"

#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "support/bytes.hpp"
#include "support/pages.hpp"

namespace gpushim {
namespace {

constexpr std::size_t kStartBytes = 4 * kKiB;
constexpr int kPipeSeconds = 5;

[[noreturn]] void cannot_read(const std::string& name) {
  fail(GPUSHIM_ERROR_FILE, "cannot read ", name, ": ", system_error_text());
}

bool wait_for_input(const Descriptor& file, int milliseconds) {
  pollfd wanted{file.get(), POLLIN, 0};
  return TEMP_FAILURE_RETRY(poll(&wanted, 1, milliseconds)) != 0;
}

// Appends to `bytes` until it has `size`. False if the file ends first.
bool read_up_to(const Descriptor& file, const std::string& name, std::string& bytes, std::size_t size) {
  std::size_t done = bytes.size();
  reserve_pages(bytes, size);
  bytes.resize(size);
  while (done < size) {
    const ssize_t got = TEMP_FAILURE_RETRY(read(file.get(), &bytes[done], size - done));
    if (got == 0) break;
    if (got > 0) {
      done += static_cast<std::size_t>(got);
    } else if (errno != EAGAIN || !wait_for_input(file, -1)) {
      cannot_read(name);
    }
  }
  bytes.resize(done);
  return done == size;
}

std::string read_checked(const Descriptor& file, const std::string& name, std::size_t limit,
                         FunctionRef<void(std::string_view)> check_start) {
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) cannot_read(name);
  const auto refuse_above_limit = [&](std::size_t size) {
    if (size > limit) {
      fail(GPUSHIM_ERROR_LIMIT_EXCEEDED, name, " is larger than the limit of ", readable_bytes(limit));
    }
  };
  const auto stated = static_cast<std::size_t>(status.st_size);
  refuse_above_limit(stated);
  const bool silent_pipe = S_ISFIFO(status.st_mode) && !wait_for_input(file, 1000 * kPipeSeconds);
  std::string bytes;
  bool more = read_up_to(file, name, bytes, kStartBytes);
  if (silent_pipe && bytes.empty()) fail(GPUSHIM_ERROR_FILE, "cannot read ", name, ": nothing writes to this pipe");
  if (more) check_start(bytes);
  // Pipes and /proc files have no size, so read until the end.
  while (more && bytes.size() <= limit) {
    more = read_up_to(file, name, bytes, bytes.size() <= stated ? stated + 1 : std::min(2 * bytes.size(), limit + 1));
  }
  refuse_above_limit(bytes.size());
  return bytes;
}

void accept_any(std::string_view /*start*/) {}

}  // namespace

Descriptor::Descriptor(int number) : number_(number) {
  if (number < 0 || number > STDERR_FILENO) return;
  number_ = fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(number);
}

std::string system_error_text() { return std::generic_category().message(errno); }

std::string read_all(const Descriptor& file, const std::string& name, std::size_t limit) {
  return read_checked(file, name, limit, &accept_any);
}

std::string read_file(const std::string& path, std::size_t limit) { return read_file(path, limit, &accept_any); }

// Opening a named pipe would otherwise wait for a writer for ever.
std::string read_file(const std::string& path, std::size_t limit, FunctionRef<void(std::string_view)> check_start) {
  return read_checked(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)), path, limit, check_start);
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
  if (!real && errno == ENOMEM) throw std::bad_alloc();
  return real ? real.get() : path;
}

std::string folder_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "." : path.substr(0, std::max<std::size_t>(slash, 1));
}

std::vector<std::string> matching_paths(const std::string& root, const std::string& pattern) {
  std::string escaped;
  for (const char letter : root) {
    if (std::string_view("*?[\\").contains(letter)) escaped += '\\';
    escaped += letter;
  }
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, globfree);
  const int result = glob(text(escaped, "/", pattern).c_str(), 0, nullptr, &found);
  if (result == GLOB_NOSPACE) throw std::bad_alloc();
  if (result != 0) return {};
  return {found.gl_pathv, found.gl_pathv + found.gl_pathc};
}

}  // namespace gpushim
