#include "core/staging.hpp"

#include <algorithm>

#include "core/context.hpp"
#include "core/engine_rows.hpp"
#include "support/cores.hpp"
#include "support/log.hpp"
#include "support/workers.hpp"

namespace gpushim {
namespace {

constexpr std::size_t kLeastStaged = 1 * kMiB;
constexpr std::size_t kMostThreads = 12;

// On the CPU, counted in bytes of a plain copy.
constexpr std::size_t kCostPerThread = 256 * kKiB;
constexpr std::size_t kCostPerPart = 128 * kKiB;

constexpr std::size_t kLeastPartBytes = 16 * kKiB;

// Each transfer on the bus costs some microseconds, so parts that are ready go together, up to this much.
constexpr std::size_t kMostBusBytes = 2 * kMiB;

// Stores that pass the caches always speed an upload. They speed a download only while few threads make them.
constexpr std::size_t kMostStreamingThreads = 7;

}  // namespace

// The section's bytes are cut into parts, which go round the ring in order. Each thread claims the next part and copies
// it as soon as its place is ready. Only one at a time talks to the driver, whose locks are dear when threads meet.
class Staging::Transfer {
 public:
  Transfer(Staging& staging, const Section& section, Direction direction)
      : staging_(staging),
        device_(staging.context_.device()),
        section_(section),
        up_(direction == Direction::up),
        bytes_(total_bytes(section)),
        part_bytes_(std::max(kCostPerPart / std::bit_floor(cpu_cost(section) / bytes_), kLeastPartBytes)),
        parts_(divide_up(bytes_, part_bytes_)),
        places_(kRingBytes / part_bytes_),
        threads_(std::min<std::size_t>({divide_up(cpu_cost(section), kCostPerThread), thread_count(), kMostThreads})),
        copied_(std::min(parts_, places_)) {}

  unsigned threads() const { return static_cast<unsigned>(threads_); }

  void work() {
    try {
      for (std::size_t part = 0; (part = next_++) < parts_;) {
        for (Backoff backoff; part >= arrived_ + (up_ ? places_ : 0); backoff.wait()) {
          if (failed_) return;
          drive();
        }
        copy_part(part);
        copied_[part % places_] = part + 1;
        if (up_ || parts_ > places_) drive();
      }
    } catch (...) {
      failed_ = true;
      throw;
    }
  }

  // After all threads have returned from work.
  void finish() {
    while (sent_ < parts_) drive();
    if (arrived_ < parts_) device_.sync_stream(staging_.stream_);
  }

 private:
  std::size_t offset(std::size_t part) const { return std::min(part * part_bytes_, bytes_); }

  // The section with the ring in place of one side, right from this part to the ring's end.
  Section through_ring(std::size_t part, Section::Side Section::* side) const {
    Section half = section_;
    half.*side = packed_side(section_, staging_.ring_ + part % places_ * part_bytes_, offset(part));
    return half;
  }

  void copy_part(std::size_t part) const {
    const Section half = through_ring(part, up_ ? &Section::to : &Section::from);
    const std::size_t begin = offset(part);
    if (half.rank > 0 || (!up_ && threads_ > kMostStreamingThreads)) return copy_on_cpu(half, begin, offset(part + 1));
    copy_past_caches(reinterpret_cast<std::byte*>(half.to.address + begin),
                     reinterpret_cast<const std::byte*>(half.from.address + begin), offset(part + 1) - begin);
  }

  // Notes what has arrived, and puts on the bus what can go.
  void drive() {
    const std::unique_lock lock(driving_, std::try_to_lock);
    if (!lock) return;
    while (finished_ < started_ && device_.event_done(staging_.events_[finished_ % kMostInFlight])) {
      arrived_ = ends_[finished_++ % kMostInFlight];
    }
    while (copied_in_order_ < parts_ && copied_[copied_in_order_ % places_] > copied_in_order_) ++copied_in_order_;
    const std::size_t ready = std::min(copied_in_order_ + (up_ ? 0 : places_), parts_);
    while (sent_ < ready && started_ - finished_ < kMostInFlight) {
      // A download starts small, so that the threads soon have something to do.
      const std::size_t most =
          std::min(kMostBusBytes / part_bytes_, up_ ? parts_ : std::max(sent_, 2 * kCostPerPart / part_bytes_));
      const std::size_t end = std::min({ready, sent_ + most, (sent_ / places_ + 1) * places_});
      send(sent_, end);
      device_.record(staging_.events_[started_ % kMostInFlight], staging_.stream_);
      sent_ = ends_[started_++ % kMostInFlight] = end;
    }
  }

  void send(std::size_t first, std::size_t end) {
    Context& context = staging_.context_;
    const Section half = through_ring(first, up_ ? &Section::from : &Section::to);
    if (!is_packed(half, up_ ? half.to : half.from)) {
      const bool few_rows = first == 0 && end == parts_ && half.extents[0] <= kMostPackedEngineRows;
      if (few_rows && copy_rows_on_engine(*context.engine, half, up_, staging_.stream_)) return;
      return context.copy_kernels.copy(half, offset(first), offset(end), staging_.stream_);
    }
    context.engine->copy(reinterpret_cast<void*>(half.to.address + offset(first)),
                         reinterpret_cast<const void*>(half.from.address + offset(first)), offset(end) - offset(first),
                         staging_.stream_);
  }

  Staging& staging_;
  backend::Device& device_;
  const Section& section_;
  const bool up_;
  const std::size_t bytes_;
  const std::size_t part_bytes_;
  const std::size_t parts_;
  const std::size_t places_;
  const std::size_t threads_;

  std::vector<std::atomic<std::size_t>> copied_;  // for each place, one more than the last part that the CPU did there
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> arrived_ = 0;  // the parts before this have crossed the bus
  std::atomic<bool> failed_ = false;

  std::mutex driving_;  // guards the rest
  std::size_t copied_in_order_ = 0;
  std::size_t sent_ = 0;
  std::size_t started_ = 0;  // these two count transfers on the bus
  std::size_t finished_ = 0;
  std::array<std::size_t, kMostInFlight> ends_{};
};

bool Staging::pays(std::size_t bytes) { return bytes >= kLeastStaged && thread_count() > 1; }

void Staging::copy(const Section& section, Direction direction) {
  backend::Device& device = context_.device();
  const std::scoped_lock lock(mutex_);
  if (ring_ == nullptr) ring_ = static_cast<std::byte*>(device.allocate(GPUSHIM_MEMORY_PINNED, kRingBytes, 0));
  if (stream_ == nullptr) stream_ = device.create_stream(false, 0);
  for (backend::NativeEvent& event : events_) {
    if (event == nullptr) event = device.create_event(false);
  }
  Transfer transfer(*this, section, direction);
  try {
    run_parallel(transfer.threads(), [&](unsigned /*index*/) { transfer.work(); });
    transfer.finish();
  } catch (...) {
    quietly([&] { device.sync_stream(stream_); });
    throw;
  }
}

}  // namespace gpushim
