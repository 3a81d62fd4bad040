#include "core/registry.hpp"

namespace gpushim {

bool Registry::add(const Entry& entry) {
  const std::span<const std::byte> block = entry.place.block;
  const Lock lock(mutex_);
  const auto after = by_end_.upper_bound(block.data());
  if (after != by_end_.end() && after->second.place.block.data() < block.data() + block.size()) return false;
  by_end_.emplace_hint(after, block.data() + block.size(), entry);
  return true;
}

std::optional<Registry::Entry> Registry::remove(const void* address, Origin origin) {
  const Lock lock(mutex_);
  const auto found = by_end_.upper_bound(static_cast<const std::byte*>(address));
  if (found == by_end_.end() || found->second.place.block.data() != address || found->second.origin != origin)
    return {};
  ++removals_;
  return by_end_.extract(found).mapped();
}

std::optional<Registry::Entry> Registry::find(const void* address) {
  const Lock lock(mutex_);
  const auto found = by_end_.upper_bound(static_cast<const std::byte*>(address));
  if (found == by_end_.end() || found->second.place.block.data() > address) return {};
  return found->second;
}

std::vector<Registry::Entry> Registry::entries() {
  const Lock lock(mutex_);
  std::vector<Entry> all;
  all.reserve(by_end_.size());
  for (const auto& [end, entry] : by_end_) all.push_back(entry);
  return all;
}

}  // namespace gpushim
