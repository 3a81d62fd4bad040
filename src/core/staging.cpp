#include "core/staging.hpp"

#include <algorithm>

#include "core/context.hpp"
#include "core/section.hpp"
#include "support/cores.hpp"
#include "support/log.hpp"
#include "support/workers.hpp"

namespace gpushim {
namespace {

constexpr std::size_t kLeastStaged = 2 * kMiB;

// A part of a transfer must cost about this much on the CPU to outweigh the driver calls for it.
constexpr std::size_t kLeastPartCost = 256 * kKiB;

// With fewer parts to a thread, copying and transferring hardly overlap.
constexpr std::size_t kPartsPerThread = 4;

}  // namespace

class Staging::Transfer {
 public:
  Transfer(Context& context, const Section& section, Direction direction)
      : context_(context), section_(section), up_(direction == Direction::up), bytes_(total_bytes(section)) {
    const std::size_t most_parts = divide_up(cpu_cost(section), kLeastPartCost);
    threads_ = static_cast<unsigned>(std::min<std::size_t>({divide_up(most_parts, 2), thread_count(), kMaxThreads}));
    part_bytes_ =
        std::min(align_up(divide_up(bytes_, std::min(most_parts, threads_ * kPartsPerThread)), 4096), kChunkBytes);
  }

  unsigned threads() const { return threads_; }

  void work(Lane& lane) {
    backend::Device& device = context_.device();
    for (Chunk& chunk : lane) {
      if (chunk.stream == nullptr) chunk.stream = device.create_stream(false, 0);
      if (chunk.memory == nullptr)
        chunk.memory = static_cast<std::byte*>(device.allocate(GPUSHIM_MEMORY_PINNED, kChunkBytes, 0));
    }
    try {
      pump(lane);
    } catch (...) {
      next_ = bytes_;
      for (const Chunk& chunk : lane) release_quietly([&] { device.sync_stream(chunk.stream); });
      throw;
    }
  }

 private:
  struct Part {
    std::size_t begin = 0;
    std::size_t end = 0;

    bool empty() const { return begin >= end; }
  };

  // Turn by turn, finishes the part in one chunk and starts the next in it.
  void pump(const Lane& lane) {
    std::array<Part, 2> in_flight;
    std::size_t turn = 0;
    do {
      const Chunk& chunk = lane[turn];
      Part& part = in_flight[turn];
      if (!part.empty()) {
        context_.device().sync_stream(chunk.stream);
        if (!up_) copy_on_cpu(through(chunk, part, &Section::from), part.begin, part.end);
      }
      part.begin = next_.fetch_add(part_bytes_);
      part.end = std::min(part.begin + part_bytes_, bytes_);
      if (!part.empty()) {
        if (up_) copy_on_cpu(through(chunk, part, &Section::to), part.begin, part.end);
        copy_on_gpu(through(chunk, part, up_ ? &Section::from : &Section::to), part, chunk.stream);
      }
      turn ^= 1U;
    } while (!in_flight[0].empty() || !in_flight[1].empty());
  }

  // The section with the chunk in place of one side.
  Section through(const Chunk& chunk, Part part, Section::Side Section::* side) const {
    Section half = section_;
    half.*side = packed_side(section_, chunk.memory, part.begin);
    return half;
  }

  void copy_on_gpu(const Section& half, Part part, backend::NativeStream stream) {
    if (!is_packed(half, up_ ? half.to : half.from))
      return context_.copy_kernels.copy(half, part.begin, part.end, stream);
    context_.engine->copy(reinterpret_cast<void*>(half.to.address + part.begin),
                          reinterpret_cast<const void*>(half.from.address + part.begin), part.end - part.begin, stream);
  }

  Context& context_;
  const Section& section_;
  bool up_;
  std::size_t bytes_;
  std::size_t part_bytes_;
  unsigned threads_;
  std::atomic<std::size_t> next_ = 0;
};

bool Staging::pays(std::size_t bytes) { return bytes >= kLeastStaged && thread_count() > 1; }

void Staging::copy(const Section& section, Direction direction) {
  Transfer transfer(context_, section, direction);
  const std::scoped_lock lock(mutex_);
  run_parallel(transfer.threads(), [&](unsigned index) { transfer.work(lanes_.at(index)); });
}

}  // namespace gpushim
