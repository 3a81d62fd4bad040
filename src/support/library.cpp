#include "support/library.hpp"

#include <dlfcn.h>
#include <link.h>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/mutex.hpp"

namespace gpushim {

std::string describe(const Attempts& attempts) {
  std::vector<std::string> parts;
  parts.reserve(attempts.size());
  for (const Attempt& attempt : attempts) parts.push_back(text(attempt.path, ": ", attempt.outcome));
  return join(parts, "; ");
}

std::optional<Library> Library::open(const std::string& name, Attempts& attempts) {
  const ForkDelay delay;
  void* handle = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    std::string_view reason = dlerror();
    if (reason.starts_with(name + ": ")) reason.remove_prefix(name.size() + 2);
    attempts.push_back({name, std::string(reason)});
    log(GPUSHIM_LOG_INFO, name, ": ", reason);
    return std::nullopt;
  }
  Library library(handle);
  attempts.push_back({library.path(), "loaded"});
  log(GPUSHIM_LOG_INFO, "loaded ", library.path());
  return library;
}

Library::Library(void* handle) : handle_(handle) {
  const link_map* map = nullptr;
  if (dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0) path_ = map->l_name;
}

void* Library::symbol(const char* name) const { return dlsym(handle_, name); }

void* Library::required_symbol(const char* name) const {
  void* address = symbol(name);
  if (address == nullptr) fail(GPUSHIM_ERROR_SYMBOL_MISSING, path_, " lacks ", name);
  return address;
}

}  // namespace gpushim
