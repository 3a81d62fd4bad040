// The pool's bookkeeping: driver allocations ("segments") cut into blocks, and lists of the idle blocks by size.
// It calls no driver and takes no lock. Each idle block is in the arena of those who may use it, and carries the time
// at which it was freed.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "support/bytes.hpp"
#include "support/function_ref.hpp"

namespace gpushim {

struct Arena;
struct Segment;

struct Block {
  std::byte* address = nullptr;
  std::size_t size = 0;
  std::size_t requested = 0;  // 0 while it is idle
  Segment* segment = nullptr;
  Block* next = nullptr;  // in its list
  std::uint64_t freed_at = 0;
  Arena* arena = nullptr;  // null unless it may be merged
  Block* previous = nullptr;
  Block* left = nullptr;  // its neighbours in the segment
  Block* right = nullptr;
};

// Sizes fall into tiers that share no segment, so that a small block never holds a large allocation hostage.
inline constexpr std::size_t kGranule = 256;
inline constexpr std::size_t kMaxSmall = 64 * kKiB;
inline constexpr std::size_t kMaxMedium = 256 * kMiB;
inline constexpr std::size_t kMaxBlock = std::size_t{1} << 46;
inline constexpr unsigned kTiers = 3;

constexpr unsigned tier_of(std::size_t size) { return (size > kMaxSmall ? 1 : 0) + (size > kMaxMedium ? 1 : 0); }

// 32 classes for each power of two. A size belongs to the class that starts at or below it.
inline constexpr unsigned kClassBits = 5;

constexpr unsigned class_shift(std::size_t size) {
  return static_cast<unsigned>(std::bit_width(size | kGranule << kClassBits)) - 1 - kClassBits;
}

constexpr unsigned class_of(std::size_t size) {
  const unsigned shift = class_shift(size);
  return ((shift - class_shift(0)) << kClassBits) + static_cast<unsigned>(size >> shift);
}

// Small blocks have exactly a class's size, so that any in a list fits any request of that class.
constexpr std::size_t block_size(std::size_t bytes) {
  return align_up(bytes, bytes <= kMaxSmall ? std::size_t{1} << class_shift(bytes) : kGranule);
}

struct Segment {
  std::span<std::byte> memory;
  unsigned tier = 0;
  std::size_t live = 0;
  Block* first = nullptr;

  // The block that was last given out from each stretch. No live block of the tier is shorter than a stretch.
  unsigned stretch_bits = 0;
  std::vector<Block*> starts;

  Block*& start_at(const std::byte* address) {
    return starts[static_cast<std::size_t>(address - memory.data()) >> stretch_bits];
  }
};

// Idle blocks by class, with a bitmap that finds the smallest class that is large enough in constant time.
class SizeLists {
 public:
  void insert(Block& block);
  void remove(Block& block);
  Block* find(std::size_t size) const;
  Block* find_thoroughly(std::size_t size) const;
  void for_each(FunctionRef<void(Block&)> visit);  // which may remove its block

 private:
  static constexpr unsigned kWords = class_of(kMaxBlock) / 64 + 2;
  std::uint64_t filled_words_ = 0;
  std::array<std::uint64_t, kWords> filled_{};
  std::array<Block*, std::size_t{kWords} * 64> heads_{};
};

struct Arena {
  std::size_t bytes = 0;
  std::array<Block*, class_of(kMaxSmall) + 1>
      recent{};  // small blocks kept whole, since their size tends to come again
  std::array<SizeLists, kTiers> lists;
};

class Heap {
 public:
  // Blocks that anybody may use.
  Arena& ready() { return *ready_; }

  // A block from the arena, or null. `size` is a block_size.
  Block* take(Arena& arena, std::size_t size) {
    if (size > kMaxSmall || arena.recent[class_of(size)] == nullptr)
      return cut(arena, arena.lists[tier_of(size)].find(size), size);
    Block*& head = arena.recent[class_of(size)];
    Block* const block = head;
    head = block->next;
    arena.bytes -= size;
    ++block->segment->live;
    return block;
  }

  // The same after merging all that can be, and with a search that misses nothing.
  Block* take_thoroughly(Arena& arena, std::size_t size);

  // With `merge_ready`, the block may swallow ready neighbours, which suits an arena that is allocated from.
  void give(Block& block, Arena& arena, std::uint64_t now, bool merge_ready) {
    block.requested = 0;
    block.freed_at = now;
    --block.segment->live;
    if (block.size > kMaxSmall || !merge_ready) return merge(block, arena, merge_ready);
    block.next = std::exchange(arena.recent[class_of(block.size)], &block);
    arena.bytes += block.size;
  }

  // Moves the blocks that were freed no later than `until`. They then count as freed no earlier than `since`.
  void move(Arena& from, Arena& to, std::uint64_t until, std::uint64_t since = 0);

  Segment* segment_of(const void* address) const {
    // Without branches, which would be mispredicted.
    const auto wanted = reinterpret_cast<std::uintptr_t>(address);
    std::size_t at = 0;
    for (std::size_t count = bases_.size(); count > 1; count -= count / 2) {
      at += bases_[at + count / 2] <= wanted ? count / 2 : 0;
    }
    return !bases_.empty() && wanted - bases_[at] < segments_[at]->memory.size() ? segments_[at].get() : nullptr;
  }

  // The live block that holds the address, if any.
  static Block* block_of(Segment& segment, const std::byte* address);

  std::span<const std::unique_ptr<Segment>> segments() const { return segments_; }
  void add_segment(std::span<std::byte> memory, unsigned tier);

  // Only one that is a single ready block.
  bool removable(const Segment& segment) const;
  void remove_segment(Segment& segment);

 private:
  Block* cut(Arena& arena, Block* block, std::size_t size);
  void merge(Block& block, Arena& arena, bool merge_ready);
  void merge_recent(Arena& arena);
  static void enlist(Block& block, Arena& arena);
  static void delist(Block& block);
  void reserve_spare();
  void absorb_right(Block& block);

  std::unique_ptr<Arena> ready_ = std::make_unique<Arena>();
  std::vector<std::uintptr_t> bases_;  // sorted, like segments_
  std::vector<std::unique_ptr<Segment>> segments_;
  std::deque<Block> records_;
  Block* spare_ = nullptr;
};

}  // namespace gpushim
