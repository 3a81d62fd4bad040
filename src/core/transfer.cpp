#include "core/transfer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/engine_rows.hpp"
#include "core/memory.hpp"
#include "core/profile.hpp"
#include "core/runtime.hpp"

namespace gpushim {
namespace {

// Memory as a GPU sees it, to which all that the host device allocated is ordinary.
struct End {
  std::span<std::byte> range;
  gpushim_memory_kind kind;
  Context* context;
  bool of_device;  // the host device's memory too

  End(std::span<std::byte> bytes, const char* what) : range(bytes) {
    const Place place = locate_range(bytes.data(), bytes.size(), what);
    context = place.context;
    of_device = place.kind == GPUSHIM_MEMORY_DEVICE;
    kind = context != nullptr && context->is_gpu() ? place.kind : GPUSHIM_MEMORY_ORDINARY;
  }

  bool ordinary() const { return kind == GPUSHIM_MEMORY_ORDINARY; }
  bool on_gpu() const { return kind == GPUSHIM_MEMORY_DEVICE; }
  bool on_host() const { return ordinary() || kind == GPUSHIM_MEMORY_PINNED; }
};

// Device memory decides, the destination's first. Memory that any device can use goes with the stream, or else with its
// owner.
Stream& choose_stream(const End& to, const End& from, Stream* given) {
  if (to.on_gpu() && from.on_gpu() && given != nullptr && &given->context == from.context) return *given;
  if (to.on_gpu()) return stream_on(*to.context, given, "the destination");
  if (from.on_gpu()) return stream_on(*from.context, given, "the source");
  if (given != nullptr) return *given;
  if (!to.ordinary()) return to.context->default_stream;
  if (from.context != nullptr) return from.context->default_stream;
  return (to.context != nullptr ? *to.context : thread_context()).default_stream;
}

// The driver's engines move scattered rows of pinned memory faster than a kernel does. Ordinary memory it packs on one
// thread, and unpacks at 100 ns a row, so that it wins only while starting a staged copy would take longer.
bool driver_moves_rows(const Section& section, const End& to, const End& from, const Stream& stream) {
  constexpr std::size_t kMostCost = 1 * kMiB;
  constexpr std::size_t kMostRowsDown = 32;
  if (section.rank != 1 || !((to.on_gpu() && from.on_host()) || (from.on_gpu() && to.on_host()))) return false;
  if (!to.ordinary() && !from.ordinary()) {
    const bool packed = is_packed(section, to.on_host() ? section.to : section.from);
    return !stream.recording() && (!packed || section.extents[0] <= kMostPackedEngineRows);
  }
  return cpu_cost(section) < kMostCost && (from.ordinary() || section.extents[0] <= kMostRowsDown);
}

void copy_with_ordinary(const Section& section, const End& to, const End& from, Stream& stream, Completion completion) {
  Context& context = stream.context;
  const std::size_t bytes = to.range.size();
  if (section.rank > 0 || Staging::pays(bytes)) {
    stream.wait_until_clear();
    return context.staging.copy(section, from.ordinary() ? Staging::Direction::up : Staging::Direction::down);
  }
  if (completion == Completion::on_return && to.on_gpu()) {
    return context.engine->upload(to.range.data(), from.range.data(), bytes, stream.native());
  }
  if (completion == Completion::on_return && from.on_gpu()) {
    return context.engine->download(to.range.data(), from.range.data(), bytes, stream.native());
  }
  context.engine->copy(to.range.data(), from.range.data(), bytes, stream.native());
  if (completion == Completion::on_return) stream.sync();
}

// Complete on return, so that it is in order on both devices.
void copy_between_gpus(const Section& section, const End& to, const End& from, Stream& stream) {
  (to.context == &stream.context ? from : to).context->default_stream.sync();
  if (section.rank == 0) {
    stream.context.engine->copy(to.range.data(), from.range.data(), section.row_bytes, stream.native());
    return stream.sync();
  }
  // A kernel cannot count on reaching the other GPU.
  stream.wait_until_clear();
  const auto packed = std::make_unique_for_overwrite<std::byte[]>(total_bytes(section));
  Section down = section;
  Section up = section;
  down.to = up.from = packed_side(section, packed.get());
  from.context->staging.copy(down, Staging::Direction::down);
  to.context->staging.copy(up, Staging::Direction::up);
}

const char* direction_name(const End& to, const End& from) {
  if (from.of_device) return to.of_device ? "device to device" : "device to host";
  return to.of_device ? "host to device" : "host to host";
}

// A value repeated, as it lies at a multiple of 16 when its first copy is at `address`.
Bytes16 pattern_of(const void* value, std::size_t value_bytes, std::uintptr_t address) {
  const auto* const bytes = static_cast<const unsigned char*>(value);
  std::array<std::uint64_t, 2> halves{};
  for (std::size_t i = 0; i < value_bytes; ++i) {
    const std::size_t place = (address + i) & (value_bytes - 1);
    halves[place / 8] |= std::uint64_t{bytes[i]} << place % 8 * 8;
  }
  for (std::size_t done = value_bytes; done < 8; done *= 2) halves[0] |= halves[0] << done * 8;
  return {halves[0], halves[value_bytes / 16]};
}

// The shortest run of bytes that the pattern repeats.
std::size_t period(Bytes16 pattern) {
  if (pattern.low != pattern.high) return 16;
  int bytes = 1;
  while (bytes < 8 && std::rotl(pattern.low, 8 * bytes) != pattern.low) bytes *= 2;
  return static_cast<std::size_t>(bytes);
}

}  // namespace

void copy(const Section& section, Stream* stream, Completion completion) {
  if (section.row_bytes == 0) return;
  const End to(reach(section, section.to), "the destination");
  const End from(reach(section, section.from), "the source");
  Stream& on = choose_stream(to, from, stream);
  if (section.to.address == section.from.address && std::ranges::equal(section.to.strides, section.from.strides)) {
    // A mapped array on the host, which is its own buffer.
    if (completion == Completion::on_return && !to.on_gpu()) on.wait_until_clear();
    return;
  }
  if (section.rank == 0 && section.to.address < section.from.address + section.row_bytes &&
      section.from.address < section.to.address + section.row_bytes) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "the ", section.row_bytes, " bytes at ", to.range.data(), " and at ",
         from.range.data(), " overlap");
  }
  const profile::Work work(on, "copy", direction_name(to, from), total_bytes(section));
  const bool any_ordinary = to.ordinary() || from.ordinary();
  if (!on.context.is_gpu() || (any_ordinary && to.on_host() && from.on_host())) {
    on.wait_until_clear();
    return copy_on_cpu(section);
  }
  if (driver_moves_rows(section, to, from, on) &&
      copy_rows_on_engine(*on.context.engine, section, to.on_gpu(), on.native())) {
    if (any_ordinary || completion == Completion::on_return) on.sync();
    return;
  }
  if (any_ordinary) return copy_with_ordinary(section, to, from, on, completion);
  if (to.on_gpu() && from.on_gpu() && to.context != from.context) return copy_between_gpus(section, to, from, on);
  const bool recorded = to.on_gpu() && from.on_gpu() && on.recording() && CopyKernels::suits(section);
  if (section.rank == 0 && !recorded) {
    on.context.engine->copy(to.range.data(), from.range.data(), section.row_bytes, on.native());
  } else {
    on.context.copy_kernels.copy(section, on);
  }
  if (completion == Completion::on_return && !(to.on_gpu() && from.on_gpu())) on.sync();
}

