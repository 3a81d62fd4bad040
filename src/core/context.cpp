#include "core/context.hpp"

#include "support/bytes.hpp"
#include "support/settings.hpp"

namespace gpushim {
namespace {

// The pool may keep this share of a device's memory idle.
constexpr std::size_t kIdleShare = 16;

Limits read_limits(backend::Device& device) {
  const auto three = [&](gpushim_device_attribute x) {
    const auto get = [&](int axis) { return static_cast<std::uint32_t>(device.attribute(x + axis)); };
    return gpushim_dim3{get(0), get(1), get(2)};
  };
  return {three(GPUSHIM_DEVICE_MAX_GRID_X), three(GPUSHIM_DEVICE_MAX_BLOCK_X),
          static_cast<std::size_t>(device.attribute(GPUSHIM_DEVICE_MAX_SHARED_BYTES))};
}

}  // namespace

Context::Context(std::unique_ptr<backend::Device> device, int device_number, int sharing_ranks, Context* next_opened)
    : device_(std::move(device)),
      number(device_number),
      next(next_opened),
      engine(device_->copy_engine()),
      limits(read_limits(*device_)),
      checking(settings().check),
      batches(*this),
      default_stream(*this),
      pool(*this,
           static_cast<std::size_t>(device_->attribute(GPUSHIM_DEVICE_MEMORY_BYTES) / sharing_ranks) / kIdleShare),
      copy_kernels(*this),
      staging(*this) {}

std::string Context::label() const { return is_gpu() ? text("device ", number) : "the host"; }

const std::string& Context::name() {
  const std::scoped_lock lock(text_mutex_);
  if (name_.empty()) name_ = device_->name();
  return name_;
}

const std::string& Context::summary() {
  const std::string& device_name = name();
  const std::scoped_lock lock(text_mutex_);
  if (!summary_.empty()) return summary_;
  const auto count = [&](gpushim_device_attribute attribute) {
    return static_cast<std::size_t>(device_->attribute(attribute));
  };
  std::string lines = text(is_gpu() ? label() : "host", ": ", device_name, " (", device_->target().architecture, ")");
  const auto add = [&](std::string_view key, const auto&... value) {
    lines += text("\n  ", key, std::string(16 - key.size(), ' '), value...);
  };
  add("memory", readable_bytes(count(GPUSHIM_DEVICE_MEMORY_BYTES)));
  add(is_gpu() ? "processors" : "threads", count(GPUSHIM_DEVICE_PROCESSORS));
  if (is_gpu()) {
    add("clock", count(GPUSHIM_DEVICE_CLOCK_KHZ) / 1000, " MHz");
    add("memory bus", count(GPUSHIM_DEVICE_MEMORY_BUS_BITS), " bits at ", count(GPUSHIM_DEVICE_MEMORY_CLOCK_KHZ) / 1000,
        " MHz");
    add("L2 cache", readable_bytes(count(GPUSHIM_DEVICE_L2_BYTES)));
  }
  add("warp", count(GPUSHIM_DEVICE_WARP_SIZE), " lanes");
  if (count(GPUSHIM_DEVICE_WAVEFRONT_SIZE) != count(GPUSHIM_DEVICE_WARP_SIZE)) {
    add("wavefront", count(GPUSHIM_DEVICE_WAVEFRONT_SIZE), " lanes");
  }
  add("largest block", count(GPUSHIM_DEVICE_MAX_THREADS_PER_BLOCK), " threads, within ", limits.block);
  add("largest grid", limits.grid);
  add("shared memory", readable_bytes(limits.shared_bytes), " for a block");
  return summary_ = std::move(lines);
}

void Context::sync() {
  batches.submit_all();
  device_->sync();
}

void refuse_other_device(const char* what, const Context& context, const char* other_what, const Context& other) {
  fail(GPUSHIM_ERROR_DEVICE_MISMATCH, what, " belongs to ", context.label(), ", and ", other_what, " to ",
       other.label());
}

}  // namespace gpushim
