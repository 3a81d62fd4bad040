// The fake driver's memory, copies and fills.
#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "backends/cuda/copy_2d.hpp"
#include "fake/fake.hpp"

namespace fake {

using Kind = Allocation::Kind;

const std::pair<const std::byte* const, Allocation>* Driver::find(const void* address) const {
  auto after = allocations.upper_bound(static_cast<const std::byte*>(address));
  if (after == allocations.begin()) return nullptr;
  --after;
  return address < after->first + after->second.bytes ? &*after : nullptr;
}

namespace {

int allocate(const char* function, void** address, std::size_t bytes, Kind kind) {
  return in_context(function, [&](Context& context) {
    const auto total = static_cast<std::size_t>(setting("FAKE_CUDA_MEMORY_MIB", 16384)) << 20U;
    if (bytes == 0) return kInvalidValue;
    if (bytes > total - context.allocated) return kOutOfMemory;
    *address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (*address == MAP_FAILED) return kOutOfMemory;
    if (kind == Kind::device) context.allocated += bytes;
    driver().allocations[static_cast<std::byte*>(*address)] = {kind, bytes, &context};
    return kOk;
  });
}

// It does not wait, so work that still needs the memory crashes the test.
int release(const char* function, void* address, std::initializer_list<Kind> kinds) {
  return in_context(function, [&](Context&) {
    const auto found = driver().allocations.find(static_cast<std::byte*>(address));
    if (found == driver().allocations.end() || !std::ranges::contains(kinds, found->second.kind)) return kInvalidValue;
    const Allocation allocation = driver().allocations.extract(found).mapped();
    if (allocation.kind == Kind::device) allocation.context->allocated -= allocation.bytes;
    if (allocation.kind != Kind::registered) munmap(address, allocation.bytes);
    return kOk;
  });
}

bool overruns(const void* address, std::size_t bytes) {
  const auto* found = driver().find(address);
  return found != nullptr && static_cast<const std::byte*>(address) + bytes > found->first + found->second.bytes;
}

// As the real driver does, it takes ordinary memory aside at once.
void add_copy(Stream& stream, void* to, const void* from, std::size_t bytes) {
  if (driver().find(from) != nullptr) return stream.add([=] { std::memcpy(to, from, bytes); });
  stream.add(
      [=, aside = std::string(static_cast<const char*>(from), bytes)] { aside.copy(static_cast<char*>(to), bytes); });
}

// It fills ordinary memory before it returns.
int copy(const char* function, void* to, const void* from, std::size_t bytes, void* handle, bool waits) {
  return on_stream(function, handle, [&](Stream& stream) {
    if (overruns(to, bytes) || overruns(from, bytes)) return kInvalidValue;
    add_copy(stream, to, from, bytes);
    if (waits || driver().find(to) == nullptr) stream.end().run();
    return kOk;
  });
}

template <class T>
int fill(const char* function, void* to, T value, std::size_t count, void* handle) {
  return on_stream(function, handle, [&](Stream& stream) {
    const bool aligned = reinterpret_cast<std::uintptr_t>(to) % sizeof(T) == 0;
    if (!aligned || driver().find(to) == nullptr || overruns(to, count * sizeof(T))) return kInvalidValue;
    stream.add([=] { std::fill_n(static_cast<T*>(to), count, value); });
    return kOk;
  });
}

int for_managed(const char* function, const void* address, void* handle) {
  return on_stream(function, handle, [&](Stream&) {
    const auto* found = driver().find(address);
    return found != nullptr && found->second.kind == Kind::managed ? kOk : kInvalidValue;
  });
}

}  // namespace

FAKE_EXPORT int cuMemAlloc_v2(void** address, std::size_t bytes) {
  return allocate(__func__, address, bytes, Kind::device);
}
FAKE_EXPORT int cuMemAllocManaged(void** address, std::size_t bytes, unsigned /*attach*/) {
  return allocate(__func__, address, bytes, Kind::managed);
}
FAKE_EXPORT int cuMemHostAlloc(void** address, std::size_t bytes, unsigned /*flags*/) {
  return allocate(__func__, address, bytes, Kind::pinned);
}
FAKE_EXPORT int cuMemFree_v2(void* address) { return release(__func__, address, {Kind::device, Kind::managed}); }
FAKE_EXPORT int cuMemFreeHost(void* address) { return release(__func__, address, {Kind::pinned}); }
FAKE_EXPORT int cuMemHostUnregister(void* address) { return release(__func__, address, {Kind::registered}); }

FAKE_EXPORT int cuMemHostRegister_v2(void* address, std::size_t bytes, unsigned /*flags*/) {
  return in_context(__func__, [&](Context& context) {
    if (driver().find(address) != nullptr) return kAlreadyRegistered;
    driver().allocations[static_cast<std::byte*>(address)] = {Kind::registered, bytes, &context};
    return kOk;
  });
}

FAKE_EXPORT int cuStreamAttachMemAsync(void* stream, void* address, std::size_t /*bytes*/, unsigned /*attach*/) {
  return for_managed(__func__, address, stream);
}
FAKE_EXPORT int cuMemPrefetchAsync(const void* address, std::size_t /*bytes*/, int /*device*/, void* stream) {
  return for_managed(__func__, address, stream);
}

FAKE_EXPORT int cuPointerGetAttributes(unsigned count, int* names, void** values, const void* address) {
  return enter(__func__, [&] {
    const auto* found = driver().find(address);
    for (unsigned i = 0; i < count && found != nullptr; ++i) {
      const auto& [start, allocation] = *found;
      const bool on_host = allocation.kind == Kind::pinned || allocation.kind == Kind::registered;
      switch (names[i]) {
        case 2: *static_cast<unsigned*>(values[i]) = on_host ? 1 : 2; break;
        case 8: *static_cast<unsigned*>(values[i]) = allocation.kind == Kind::managed ? 1 : 0; break;
        case 9: *static_cast<int*>(values[i]) = allocation.context->device; break;
        case 11: *static_cast<const void**>(values[i]) = start; break;
        case 12: *static_cast<std::size_t*>(values[i]) = allocation.bytes; break;
        default: return kInvalidValue;
      }
    }
    return kOk;
  });
}

FAKE_EXPORT int cuMemcpyAsync(void* to, const void* from, std::size_t bytes, void* stream) {
  return copy(__func__, to, from, bytes, stream, false);
}
FAKE_EXPORT int cuMemcpy2DAsync_v2(const gpushim::cuda::Copy2D* rows, void* handle) {
  return on_stream(__func__, handle, [&](Stream& stream) {
    const auto row = [](const gpushim::cuda::Copy2D::Side& side, std::size_t index) {
      return static_cast<char*>(const_cast<void*>(side.memory == 1 ? side.host : side.device)) + index * side.pitch;
    };
    for (const auto& side : {rows->from, rows->to}) {
      const auto* found = driver().find(row(side, 0));
      const bool on_device = found != nullptr && found->second.kind == Kind::device;
      if (side.pitch < rows->row_bytes || on_device != (side.memory == 2) ||
          overruns(row(side, 0), (rows->rows - 1) * side.pitch + rows->row_bytes)) {
        return kInvalidValue;
      }
    }
    for (std::size_t i = 0; i < rows->rows; ++i)
      add_copy(stream, row(rows->to, i), row(rows->from, i), rows->row_bytes);
    return kOk;
  });
}
FAKE_EXPORT int cuMemcpyHtoDAsync_v2(void* to, const void* from, std::size_t bytes, void* stream) {
  return copy(__func__, to, from, bytes, stream, false);
}
FAKE_EXPORT int cuMemcpyHtoD_v2(void* to, const void* from, std::size_t bytes) {
  return copy(__func__, to, from, bytes, nullptr, false);
}
FAKE_EXPORT int cuMemcpyDtoH_v2(void* to, const void* from, std::size_t bytes) {
  return copy(__func__, to, from, bytes, nullptr, true);
}

FAKE_EXPORT int cuMemsetD8Async(void* to, unsigned char value, std::size_t count, void* stream) {
  return fill(__func__, to, value, count, stream);
}
FAKE_EXPORT int cuMemsetD16Async(void* to, unsigned short value, std::size_t count, void* stream) {
  return fill(__func__, to, value, count, stream);
}
FAKE_EXPORT int cuMemsetD32Async(void* to, unsigned value, std::size_t count, void* stream) {
  return fill(__func__, to, value, count, stream);
}

}  // namespace fake