std::size_t fill_bytes(const void* value, std::size_t value_bytes, std::size_t count) {
  if (value_bytes > 16 || !std::has_single_bit(value_bytes)) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "the value has ", value_bytes, " bytes; valid sizes: 1, 2, 4, 8, 16");
  }
  if (value == nullptr) fail(GPUSHIM_ERROR_INVALID_VALUE, "the value is NULL");
  if (count > std::size_t{PTRDIFF_MAX} >> std::countr_zero(value_bytes)) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "the count ", static_cast<std::ptrdiff_t>(count),
         " is negative or larger than any memory");
  }
  return count * value_bytes;
}

void fill(void* address, const void* value, std::size_t value_bytes, std::size_t count, Stream* stream) {
  const std::size_t bytes = fill_bytes(value, value_bytes, count);
  if (bytes == 0) return;
  const End to({static_cast<std::byte*>(address), bytes}, "the fill");
  Stream& on = choose_stream(to, to, stream);

  const auto begin = reinterpret_cast<std::uintptr_t>(address);
  const profile::Work work(on, "copy", "fill", bytes);
  const Fill whole{pattern_of(value, value_bytes, begin), begin, begin + bytes};
  if (!on.context.is_gpu() || to.ordinary()) {
    on.wait_until_clear();
    return fill_on_cpu(whole);
  }
  const std::size_t step = period(whole.pattern);
  if (step > 4 || (begin & (step - 1)) != 0 || on.recording()) return on.context.copy_kernels.fill(whole, on);
  on.context.engine->fill(address, static_cast<std::uint32_t>(whole.pattern.low), step, bytes >> std::countr_zero(step),
                          on.native());
}

}  // namespace gpushim
