// Reading files and listing folders.
#pragma once

#include <unistd.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/function_ref.hpp"

namespace gpushim {

// Owns a file descriptor. It never takes the place of a closed standard stream, whose writes would land in the file.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int get() const { return number_; }
  void release() { number_ = -1; }  // once something else will close it
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

// errno in words.
std::string system_error_text();

// All of a file, which is refused if it has more than `limit` bytes. `name` is for messages.
std::string read_all(const Descriptor& file, const std::string& name, std::size_t limit);
// A named pipe is refused if nothing opens it for writing within a few seconds.
std::string read_file(const std::string& path, std::size_t limit);
// The first bytes of a long file are shown to `check_start`, which may refuse it before the rest takes any memory.
std::string read_file(const std::string& path, std::size_t limit, FunctionRef<void(std::string_view)> check_start);

// Writes from the start of the file. False, with errno set, if not all of it could be written.
bool write_all(const Descriptor& file, std::string_view contents);

bool exists(const std::string& path);

// With links resolved; as it is if there is no such file.
std::string real_path(const std::string& path);

// All before the last slash; "." if there is none.
std::string folder_of(const std::string& path);

// The paths under `root` that match a shell pattern, sorted. `root` itself is taken as it is written.
std::vector<std::string> matching_paths(const std::string& root, const std::string& pattern);

}  // namespace gpushim
