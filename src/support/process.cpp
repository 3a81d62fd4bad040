#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "support/bytes.hpp"

namespace gpushim {
namespace {

constexpr std::size_t kMaxOutputBytes = 4 * kGiB;

using Streams = std::array<Descriptor, 3>;

pid_t spawn(const std::vector<std::string>& command, const Streams& streams) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int error = 0;
  for (int stream = 0; stream < 3 && error == 0; ++stream) {
    error = posix_spawn_file_actions_adddup2(&actions, streams.at(stream).get(), stream);
  }
#if __GLIBC_PREREQ(2, 34)
  // A child that outlives the application must not keep its pipes open.
  if (error == 0) error = posix_spawn_file_actions_addclosefrom_np(&actions, 3);
#endif

  // Blocked and ignored signals are inherited, and the program expects neither.
  sigset_t signals;
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGCHLD);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t child = 0;
  if (error == 0) error = posix_spawn(&child, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    errno = error;
    fail(GPUSHIM_ERROR_FILE, "cannot start ", command[0], ": ", system_error_text());
  }
  return child;
}

// If the status goes elsewhere, waitpid still fails only once the child has ended.
std::optional<int> wait_for(pid_t child) {
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) != child) return std::nullopt;
  return status;
}

std::string read_back(const Descriptor& file, const std::string& program) {
  lseek(file.get(), 0, SEEK_SET);
  return read_all(file, "the output of " + program, kMaxOutputBytes);
}

}  // namespace

Descriptor memory_file(std::string_view contents) {
  Descriptor file(memfd_create("gpushim", MFD_CLOEXEC));
  if (!file) fail(GPUSHIM_ERROR_FILE, "cannot make a file in memory: ", system_error_text());
  if (!write_all(file, contents)) fail(GPUSHIM_ERROR_FILE, "cannot write a file in memory: ", system_error_text());
  return file;
}

// Files, unlike pipes, need no polling and raise no SIGPIPE when the program dies early.
Finished run_program(const std::vector<std::string>& command, std::string_view input) {
  const Streams streams{memory_file(input), memory_file(), memory_file()};
  const auto status = wait_for(spawn(command, streams));
  return {read_back(streams[STDOUT_FILENO], command[0]), read_back(streams[STDERR_FILENO], command[0]), status};
}

}  // namespace gpushim
