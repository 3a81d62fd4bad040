#include "core/heap.hpp"

#include <algorithm>

namespace gpushim {

void SizeLists::insert(Block& block) {
  const unsigned index = class_of(block.size);
  block.previous = nullptr;
  block.next = std::exchange(heads_[index], &block);
  if (block.next != nullptr) block.next->previous = &block;
  filled_[index / 64] |= std::uint64_t{1} << index % 64;
  filled_words_ |= std::uint64_t{1} << index / 64;
}

void SizeLists::remove(Block& block) {
  if (block.next != nullptr) block.next->previous = block.previous;
  if (block.previous != nullptr) {
    block.previous->next = block.next;
    return;
  }
  const unsigned index = class_of(block.size);
  heads_[index] = block.next;
  if (block.next != nullptr) return;
  filled_[index / 64] &= ~(std::uint64_t{1} << index % 64);
  if (filled_[index / 64] == 0) filled_words_ &= ~(std::uint64_t{1} << index / 64);
}

Block* SizeLists::find(std::size_t size) const {
  const unsigned own = class_of(size);
  if (heads_[own] != nullptr && heads_[own]->size >= size) return heads_[own];
  std::size_t word = (own + 1) / 64;
  std::uint64_t classes = filled_[word] & ~std::uint64_t{0} << (own + 1) % 64;
  if (classes == 0) {
    const std::uint64_t words = filled_words_ & ~std::uint64_t{1} << word;
    if (words == 0) return nullptr;
    word = static_cast<std::size_t>(std::countr_zero(words));
    classes = filled_[word];
  }
  return heads_[word * 64 + static_cast<std::size_t>(std::countr_zero(classes))];
}

Block* SizeLists::find_thoroughly(std::size_t size) const {
  for (Block* block = heads_[class_of(size)]; block != nullptr; block = block->next) {
    if (block->size >= size) return block;
  }
  return find(size);
}

void SizeLists::for_each(FunctionRef<void(Block&)> visit) {
  for (std::size_t word = 0; filled_words_ >> word != 0; ++word) {
    for (std::uint64_t classes = filled_[word]; classes != 0; classes &= classes - 1) {
      Block* block = heads_[word * 64 + static_cast<std::size_t>(std::countr_zero(classes))];
      while (block != nullptr) visit(*std::exchange(block, block->next));
    }
  }
}

void Heap::enlist(Block& block, Arena& arena) {
  block.arena = &arena;
  arena.bytes += block.size;
  arena.lists[block.segment->tier].insert(block);
}

void Heap::delist(Block& block) {
  block.arena->lists[block.segment->tier].remove(block);
  block.arena->bytes -= block.size;
  block.arena = nullptr;
}

// Called before anything is changed, since it may throw.
void Heap::reserve_spare() {
  if (spare_ == nullptr) spare_ = &records_.emplace_back();
}

Block* Heap::cut(Arena& arena, Block* block, std::size_t size) {
  if (block == nullptr) return nullptr;
  reserve_spare();
  delist(*block);
  if (block->size > size) {
    Block& rest = *std::exchange(spare_, spare_->next);
    rest = *block;
    rest.address += size;
    rest.size -= size;
    rest.left = block;
    if (rest.right != nullptr) rest.right->left = &rest;
    block->right = &rest;
    block->size = size;
    enlist(rest, arena);
  }
  ++block->segment->live;
  block->segment->start_at(block->address) = block;
  return block;
}

void Heap::absorb_right(Block& block) {
  Block& right = *block.right;
  block.size += right.size;
  block.freed_at = std::max(block.freed_at, right.freed_at);
  block.right = right.right;
  if (block.right != nullptr) block.right->left = &block;
  right.next = std::exchange(spare_, &right);
}

void Heap::merge(Block& block, Arena& arena, bool merge_ready) {
  const Arena* const also = merge_ready ? ready_.get() : &arena;
  const auto fits = [&](const Block* other) {
    return other != nullptr && (other->arena == &arena || other->arena == also);
  };
  Block* merged = &block;
  while (fits(merged->right)) {
    delist(*merged->right);
    absorb_right(*merged);
  }
  while (fits(merged->left)) {
    merged = merged->left;
    delist(*merged);
    absorb_right(*merged);
  }
  enlist(*merged, arena);
}

void Heap::merge_recent(Arena& arena) {
  for (Block*& head : arena.recent) {
    while (head != nullptr) {
      Block& block = *std::exchange(head, head->next);
      arena.bytes -= block.size;
      merge(block, arena, true);
    }
  }
}

Block* Heap::take_thoroughly(Arena& arena, std::size_t size) {
  if (arena.bytes == 0) return nullptr;
  if (size <= kMaxSmall) merge_recent(arena);
  return cut(arena, arena.lists[tier_of(size)].find_thoroughly(size), size);
}

void Heap::move(Arena& from, Arena& to, std::uint64_t until, std::uint64_t since) {
  if (from.bytes == 0) return;
  merge_recent(from);
  for (SizeLists& lists : from.lists) {
    lists.for_each([&](Block& block) {
      if (block.freed_at > until) return;
      block.freed_at = std::max(block.freed_at, since);
      delist(block);
      merge(block, to, false);
    });
  }
}

// An entry of `starts` may be out of date, and its record in use for another block by now.
Block* Heap::block_of(Segment& segment, const std::byte* address) {
  for (Block* const* entry = &segment.start_at(address);; --entry) {
    Block* const block = *entry;
    if (block != nullptr && block->requested != 0 && block->segment == &segment && block->address <= address &&
        &segment.start_at(block->address) == entry) {
      return address < block->address + block->size ? block : nullptr;
    }
    if (entry == segment.starts.data()) return nullptr;
  }
}

void Heap::add_segment(std::span<std::byte> memory, unsigned tier) {
  constexpr std::array kStretches = {kGranule, kMaxSmall, kMaxMedium};
  auto segment = std::make_unique<Segment>();
  segment->memory = memory;
  segment->tier = tier;
  segment->stretch_bits = static_cast<unsigned>(std::countr_zero(kStretches.at(tier)));
  segment->starts.resize(divide_up(memory.size(), kStretches.at(tier)));
  reserve_spare();
  bases_.reserve(bases_.size() + 1);
  segments_.reserve(segments_.size() + 1);

  Block& block = *std::exchange(spare_, spare_->next);
  block = {.address = memory.data(), .size = memory.size(), .segment = segment.get()};
  segment->first = &block;
  enlist(block, *ready_);
  const auto base = reinterpret_cast<std::uintptr_t>(memory.data());
  const auto at = std::ranges::upper_bound(bases_, base) - bases_.begin();
  bases_.insert(bases_.begin() + at, base);
  segments_.insert(segments_.begin() + at, std::move(segment));
}

bool Heap::removable(const Segment& segment) const {
  return segment.first->arena == ready_.get() && segment.first->right == nullptr;
}

void Heap::remove_segment(Segment& segment) {
  delist(*segment.first);
  segment.first->next = std::exchange(spare_, segment.first);
  const auto at = std::ranges::find(segments_, &segment, &std::unique_ptr<Segment>::get) - segments_.begin();
  bases_.erase(bases_.begin() + at);
  segments_.erase(segments_.begin() + at);
}

}  // namespace gpushim
