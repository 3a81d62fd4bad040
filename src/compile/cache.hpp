// Results that are costly to make, kept on disk for every process of the user. docs/cache.md describes the rules.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/function_ref.hpp"

namespace gpushim {

struct Made {
  std::string value;
  bool keep = true;  // false if what the key describes changed while the value was being made
};

// The value stored under the key, or else the one that `make` gives. Of the processes and threads that ask together,
// one makes it. No trouble with the disk is an error, but a setting that is not understood is.
std::string cached(std::string_view key, FunctionRef<Made()> make);

// For a value that its reader checks, and replaces once it is out of date. Neither waits for anybody.
std::optional<std::string> find_cached(std::string_view key);
void replace_cached(std::string_view key, std::string value);

}  // namespace gpushim
