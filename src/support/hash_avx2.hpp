#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace gpushim {

// XXH3_128bits, for x86-64 CPUs that have AVX2.
XXH128_hash_t hash_with_avx2(const void* data, size_t bytes);

}  // namespace gpushim
