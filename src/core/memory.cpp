#include "core/memory.hpp"

#include "core/checks.hpp"
#include "core/runtime.hpp"
#include "support/log.hpp"

namespace gpushim {
namespace {

using Origin = Registry::Origin;

Origin origin_of(gpushim_memory_kind kind) { return kind == GPUSHIM_MEMORY_PINNED ? Origin::pinned : Origin::managed; }

// The library's blocks that this thread found last. Looking again would take two locks, which are dear just after a
// driver has written to the device.
class RecentPlaces {
 public:
  // A place, and how often blocks of its source had ended before it was looked up.
  struct Entry {
    Place place;
    const std::atomic<std::uint64_t>* ends = nullptr;
    std::uint64_t ends_before = 0;
  };

  const Place* find(const void* address) const {
    for (const auto& [place, ends, ends_before] : entries_) {
      const auto offset =
          reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(place.block.data());
      if (offset < place.block.size() && *ends == ends_before) return &place;
    }
    return nullptr;
  }

  const Place& add(const Entry& entry) { return (entries_[added_++ % entries_.size()] = entry).place; }

 private:
  std::array<Entry, 4> entries_{};
  unsigned added_ = 0;
};
constinit thread_local RecentPlaces recent_places;

// Says what the address is instead of what the call takes.
[[noreturn]] void refuse_release(const void* address, const char* allocator) {
  const Place place = locate(address);
  if (place.block.empty()) {
    fail(GPUSHIM_ERROR_INVALID_POINTER, address, " is not from ", allocator, ", or was freed already");
  }
  constexpr std::array kSources{"gpushim_malloc", "gpushim_pinned_malloc", "gpushim_managed_malloc",
                                "gpushim_pinned_register", "a module"};
  const auto entry = registry().find(address);
  const char* source = entry                               ? kSources.at(static_cast<std::size_t>(entry->origin))
                       : place.context->pool.find(address) ? kSources[0]
                                                           : "another library";
  fail(GPUSHIM_ERROR_INVALID_POINTER, address, " is not the start of a block from ", allocator, ": it lies ",
       static_cast<const std::byte*>(address) - place.block.data(), " bytes into ", place.block.size(), " bytes from ",
       source);
}

// Any device may have been given pinned or managed memory.
void sync_devices() {
  for (Context* context = Runtime::get().first_opened(); context != nullptr; context = context->next) {
    if (context->is_gpu() && context->device().in_use()) quietly([&] { context->sync(); });
  }
}

Place locate_managed(const void* address, std::size_t bytes) {
  const Place place = locate_range(address, bytes, "the range");
  if (place.kind != GPUSHIM_MEMORY_MANAGED) fail(GPUSHIM_ERROR_INVALID_POINTER, address, " is not managed memory");
  return place;
}

void* allocate_guarded(Context& context, std::size_t bytes, Stream* stream) {
  void* const outer = context.pool.allocate(bytes + 2 * kGuardBytes, stream);
  try {
    return guard({{GPUSHIM_MEMORY_DEVICE, &context, inside_guards(outer, bytes)}, Origin::pool}, stream);
  } catch (...) {
    context.pool.free(outer, stream);
    throw;
  }
}

void free_guarded(void* address, Stream* stream) {
  if (const auto entry = registry().find(address)) stream_on(*entry->place.context, stream, "the block");
  const auto entry = registry().remove(address, Origin::pool);
  if (!entry) refuse_release(address, "gpushim_malloc");
  const Overrun overrun = inspect_guards(entry->place);
  entry->place.context->pool.free(with_guards(entry->place.block).data(), stream);
  overrun.report("something");
}

void free_elsewhere(void* address, Stream* stream) {
  for (Context* context = Runtime::get().first_opened(); context != nullptr; context = context->next) {
    if (!context->pool.find(address)) continue;
    stream_on(*context, stream, "the block");
    quietly([&] { context->enter(); });
    if (context->pool.free(address, stream)) return;
  }
  refuse_release(address, "gpushim_malloc");
}

}  // namespace

void* allocate_device(Context& context, std::size_t bytes, Stream* stream) {
  context.enter();
  if (bytes == 0) return nullptr;
  return context.checking ? allocate_guarded(context, bytes, stream) : context.pool.allocate(bytes, stream);
}

void free_device(void* address, Stream* stream) {
  if (address == nullptr) return;
  Context* const likely = stream != nullptr ? &stream->context : this_thread().context;
  if (likely != nullptr ? likely->checking : checking()) [[unlikely]]
    return free_guarded(address, stream);
  if (likely == nullptr || !likely->pool.free(address, stream)) [[unlikely]]
    free_elsewhere(address, stream);
}

void* allocate_shared(gpushim_memory_kind kind, std::size_t bytes, gpushim_attach attach) {
  Context& context = thread_context();
  if (bytes == 0) return nullptr;
  const std::size_t outer_bytes = bytes + (context.checking ? 2 * kGuardBytes : 0);
  std::byte* outer = nullptr;
  try {
    outer = static_cast<std::byte*>(context.device().allocate(kind, outer_bytes, attach));
    if (context.checking) return guard({{kind, &context, inside_guards(outer, bytes)}, origin_of(kind)}, nullptr);
    registry().add({{kind, &context, {outer, bytes}}, origin_of(kind)});
    return outer;
  } catch (const Error& error) {
    if (outer != nullptr) context.device().release(kind, {outer, outer_bytes});
    fail(error.status(), "cannot allocate ", bytes, " bytes: ", error.what());
  } catch (const std::bad_alloc&) {
    if (outer != nullptr) context.device().release(kind, {outer, outer_bytes});
    throw;
  }
}

void free_shared(gpushim_memory_kind kind, void* address) {
  if (address == nullptr) return;
  const auto entry = registry().remove(address, origin_of(kind));
  if (!entry)
    refuse_release(address, kind == GPUSHIM_MEMORY_PINNED ? "gpushim_pinned_malloc" : "gpushim_managed_malloc");
  Context& context = *entry->place.context;
  sync_devices();
  const Overrun overrun = context.checking ? inspect_guards(entry->place) : Overrun();
  context.device().release(kind, context.checking ? with_guards(entry->place.block) : entry->place.block);
  overrun.report("something");
}

void register_pinned(std::span<std::byte> block) {
  Context& context = thread_context();
  if (block.empty()) return;
  if (locate(block.data()).kind != GPUSHIM_MEMORY_ORDINARY ||
      !registry().add({{GPUSHIM_MEMORY_PINNED, &context, block}, Origin::registered})) {
    fail(GPUSHIM_ERROR_INVALID_POINTER, "the ", block.size(), " bytes at ", block.data(),
         " overlap memory that is pinned already or is not ordinary host memory");
  }
  try {
    context.device().pin(block);
  } catch (...) {
    registry().remove(block.data(), Origin::registered);
    throw;
  }
}

void unregister_pinned(void* address) {
  if (address == nullptr) return;
  const auto entry = registry().remove(address, Origin::registered);
  if (!entry) refuse_release(address, "gpushim_pinned_register");
  sync_devices();
  try {
    entry->place.context->device().unpin(address);
  } catch (...) {
    registry().add(*entry);
    throw;
  }
}

void attach_managed(void* address, gpushim_attach attach, Stream* stream) {
  if (attach == GPUSHIM_ATTACH_SINGLE && stream == nullptr) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "GPUSHIM_ATTACH_SINGLE needs a created stream, not the default one");
  }
  if (address == nullptr) return;
  const Place place = locate_managed(address, 1);
  const auto entry = registry().find(address);
  const bool guarded = place.context->checking && entry && entry->origin == Origin::managed;
  Stream& on = stream != nullptr ? *stream : place.context->default_stream;
  on.context.device().attach((guarded ? with_guards(place.block) : place.block).data(), attach, on.native());
}

