// What the subcommands share about the cache.
#pragma once

#include <string>

#include "compile/cache_folder.hpp"

namespace gpushim::command {

// Lines for people: its place, its size, and why it is not in use if it is not.
std::string describe_cache(const CacheFolder& folder, const CacheFolder::Usage& usage);

// From here on this process neither reads nor writes the cache.
void leave_cache_alone();

}  // namespace gpushim::command
