#include "backends/host/grid.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "backends/host/services.hpp"
#include "backends/host/thread_state.hpp"
#include "support/bytes.hpp"
#include "support/cores.hpp"
#include "support/workers.hpp"

namespace gpushim::host {
namespace {

using Clock = std::chrono::steady_clock;

// Calling the workers and waiting for them takes about half of this, so a shorter launch stays on one thread.
constexpr Nanoseconds kWorthSharing{8000};
// Less work than this is not worth handing to one more thread.
constexpr Nanoseconds kGrain{1500};

// What it costs a short launch to time its first blocks apart.
constexpr Nanoseconds kLook{300};

constexpr unsigned kMaxShares = 128;

// How much was done in what time.
struct Sample {
  std::uint64_t blocks = 0;
  Nanoseconds time{};

  Nanoseconds per_block() const { return time / static_cast<double>(blocks); }
};

unsigned threads_for(std::uint64_t blocks, Nanoseconds per_block) {
  const auto count = static_cast<double>(blocks);
  if (count * per_block < kWorthSharing) return 1;
  return static_cast<unsigned>(std::clamp<double>(std::min(count, count * per_block / kGrain), 1, thread_count()));
}

// The blocks that one thread starts on. It has the same ones in each launch, and so finds their data in its cache.
struct alignas(64) Share {
  std::atomic<std::uint64_t> next;
  std::uint64_t end;
};

// A launch, as the thread that called holds it. That thread has all it needs before any block runs.
class Grid {
 public:
  Grid(const gpushim_host_variant& variant, const gpushim_host_launch& launch)
      : variant_(variant),
        launch_(launch),
        scratch_bytes_(variant.scratch_bytes(&launch)),
        scratch_(thread_scratch(scratch_bytes_)) {}

  void run_here(std::uint64_t first, std::uint64_t end) const { variant_.run(&launch_, first, end, scratch_); }

  // Returns the calling thread's part.
  Sample run_shared(std::uint64_t first, std::uint64_t end, unsigned threads, Nanoseconds per_block) const {
    const unsigned count = std::min(threads, kMaxShares);
    const std::uint64_t each = (end - first) / count;
    const std::uint64_t extra = (end - first) % count;
    std::array<Share, kMaxShares> storage;
    const std::span shares(storage.data(), count);
    for (unsigned i = 0; i < count; ++i) {
      shares[i].next.store(first, std::memory_order_relaxed);
      shares[i].end = first += each + (i < extra ? 1 : 0);
    }
    const auto least = static_cast<std::uint64_t>(std::clamp(kGrain / per_block, 1.0, static_cast<double>(each)));

    Sample own;
    run_parallel(threads, [&](unsigned index) {
      if (index == 0) {
        own = work(shares, 0, least, scratch_);
      } else if (void* const scratch = scratch_for_helper()) {
        const GpuArithmetic arithmetic;
        work(shares, index, least, scratch);
      }
    });
    return own;
  }

 private:
  // Null if there is no memory. The others then do this thread's share.
  void* scratch_for_helper() const {
    try {
      return thread_scratch(scratch_bytes_);
    } catch (const std::exception&) {
      return nullptr;
    }
  }

  // Its own share first, then what is left of the others. The caller goes through them in the order of their blocks,
  // so a block that waits for an earlier one, as in a single-pass scan, never waits for ever.
  Sample work(std::span<Share> shares, unsigned index, std::uint64_t least, void* scratch) const {
    Sample done;
    try {
      for (std::size_t step = 0; step < shares.size(); ++step) {
        drain(shares[(index + step) % shares.size()], least, scratch, done);
      }
    } catch (...) {
      for (Share& share : shares) share.next = share.end;
      throw;
    }
    return done;
  }

