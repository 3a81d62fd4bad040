// A device's stream-ordered memory pool: when a freed block may be used again, and when to go to the driver.
//
// A block freed on a stream is that stream's to reuse at once. It becomes ready for others when the stream is seen to
// have passed that point. A block freed with no stream waits in quarantine until the whole device has been waited for;
// while a batch is open it is deferred first, since the device may not have been given its work yet.
#pragma once

#include <list>
#include <optional>

#include "backends/backend.hpp"
#include "core/heap.hpp"
#include "support/mutex.hpp"

namespace gpushim {

class Context;
class Stream;

class Pool {
 public:
  Pool(Context& context, std::size_t idle_limit) : context_(context), idle_limit_(idle_limit) {}

  // `bytes` is above 0, and the stream is null or this device's.
  void* allocate(std::size_t bytes, Stream* stream);

  // False if the address is not in this pool. Throws if it is, and is not the start of a live block.
  bool free(void* address, Stream* stream);

  // The live block that holds the address, with the size that was asked for. Throws if the address lies idle here.
  std::optional<std::span<std::byte>> find(const void* address);

  // What find gave holds for as long as this stays the same.
  const std::atomic<std::uint64_t>& frees() const { return frees_; }

  // For a stream that is being destroyed.
  void forget(Stream& stream) noexcept;

  // For when the last open batch has ended.
  void end_deferral();

  // The live blocks, with the sizes that were asked for.
  std::vector<std::span<std::byte>> live_blocks();

  void trim(std::size_t keep_bytes);
  void set_limit(std::size_t idle_bytes);
  gpushim_pool_info info();

 private:
  struct StreamArena : Arena {
    Stream* stream = nullptr;
    backend::NativeEvent event = nullptr;
    std::optional<std::uint64_t> event_covers;  // while the event is pending: the time of the last free before it
  };

  Block* take_slowly(std::size_t size, Stream* stream, Lock& lock);
  Block* take_idle(std::size_t size, Stream* stream);
  Arena& unordered_arena();
  bool start_arena(Stream& stream);
  void collect(StreamArena& arena);
  void drain(Lock& lock);
  void drain_quarantine(Lock& lock);
  std::size_t held_in(unsigned tier) const;
  bool has_segment_to_spare(const Stream* stream) const;
  void release_down_to(std::size_t held, Lock& lock);
  bool grow(std::size_t bytes, unsigned tier);
  [[noreturn]] void refuse_free(Segment& segment, const std::byte* address);
  [[noreturn]] void out_of_memory(std::size_t bytes);

  Mutex mutex_;
  Context& context_;
  std::size_t idle_limit_;
  std::size_t in_use_ = 0;
  std::size_t peak_ = 0;
  std::size_t held_ = 0;
  std::uint64_t now_ = 1;  // steps whenever the pool starts to wait for something
  std::atomic<std::uint64_t> frees_ = 0;
  Heap heap_;
  std::unique_ptr<Arena> quarantine_ = std::make_unique<Arena>();
  std::unique_ptr<Arena> deferred_ = std::make_unique<Arena>();
  std::atomic<bool> deferring_ = false;  // spares the end of a batch the lock
  std::list<StreamArena> stream_arenas_;
};

}  // namespace gpushim
