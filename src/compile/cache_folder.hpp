// The cache's folder: where it is, whether it can be trusted, and keeping it within its size.
#pragma once

#include <sys/stat.h>

#include <string>
#include <string_view>

#include "support/files.hpp"

namespace gpushim {

// Nobody but this user and root can write it.
bool is_private(const struct stat& status);

class CacheFolder {
 public:
  // An entry's name is its key in hexadecimal and one of these. No other file is ever removed.
  static constexpr std::string_view kFinished = ".gpushim-entry";
  static constexpr std::string_view kUnfinished = ".gpushim-claim";

  enum class Missing { create, leave };

  struct Usage {
    std::size_t entries = 0;
    std::size_t bytes = 0;
  };

  // The one that the environment names. Throws only for a setting that is not understood.
  explicit CacheFolder(Missing missing);

  const std::string& path() const { return path_; }
  std::size_t limit() const { return limit_; }
  bool usable() const { return folder_ && problem_.empty(); }
  // Why it is not usable; empty for a folder that has merely not been made yet.
  const std::string& problem() const { return problem_; }
  int descriptor() const { return folder_.get(); }

  // Removes the entries that were used longest ago, if this takes the folder past its limit.
  void note_added(std::size_t bytes) const;

  // The most that note_added makes its own file grow to.
  std::size_t largest_tally() const;

  // These see only files that are named as entries are. `clear` gives what it removed, and throws if any stay.
  Usage usage() const;
  Usage clear() const;

 private:
  std::string path_;
  std::size_t limit_;
  std::string problem_;
  Descriptor folder_;
};

}  // namespace gpushim