  // The pieces shrink towards the end, so that all threads finish together. Only the blocks are timed: counting the
  // cost of sharing would make a short launch look worth sharing.
  void drain(Share& share, std::uint64_t least, void* scratch, Sample& done) const {
    for (std::uint64_t first = share.next.load(std::memory_order_relaxed); first < share.end;) {
      const std::uint64_t left = share.end - first;
      const std::uint64_t piece = left < 2 * least ? left : std::max(least, left / 8);
      if (!share.next.compare_exchange_weak(first, first + piece, std::memory_order_relaxed)) continue;
      const auto start = Clock::now();
      variant_.run(&launch_, first, first + piece, scratch);
      done.time += Clock::now() - start;
      done.blocks += piece;
      first += piece;
    }
  }

  const gpushim_host_variant& variant_;
  const gpushim_host_launch& launch_;
  std::size_t scratch_bytes_;
  void* scratch_;
  GpuArithmetic arithmetic_;
};

// A digest of the arguments that may be counts, and so decide how long a block takes.
std::uint64_t digest_counts(std::span<const Parameter> parameters, const backend::Launch& launch) {
  std::uint64_t digest = 0;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if ((parameters[i].kinds & (kInteger | kStruct)) == 0) continue;
    for (std::size_t at = 0; at < parameters[i].size; at += sizeof digest) {
      std::uint64_t word = 0;
      std::memcpy(&word, static_cast<const std::byte*>(launch.values[i]) + at, sizeof word);
      digest = digest * 0x9E3779B97F4A7C15 + word;
    }
  }
  return digest;
}

Sample run_blocks(const Grid& grid, std::uint64_t blocks, Nanoseconds per_block, bool as_before) {
  unsigned threads = threads_for(blocks, per_block);
  if (threads > 1 && (as_before || threads == std::min<std::uint64_t>(blocks, thread_count()))) {
    return grid.run_shared(0, blocks, threads, per_block);
  }

  // Other counts may make this launch far longer than the last, so then look at the clock after a small part.
  const auto start = Clock::now();
  const std::uint64_t part =
      as_before || thread_count() == 1 ? blocks : divide_up(blocks, std::size_t{4} * thread_count());
  grid.run_here(0, part);
  const Sample first{part, Clock::now() - start};
  if (part == blocks) return first;
  if (first.time > kWorthSharing / 2) per_block = first.per_block();
  threads = threads_for(blocks - part, per_block);
  if (threads > 1) return grid.run_shared(part, blocks, threads, per_block);
  grid.run_here(part, blocks);
  return {blocks, Clock::now() - start};
}

}  // namespace

Nanoseconds GridRunner::run(const gpushim_host_variant& variant, const backend::Launch& launch,
                            const std::byte* parameters) {
  const Services services(launch, parameters);
  const std::uint64_t blocks = std::uint64_t{launch.grid.x} * launch.grid.y * launch.grid.z;
  const double block_threads = launch.block.x * launch.block.y * launch.block.z;
  Nanoseconds per_block = pace_.load(std::memory_order_relaxed) * block_threads;
  const std::uint64_t counts = digest_counts(parameters_, launch) + blocks;
  const bool same_counts = counts == last_counts_.load(std::memory_order_relaxed);
  const double doubted = doubted_.load(std::memory_order_relaxed);
  const bool as_before = same_counts && doubted < 1;
  const Sample sample = run_blocks(Grid(variant, services.launch()), blocks, per_block, as_before);
  if (sample.blocks != 0) {
    per_block = sample.per_block();
    // A change of threads moves the data between caches and slows one launch. Acting on that would change them back.
    const Nanoseconds pace = per_block / block_threads;
    const Nanoseconds kept = std::min(pace, last_pace_.load(std::memory_order_relaxed));
    pace_.store(kept, std::memory_order_relaxed);
    last_pace_.store(pace, std::memory_order_relaxed);
    last_counts_.store(counts, std::memory_order_relaxed);
    // After a launch that was far slower than the kept pace says, the next is not taken on trust. If the counts do not
    // explain it, the data may do the same again, and it is worth spending as long on looking.
    const Nanoseconds excess = (pace - kept) * block_threads * static_cast<double>(blocks);
    const double looks = excess <= kWorthSharing ? 0 : same_counts ? excess / kLook : 1;
    doubted_.store(std::max(doubted - 1, looks), std::memory_order_relaxed);
  }
  return per_block * static_cast<double>(blocks);
}

}  // namespace gpushim::host
