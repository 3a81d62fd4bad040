// Finding a library as dlopen would, without loading it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/library.hpp"

namespace gpushim {

// Reads the loader's folders and its cache at most once, so keep one for a series of names.
class LoaderPath {
 public:
  // A name with a slash is a path already. Otherwise: a copy that is loaded, the run path, LD_LIBRARY_PATH, the
  // system's folders, then ld.so.cache. Notes the attempt if there is none.
  std::optional<std::string> find(const std::string& name, Attempts& attempts);

 private:
  std::optional<std::string> in_folders(const std::string& name);
  std::optional<std::string> in_cache(const std::string& name);

  std::optional<std::vector<std::string>> folders_;
  std::optional<std::string> cache_;
};

}  // namespace gpushim
