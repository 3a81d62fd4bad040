// Allocating and freeing every kind of memory, and telling what an address is.
#pragma once

#include "core/registry.hpp"
#include "core/stream.hpp"

namespace gpushim {

// The stream is null or the context's.
void* allocate_device(Context& context, std::size_t bytes, Stream* stream);
void free_device(void* address, Stream* stream);

// `kind` is pinned or managed.
void* allocate_shared(gpushim_memory_kind kind, std::size_t bytes, gpushim_attach attach);
void free_shared(gpushim_memory_kind kind, void* address);

void register_pinned(std::span<std::byte> block);
void unregister_pinned(void* address);

void attach_managed(void* address, gpushim_attach attach, Stream* stream);
void prefetch_managed(const void* address, std::size_t bytes, int device, Stream* stream);

Place locate(const void* address);

// The same, after checking that the range stays in its block. `what` names it in messages, as in "the source".
Place locate_range(const void* address, std::size_t bytes, const char* what);

}  // namespace gpushim
