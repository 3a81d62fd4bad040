#include "core/checks.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "core/kernel.hpp"
#include "core/memory.hpp"
#include "core/runtime.hpp"
#include "support/log.hpp"
#include "support/settings.hpp"

namespace gpushim {
namespace {

using Origin = Registry::Origin;

constexpr std::uint8_t kPoison = 0xFF;  // a NaN of every width, and the integer -1
constexpr std::uint8_t kGuardPattern = 0xA5;
constexpr std::size_t kLeaksShown = 20;

constinit std::atomic<pid_t> guarding_process = 0;

bool has_guards(const Registry::Entry& entry) {
  return entry.origin != Origin::registered && entry.origin != Origin::variable;
}

bool on_gpu(const Place& place) { return place.kind == GPUSHIM_MEMORY_DEVICE && place.context->is_gpu(); }

void paint(const Place& place, std::span<std::byte> range, std::uint8_t value, Stream& stream) {
  if (on_gpu(place)) return place.context->engine->fill(range.data(), value, 1, range.size(), stream.native());
  std::memset(range.data(), value, range.size());
}

std::array<std::span<std::byte>, 2> zones(const Place& place) {
  return {with_guards(place.block).first(kGuardBytes), with_guards(place.block).last(kGuardBytes)};
}

// The place of an argument, which may point just past its block's end.
Place locate_argument(const void* pointer) {
  const auto before = registry().find(static_cast<const std::byte*>(pointer) - 1);
  return before && !registry().find(pointer) ? before->place : locate(pointer);
}

void check_argument(const Kernel& kernel, std::size_t index, const void* pointer) {
  try {
    const Place place = locate_argument(pointer);
    if (place.kind == GPUSHIM_MEMORY_ORDINARY) {
      fail(GPUSHIM_ERROR_INVALID_POINTER, pointer, " is ordinary host memory, which a GPU cannot reach; pass device, ",
           "pinned or managed memory");
    }
    if (place.kind == GPUSHIM_MEMORY_DEVICE && place.context->is_gpu() != kernel.context.is_gpu()) {
      refuse_other_device("the memory", *place.context, "the kernel", kernel.context);
    }
  } catch (const Error& error) {
    fail(error.status(), "argument ", index + 1, " of kernel ", kernel.name, ": ", error.what());
  }
}

// As a destructor of the library this runs after the program's own, which may still free memory.
[[gnu::destructor]] void list_leaks() {
  if (guarding_process != getpid()) return;
  quietly([] {
    auto leaks = registry().entries();
    std::erase_if(leaks, [](const auto& entry) { return !has_guards(entry); });
    if (leaks.empty()) return;
    std::ranges::sort(leaks, std::greater(), [](const auto& entry) { return entry.place.block.size(); });
    std::size_t total = 0;
    std::string lines;
    for (std::size_t i = 0; i < leaks.size(); ++i) {
      constexpr std::array kKinds{"", "device", "pinned", "managed"};
      const Place& place = leaks[i].place;
      total += place.block.size();
      if (i >= kLeaksShown) continue;
      lines += text("\n  ", place.block.size(), " bytes of ", kKinds.at(static_cast<std::size_t>(place.kind)),
                    " memory at ", place.block.data(), " on ", place.context->label());
    }
    log(GPUSHIM_LOG_WARNING, "leak: ", counted(leaks.size(), "block"), " with ", total, " bytes never freed", lines,
        leaks.size() > kLeaksShown ? "\n  and smaller ones" : "");
  });
}

}  // namespace

bool checking() { return settings().check; }

void* guard(const Registry::Entry& entry, Stream* stream) {
  const Place& place = entry.place;
  Stream& on = stream_on(*place.context, stream, "the block");
  paint(place, place.block, kPoison, on);
  for (const auto zone : zones(place)) paint(place, zone, kGuardPattern, on);
  on.sync();
  registry().add(entry);
  guarding_process = getpid();
  return place.block.data();
}

void Overrun::report(std::string_view culprit) const {
  if (block.empty()) return;
  fail(GPUSHIM_ERROR_OUT_OF_RANGE, culprit, " wrote ", offset < 0 ? "before the start" : "past the end",
       " of a block of ", block.size(), " bytes at ", block.data(), ", at offset ", offset);
}

Overrun inspect_guards(const Place& place) {
  Context& context = *place.context;
  Overrun overrun;
  quietly([&] {
    context.sync();
    for (const auto zone : zones(place)) {
      std::array<std::uint8_t, kGuardBytes> bytes{};
      if (on_gpu(place)) {
        context.engine->download(bytes.data(), zone.data(), kGuardBytes, nullptr);
      } else {
        std::memcpy(bytes.data(), zone.data(), kGuardBytes);
      }
      const auto* const changed = std::ranges::find_if(bytes, [](std::uint8_t byte) { return byte != kGuardPattern; });
      if (changed == bytes.end()) continue;
      overrun = {place.block, zone.data() + (changed - bytes.begin()) - place.block.data()};
      paint(place, zone, kGuardPattern, context.default_stream);
    }
  });
  return overrun;
}

void launch_checked(Kernel& kernel, const backend::Launch& launch, Stream& stream,
                    std::span<const std::pair<std::size_t, const void*>> pointers) {
  for (const auto& [index, pointer] : pointers) check_argument(kernel, index, pointer);
  kernel.context.sync();  // an earlier fault is not this kernel's
  stream.launch(kernel.launchable(), launch);
  try {
    stream.sync();
  } catch (const Error& error) {
    fail(error.status(), "kernel ", kernel.name, " failed: ", error.what());
  }
  for (const auto& [index, pointer] : pointers) {
    const auto entry = registry().find(pointer);
    if (entry && has_guards(*entry)) inspect_guards(entry->place).report(text("kernel ", kernel.name));
  }
}

}  // namespace gpushim
