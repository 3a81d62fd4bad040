#include "backends/host/variants.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/workers.hpp"

namespace gpushim::host {
namespace {

// The work, summed over threads, that earns a kernel its first variant. The nth needs n times as much.
constexpr Nanoseconds kWorthCompiling = std::chrono::milliseconds(20);

bool runs(const gpushim_host_variant& variant, gpushim_dim3 block) {
  return variant.block[0] == block.x && variant.block[1] == block.y && variant.block[2] == block.z;
}

// The right to compile in the background, which one order has at a time so that kernels keep their cores.
class Turn {
 public:
  static bool taken() { return holder_.load(std::memory_order_relaxed) == this_process(); }
  Turn() : held_(holder_.exchange(this_process()) != this_process()) {}
  ~Turn() { end(); }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  bool held() const { return held_; }
  void end() {
    if (std::exchange(held_, false) && !inherited()) holder_ = 0;
  }

  // From before a fork, whose child has no thread to finish the order.
  bool inherited() const { return process_ != this_process(); }

 private:
  static unsigned this_process() { return fork_count.load(std::memory_order_relaxed) + 1; }

  static constinit inline std::atomic<unsigned> holder_ = 0;
  unsigned process_ = this_process();
  bool held_;
};

}  // namespace

// Owns all that its thread reads, since the module may be unloaded meanwhile.
struct Variants::Order {
  Turn turn;
  gpushim_dim3 block{};
  Program result;
  std::exception_ptr failure;
  std::atomic<bool> done = false;
};

Variants::Variants(const Origin& origin, const gpushim_host_kernel& kernel)
    : origin_(origin),
      kernel_(kernel),
      wants_more_(origin.specializer != nullptr && origin.image.table().recipe != nullptr) {}

const gpushim_host_variant* Variants::find(gpushim_dim3 block) const {
  for (const gpushim_host_variant& variant : std::span(kernel_.variants, kernel_.variant_count)) {
    if (runs(variant, block)) return &variant;
  }
  for (const auto& place : added_) {
    const gpushim_host_variant* variant = place.load(std::memory_order_acquire);
    if (variant == nullptr || runs(*variant, block)) return variant;
  }
  return nullptr;
}

void Variants::charge(gpushim_dim3 block, Nanoseconds work) {
  if (!wants_more_.load(std::memory_order_relaxed)) return;
  const Lock lock(mutex_, std::try_to_lock);
  if (!lock || !wants_more_) return;
  const Nanoseconds total = tally(block).work += work;
  try {
    if (order_) {
      collect_order();
    } else if (total >= kWorthCompiling * (images_.size() + 1) && !Turn::taken() && find(block) == nullptr) {
      place_order(block);
    }
  } catch (const std::exception& error) {
    wants_more_ = false;
    log(GPUSHIM_LOG_INFO, kernel_.symbol, " keeps its general form: ", error.what());
  }
}

// A new size takes the place of the one that has used least.
Variants::Tally& Variants::tally(gpushim_dim3 block) {
  for (Tally& each : tallies_) {
    if (each.block.x == block.x && each.block.y == block.y && each.block.z == block.z) return each;
  }
  return *std::ranges::min_element(tallies_, {}, &Tally::work) = {block};
}

void Variants::place_order(gpushim_dim3 block) {
  const auto order = std::make_shared<Order>();
  if (!order->turn.held()) return;
  order->block = block;
  const gpushim_host_module& table = origin_.image.table();
  auto compile = [order, specialize = origin_.specializer, recipe = std::string(table.recipe, table.recipe_bytes),
                  target = origin_.target, symbol = std::string(kernel_.symbol)] {
    try {
      order->result = specialize(recipe, target, symbol, order->block);
    } catch (...) {
      order->failure = std::current_exception();
    }
    order->turn.end();
    order->done = true;
  };
  if (!start_thread("gpushim-hostc", std::move(compile))) fail(GPUSHIM_ERROR_OUT_OF_MEMORY, "cannot start a thread");
  order_ = order;
}

// The launching thread loads the result, so that no background thread is in the dynamic loader at exit.
void Variants::collect_order() {
  if (!order_->done) {
    if (order_->turn.inherited()) order_.reset();
    return;
  }
  const auto order = std::move(order_);
  if (order->failure) std::rethrow_exception(order->failure);
  Image image(order->result);
  const auto variables = origin_.image.variables();
  if (image.kernels().size() != 1 || image.kernels()[0].variant_count != 1 ||
      !runs(*image.kernels()[0].variants, order->block) || image.variables().size() != variables.size()) {
    fail(GPUSHIM_ERROR_INVALID_IMAGE, "the compiler's answer does not fit the module");
  }
  for (std::size_t i = 0; i < variables.size(); ++i) image.variables()[i].address = variables[i].address;

  const Image& kept = images_.emplace_back(std::move(image));
  added_.at(images_.size() - 1).store(kept.kernels()[0].variants, std::memory_order_release);
  wants_more_ = images_.size() < kMaxAdded;
  tally(order->block) = {};
  log(GPUSHIM_LOG_INFO, "specialised ", kernel_.symbol, " for blocks of ", order->block);
}

}  // namespace gpushim::host
