#include "core/pool.hpp"

#include <algorithm>

#include "core/context.hpp"
#include "support/log.hpp"

namespace gpushim {
namespace {

// What the drivers round an allocation up to.
constexpr std::size_t kSegmentGranule = 2 * kMiB;

// The most that a segment is made larger than the request, by tier.
constexpr std::array<std::size_t, kTiers> kRoomySegment = {16 * kMiB, 512 * kMiB, 0};

// Against the peak in use: the pool makes segments roomy only within the first bound, and trades empty ones before it
// passes the second.
std::size_t comfortable(std::size_t peak) { return peak + peak / 10; }
std::size_t tolerable(std::size_t peak) { return peak + std::max(peak / 5, kTiers * kSegmentGranule); }

}  // namespace

void* Pool::allocate(std::size_t bytes, Stream* stream) {
  Lock lock(mutex_);
  if (bytes > kMaxBlock) [[unlikely]]
    out_of_memory(bytes);
  const std::size_t size = block_size(bytes);
  Block* block = stream != nullptr && stream->arena != nullptr ? heap_.take(*stream->arena, size) : nullptr;
  if (block == nullptr) block = heap_.take(heap_.ready(), size);
  if (block == nullptr) [[unlikely]]
    block = take_slowly(size, stream, lock);
  if (block == nullptr) [[unlikely]]
    out_of_memory(bytes);
  block->requested = bytes;
  in_use_ += size;
  peak_ = std::max(peak_, in_use_);
  return block->address;
}

bool Pool::free(void* address, Stream* stream) {
  Lock lock(mutex_);
  Segment* const segment = heap_.segment_of(address);
  if (segment == nullptr) return false;
  Block* const block = segment->start_at(static_cast<std::byte*>(address));
  if (block == nullptr || block->address != address || block->requested == 0) [[unlikely]] {
    refuse_free(*segment, static_cast<std::byte*>(address));
  }
  const bool ordered =
      stream != nullptr && !stream->is_per_thread() && (stream->arena != nullptr || start_arena(*stream));
  frees_.store(frees_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  in_use_ -= block->size;
  heap_.give(*block, ordered ? *stream->arena : unordered_arena(), now_, ordered);
  if (segment->live == 0 && held_ - in_use_ > idle_limit_) [[unlikely]] {
    // The block is free whatever comes of this, and a kernel's fault will be reported again by the next wait.
    quietly([&] {
      drain(lock);
      release_down_to(in_use_ + idle_limit_, lock);
    });
  }
  return true;
}

Arena& Pool::unordered_arena() {
  if (!context_.batches.any_open()) return *quarantine_;
  deferring_.store(true, std::memory_order_relaxed);
  return *deferred_;
}

// A free must not fail for want of memory. Without an arena, the stream's blocks are freed as if with no stream.
[[gnu::noinline]] bool Pool::start_arena(Stream& stream) {
  quietly([&] {
    stream.arena = &stream_arenas_.emplace_back();
    stream_arenas_.back().stream = &stream;
  });
  return stream.arena != nullptr;
}

Block* Pool::take_idle(std::size_t size, Stream* stream) {
  Block* block = stream != nullptr && stream->arena != nullptr ? heap_.take_thoroughly(*stream->arena, size) : nullptr;
  return block != nullptr ? block : heap_.take_thoroughly(heap_.ready(), size);
}

// From the cheapest way to the dearest. A request on a stream waits for the whole device only when the pool is over its
// budget and has blocks or segments to gain by that, or when memory runs out.
Block* Pool::take_slowly(std::size_t size, Stream* stream, Lock& lock) {
  if (Block* block = take_idle(size, stream)) return block;
  for (StreamArena& arena : stream_arenas_) collect(arena);
  if (Block* block = take_idle(size, stream)) return block;

  const unsigned tier = tier_of(size);
  const std::size_t least = align_up(size, kSegmentGranule);
  const std::size_t peak = std::max(peak_, in_use_ + size);
  const bool over_budget = held_ + least > tolerable(peak);
  const bool batching = context_.batches.any_open();
  const bool use_quarantine = quarantine_->bytes >= size && (over_budget || stream == nullptr);
  if (batching ? deferred_->bytes > idle_limit_ : over_budget && has_segment_to_spare(stream)) {
    drain(lock);
    if (Block* block = take_idle(size, stream)) return block;
  } else if (use_quarantine) {
    drain_quarantine(lock);
    if (Block* block = take_idle(size, stream)) return block;
  }
  // Empty segments that were too small are traded for one larger one, so a varied load settles on a few that fit it.
  const std::size_t before = held_in(tier);
  if (over_budget) release_down_to(0, lock);
  const std::size_t traded = before - std::min(before, held_in(tier));
  const std::size_t room = comfortable(peak) - std::min(comfortable(peak), held_);
  // A segment for only a block or two wastes its end.
  const std::size_t step = std::min(peak / 32, std::max(held_in(tier) / 8, 4 * size));
  const std::size_t roomy = std::min(std::max(std::min(least + traded, room), step), kRoomySegment.at(tier));
  if (!grow(std::max(least, roomy & ~(kSegmentGranule - 1)), tier)) {
    drain(lock);
    if (Block* block = take_idle(size, stream)) return block;
    release_down_to(0, lock);
    if (!grow(least, tier)) return nullptr;
  }
  return take_idle(size, stream);
}

// Makes ready what the stream has finished with, without waiting.
void Pool::collect(StreamArena& arena) {
  if (arena.bytes == 0 || arena.stream->recording()) return;
  backend::Device& device = context_.device();
  if (arena.stream->is_clear()) return heap_.move(arena, heap_.ready(), now_);
  // A stream that is never idle is followed with an event.
  if (arena.event_covers) {
    if (!device.event_done(arena.event)) return;
    heap_.move(arena, heap_.ready(), *arena.event_covers);
  }
  if (arena.event == nullptr) arena.event = device.create_event(false);
  device.record(arena.event, arena.stream->native());
  arena.event_covers = now_++;
}

// Waits for the device, which makes ready all that was freed before.
void Pool::drain(Lock& lock) {
  const std::uint64_t until = now_++;
  lock.unlock();
  context_.sync();
  lock.lock();
  heap_.move(*quarantine_, heap_.ready(), until);
  heap_.move(*deferred_, heap_.ready(), until);
  for (StreamArena& arena : stream_arenas_) heap_.move(arena, heap_.ready(), until);
}

// The same without cutting batches short, so only for blocks whose work the device has been given.
void Pool::drain_quarantine(Lock& lock) {
  const std::uint64_t until = now_++;
  lock.unlock();
  context_.device().sync();
  lock.lock();
  heap_.move(*quarantine_, heap_.ready(), until);
}

void Pool::end_deferral() {
  if (!deferring_.load(std::memory_order_relaxed)) return;
  const Lock lock(mutex_);
  if (context_.batches.any_open()) return;
  heap_.move(*deferred_, *quarantine_, now_, now_);
  deferring_.store(false, std::memory_order_relaxed);
}

std::size_t Pool::held_in(unsigned tier) const {
  std::size_t bytes = 0;
  for (const auto& segment : heap_.segments()) bytes += segment->tier == tier ? segment->memory.size() : 0;
  return bytes;
}

bool Pool::has_segment_to_spare(const Stream* stream) const {
  return std::ranges::any_of(heap_.segments(), [&](const auto& segment) {
    if (segment->live != 0) return false;
    const Arena* arena = segment->first->arena;
    const auto is_it = [&](const StreamArena& other) { return &other == arena && other.stream != stream; };
    return stream == nullptr || std::ranges::none_of(stream_arenas_, is_it);
  });
}

// Gives back ready segments.
void Pool::release_down_to(std::size_t held, Lock& lock) {
  std::vector<std::span<std::byte>> spare;
  spare.reserve(heap_.segments().size());
  for (std::size_t i = heap_.segments().size(); i-- > 0 && held_ > held;) {
    Segment& segment = *heap_.segments()[i];
    if (!heap_.removable(segment)) continue;
    spare.push_back(segment.memory);
    held_ -= segment.memory.size();
    heap_.remove_segment(segment);
  }
  lock.unlock();  // the driver may wait for the device
  for (const auto memory : spare) context_.device().release(GPUSHIM_MEMORY_DEVICE, memory);
  lock.lock();
}

bool Pool::grow(std::size_t bytes, unsigned tier) {
  backend::Device& device = context_.device();
  std::span<std::byte> memory;
  try {
    memory = {static_cast<std::byte*>(device.allocate(GPUSHIM_MEMORY_DEVICE, bytes, 0)), bytes};
    heap_.add_segment(memory, tier);
  } catch (const Error& error) {
    if (error.status() == GPUSHIM_ERROR_OUT_OF_MEMORY) return false;
    throw;
  } catch (const std::bad_alloc&) {
    if (!memory.empty()) device.release(GPUSHIM_MEMORY_DEVICE, memory);
    throw;
  }
  held_ += bytes;
  return true;
}

void Pool::out_of_memory(std::size_t bytes) {
  fail(GPUSHIM_ERROR_OUT_OF_MEMORY, "out of memory: ", bytes, " bytes (", readable_bytes(bytes), ") were asked of ",
       context_.label(), ", which has ", readable_bytes(context_.device().free_memory()), " free; the pool has ",
       readable_bytes(in_use_), " in use and ", readable_bytes(held_ - in_use_), " idle");
}

void Pool::refuse_free(Segment& segment, const std::byte* address) {
  if (const Block* block = Heap::block_of(segment, address)) {
    fail(GPUSHIM_ERROR_INVALID_POINTER, address, " lies ", address - block->address, " bytes into a block of ",
         block->requested, " bytes at ", block->address, "; only a block's start can be freed");
  }
  fail(GPUSHIM_ERROR_INVALID_POINTER, address, " was freed already");
}

std::optional<std::span<std::byte>> Pool::find(const void* address) {
  const Lock lock(mutex_);
  Segment* const segment = heap_.segment_of(address);
  if (segment == nullptr) return std::nullopt;
  const Block* const block = Heap::block_of(*segment, static_cast<const std::byte*>(address));
  if (block == nullptr) {
    fail(GPUSHIM_ERROR_INVALID_POINTER, address, " is in no live block of ", context_.label(),
         ": it was freed, or lies past the end of one");
  }
  return std::span(block->address, block->requested);
}

std::vector<std::span<std::byte>> Pool::live_blocks() {
  const Lock lock(mutex_);
  std::vector<std::span<std::byte>> blocks;
  for (const auto& segment : heap_.segments()) {
    for (const Block* block = segment->first; block != nullptr; block = block->right) {
      if (block->requested != 0) blocks.emplace_back(block->address, block->requested);
    }
  }
  return blocks;
}

void Pool::forget(Stream& stream) noexcept {
  Lock lock(mutex_);
  auto* const arena = static_cast<StreamArena*>(std::exchange(stream.arena, nullptr));
  if (arena == nullptr) return;
  heap_.move(*arena, unordered_arena(), now_, now_);
  const backend::NativeEvent event = arena->event;
  stream_arenas_.remove_if([&](const StreamArena& other) { return &other == arena; });
  lock.unlock();  // a release may wait for the device
  if (event != nullptr) context_.device().destroy_event(event);
}

void Pool::trim(std::size_t keep_bytes) {
  Lock lock(mutex_);
  if (held_ - in_use_ <= keep_bytes) return;
  drain(lock);
  release_down_to(in_use_ + keep_bytes, lock);
}

void Pool::set_limit(std::size_t idle_bytes) {
  {
    const Lock lock(mutex_);
    idle_limit_ = idle_bytes;
  }
  trim(idle_bytes);
}

gpushim_pool_info Pool::info() {
  const Lock lock(mutex_);
  return {sizeof(gpushim_pool_info), in_use_, held_ - in_use_, peak_, idle_limit_};
}

}  // namespace gpushim
