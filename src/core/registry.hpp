// Blocks that the library knows and that are not plain blocks of a pool.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "gpushim/memory.h"
#include "support/mutex.hpp"
#include "support/once.hpp"

namespace gpushim {

class Context;

// What an address is.
struct Place {
  gpushim_memory_kind kind = GPUSHIM_MEMORY_ORDINARY;
  Context* context = nullptr;  // null for ordinary memory
  std::span<std::byte> block;  // empty if it is not known
};

class Registry {
 public:
  // A block from a pool is listed only with GPUSHIM_CHECK, which hides guard zones at its ends.
  enum class Origin : std::uint8_t { pool, pinned, managed, registered, variable };

  struct Entry {
    Place place;
    Origin origin;
  };

  // False if the block overlaps one that is listed.
  bool add(const Entry& entry);

  // The block that starts at the address, which is taken off the list, if it has that origin.
  std::optional<Entry> remove(const void* address, Origin origin);

  // The block that holds the address.
  std::optional<Entry> find(const void* address);

  // What find gave holds for as long as this stays the same.
  const std::atomic<std::uint64_t>& removals() const { return removals_; }

  std::vector<Entry> entries();

 private:
  Mutex mutex_;
  std::atomic<std::uint64_t> removals_ = 0;
  std::map<const std::byte*, Entry> by_end_;
};

inline Registry& registry() { return immortal<Registry>(); }

}  // namespace gpushim
