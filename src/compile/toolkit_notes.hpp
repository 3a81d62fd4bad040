// What the include scanner needs to know of a compiler's own headers. They run to megabytes and seldom change, so the
// cache keeps notes on them, and each is read again only once its status has changed.
#pragma once

#include <sys/stat.h>

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compile/directives.hpp"

namespace gpushim {

// Changes with every write to the file or its replacement, but for a second one within a tick of the clock.
std::string version_of(const struct statx& status);

class ToolkitNotes {
 public:
  // Views of this object.
  struct Note {
    std::string_view digest;
    std::vector<Operand> includes;
  };

  // Sources that start from the same headers share a `key`.
  explicit ToolkitNotes(std::string key);
  ToolkitNotes(const ToolkitNotes&) = delete;
  ToolkitNotes& operator=(const ToolkitNotes&) = delete;

  // `status` was taken just now. Throws if the file has to be read and cannot be.
  Note about(const std::string& path, const struct statx& status);

  // Keeps the notes that were asked for, if any is new.
  void store() const;

 private:
  std::string key_;
  std::string stored_;
  std::unordered_map<std::string_view, std::string_view> by_path_;
  std::deque<std::string> fresh_;
  std::vector<std::string_view> to_keep_;
  bool changed_ = false;
};

}  // namespace gpushim
