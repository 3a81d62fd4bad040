#include "core/tune.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "core/buffer.hpp"
#include "core/memory.hpp"
#include "core/runtime.hpp"
#include "core/transfer.hpp"
#include "support/log.hpp"

namespace gpushim {
namespace {

constexpr int kRuns = 5;

using Bytes = std::span<std::byte>;

// Copies of all the memory that a launch can be seen to reach.
class Snapshot {
 public:
  Snapshot(Kernel& kernel, const Pack* pack, Stream& stream) : stream_(stream) {
    Kernel::Arguments arguments;
    kernel.read_arguments(pack, arguments);
    // With checks, the pool's blocks are listed in the registry, without their guard zones.
    if (!kernel.context.checking) known_ = kernel.context.pool.live_blocks();
    for (const auto& entry : registry().entries()) known_.push_back(entry.place.block);
    std::ranges::sort(known_, {}, &Bytes::data);

    for (const std::string& symbol : kernel.module.program().globals) {
      if (const auto variable = kernel.module.global(symbol)) save(*variable);
    }
    variables_ = saved_.size();
    for (std::size_t i = 0, word = 0; i < kernel.parameters.size(); word += divide_up(kernel.parameters[i++].size, 8)) {
      const std::span words(&pack->words[word], divide_up(kernel.parameters[i].size, 8));
      save_argument(i, pack->tags[i].type(), words);
    }
    for (std::size_t done = 0; done < saved_.size();) save_known_targets(saved_[done++].words);
  }

  // The program's data is at stake, so a failure gets a second try.
  void restore() {
    try {
      put_back();
    } catch (const std::exception&) {
      try {
        put_back();
      } catch (const Error& error) {
        fail(error.status(), "the data that the kernel changed could not be put back: ", error.what());
      }
    }
  }

 private:
  void put_back() {
    for (std::size_t i = 0; i < saved_.size(); ++i) {
      // A constant variable may be read-only.
      if (i < variables_ && read(saved_[i].block) == saved_[i].words) continue;
      copy(saved_[i].block.data(), saved_[i].words.data(), saved_[i].block.size(), stream_for(saved_[i].block),
           Completion::on_return);
    }
    stream_.sync();
  }

  struct Saved {
    Bytes block;
    std::vector<std::uint64_t> words;
  };

  // A block of another device is copied on that one's default stream.
  Stream* stream_for(Bytes block) {
    const Place place = locate(block.data());
    return place.kind == GPUSHIM_MEMORY_DEVICE && place.context != &stream_.context ? nullptr : &stream_;
  }

  std::vector<std::uint64_t> read(Bytes block) {
    std::vector<std::uint64_t> words(divide_up(block.size(), 8));
    copy(words.data(), block.data(), block.size(), stream_for(block), Completion::on_return);
    return words;
  }

  void save(Bytes block) {
    if (!block.empty() && seen_.emplace(block.data(), block.size()).second) saved_.push_back({block, read(block)});
  }

  void save_argument(std::size_t index, ArgType type, std::span<const std::uint64_t> words) {
    if (type == ArgType::buffer) return save(Pin<Buffer>(reinterpret_cast<gpushim_buffer>(words[0]))->memory().bytes);
    if (type == ArgType::pointer && words[0] != 0) {
      const auto* const pointer = reinterpret_cast<const void*>(words[0]);
      const Bytes block = locate(pointer).block;
      if (block.empty()) {
        fail(GPUSHIM_ERROR_INVALID_POINTER, "argument ", index + 1, ", ", pointer,
             ", points to memory of unknown size, which could not be put back");
      }
      return save(block);
    }
    // Any word of a struct may be a pointer, and one that is not may look like a freed one.
    for (const std::uint64_t word : words) {
      Bytes block;
      try {
        block = locate(reinterpret_cast<const void*>(word)).block;
      } catch (const Error& error) {
        if (error.status() != GPUSHIM_ERROR_INVALID_POINTER) throw;
      }
      save(block);
    }
  }

  void save_known_targets(const std::vector<std::uint64_t>& words) {
    if (known_.empty()) return;
    const auto address = [](Bytes block) { return reinterpret_cast<std::uintptr_t>(block.data()); };
    const std::uintptr_t low = address(known_.front());
    const std::uintptr_t reach = address(known_.back()) + known_.back().size() - low;
    for (const std::uint64_t word : words) {
      if (word - low >= reach) continue;
      const Bytes block = *(std::ranges::upper_bound(known_, word, {}, address) - 1);
      if (word - address(block) < block.size()) save(block);
    }
  }

  Stream& stream_;
  std::vector<Bytes> known_;
  std::set<std::pair<std::byte*, std::size_t>> seen_;
  std::deque<Saved> saved_;
  std::size_t variables_ = 0;  // the first of saved_
};

double time_shape(Kernel& kernel, const gpushim_shape& shape, Stream& stream, const Pack* pack, Snapshot& snapshot) {
  Event start(kernel.context, true);
  Event end(kernel.context, true);
  double least = 0;
  for (int run = 0; run < kRuns; ++run) {
    start.record(&stream);
    try {
      kernel.launch(shape, &stream, pack);
      end.record(&stream);
      const double milliseconds = end.milliseconds_since(start);
      least = run == 0 ? milliseconds : std::min(least, milliseconds);
    } catch (...) {
      quietly([&] { snapshot.restore(); });
      throw;
    }
    snapshot.restore();
  }
  return least;
}

}  // namespace

Timings tune(Kernel& kernel, std::span<const gpushim_shape> shapes, Stream* stream, const Pack* pack) {
  Stream& on = stream_on(kernel.context, stream, "the kernel");
  on.wait_until_clear();
  Snapshot snapshot(kernel, pack, on);
  Timings timings{std::vector<double>(shapes.size(), -1), shapes.size()};
  std::string refusal = "there are none";
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    try {
      timings.milliseconds[i] = time_shape(kernel, shapes[i], on, pack, snapshot);
    } catch (const Error& error) {
      if (error.status() != GPUSHIM_ERROR_INVALID_LAUNCH) throw;
      refusal = error.what();
      continue;
    }
    if (timings.fastest == shapes.size() || timings.milliseconds[i] < timings.milliseconds[timings.fastest])
      timings.fastest = i;
  }
  if (timings.fastest == shapes.size())
    fail(GPUSHIM_ERROR_INVALID_LAUNCH, "none of the shapes can be launched: ", refusal);
  return timings;
}

}  // namespace gpushim
