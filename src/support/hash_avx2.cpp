// XXH3 built for AVX2. Nothing else is included, so no inline function that others share gets such instructions.
#include "support/hash_avx2.hpp"

namespace gpushim {

XXH128_hash_t hash_with_avx2(const void* data, size_t bytes) { return XXH3_128bits(data, bytes); }

}  // namespace gpushim