void prefetch_managed(const void* address, std::size_t bytes, int device, Stream* stream) {
  const Context& to = Runtime::get().context(device);
  if (bytes == 0) return;
  const Place place = locate_managed(address, bytes);
  if (!place.context->is_gpu()) return;
  Stream& on = stream != nullptr ? *stream : place.context->default_stream;
  on.context.device().prefetch({static_cast<const std::byte*>(address), bytes}, to.number, on.native());
}

Place locate(const void* address) {
  RecentPlaces& recent = recent_places;
  if (const Place* const place = recent.find(address)) return *place;
  Runtime& runtime = Runtime::get();
  const std::uint64_t removals = registry().removals();
  if (const auto entry = registry().find(address)) return recent.add({entry->place, &registry().removals(), removals});
  for (Context* context = runtime.first_opened(); context != nullptr; context = context->next) {
    const std::uint64_t frees = context->pool.frees();
    if (const auto block = context->pool.find(address)) {
      if (context->checking) fail(GPUSHIM_ERROR_OUT_OF_RANGE, address, " lies just outside a block");
      return recent.add({{GPUSHIM_MEMORY_DEVICE, context, *block}, &context->pool.frees(), frees});
    }
  }
  if (runtime.driver() == nullptr) return {};
  const backend::Allocation found = runtime.driver()->locate(address);
  if (found.kind == GPUSHIM_MEMORY_ORDINARY) return {};
  return {found.kind, found.device >= 0 ? &runtime.context(found.device) : &thread_context(), found.block};
}

Place locate_range(const void* address, std::size_t bytes, const char* what) {
  if (address == nullptr) fail(GPUSHIM_ERROR_INVALID_VALUE, what, " is NULL, for ", counted(bytes, "byte"));
  const Place place = locate(address);
  const auto offset = static_cast<std::size_t>(static_cast<const std::byte*>(address) - place.block.data());
  if (!place.block.empty() && offset + bytes > place.block.size()) {
    fail(GPUSHIM_ERROR_OUT_OF_RANGE, what, " passes the end of its block: ", bytes, " bytes at offset ", offset,
         " of a block of ", place.block.size(), " bytes");
  }
  return place;
}

}  // namespace gpushim
