// Vendor libraries, opened at run time and never closed.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gpushim {

// One place that was tried for a library or program, for `gpushim info` and for messages.
struct Attempt {
  std::string path;
  std::string outcome;
};
using Attempts = std::vector<Attempt>;

// "path: outcome; path: outcome".
std::string describe(const Attempts& attempts);

class Library {
 public:
  // Notes the outcome, with the loader's own words for a failure.
  static std::optional<Library> open(const std::string& name, Attempts& attempts);

  // The file that the loader chose.
  const std::string& path() const { return path_; }

  // NULL if there is none.
  void* symbol(const char* name) const;

  template <class Function>
  void resolve(Function*& function, const char* name, bool required) const {
    function = reinterpret_cast<Function*>(required ? required_symbol(name) : symbol(name));
  }

 private:
  explicit Library(void* handle);
  void* required_symbol(const char* name) const;

  void* handle_;
  std::string path_;
};

}  // namespace gpushim
