#include "cache.hpp"

#include <cstdlib>
#include <iostream>

#include "commands.hpp"
#include "support/error.hpp"

namespace gpushim::command {
namespace {

std::string describe_usage(const CacheFolder::Usage& usage) {
  return text(usage.entries, usage.entries == 1 ? " entry, " : " entries, ", readable_bytes(usage.bytes));
}

}  // namespace

std::string describe_cache(const CacheFolder& folder, const CacheFolder::Usage& usage) {
  return text("cache: ", folder.path().empty() ? "none" : folder.path(), "\n  ", describe_usage(usage), " of at most ",
              readable_bytes(folder.limit()), "\n",
              folder.problem().empty() ? "" : text("  not in use: ", folder.problem(), "\n"));
}

void leave_cache_alone() { setenv("GPUSHIM_CACHE_SIZE", "0", 1); }

void show_cache() {
  const CacheFolder folder(CacheFolder::Missing::leave);
  std::cout << describe_cache(folder, folder.usage());
}

void clear_cache() {
  const CacheFolder folder(CacheFolder::Missing::leave);
  if (folder.descriptor() < 0 && exists(folder.path())) {
    fail(GPUSHIM_ERROR_FILE, "cannot clear ", folder.path(), ": ", folder.problem());
  }
  const CacheFolder::Usage removed = folder.clear();
  std::cout << "removed " << describe_usage(removed) << " from " << folder.path() << '\n';
}

}  // namespace gpushim::command
