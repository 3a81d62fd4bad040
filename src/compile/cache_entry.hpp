// The bytes of the cache's files. Only the build of gpushim that wrote one reads it, so they have no version.
#pragma once

#include <optional>
#include <string>

#include "compile/compiler.hpp"
#include "support/hash.hpp"

namespace gpushim {

inline constexpr std::size_t kSealBytes = 2 * Digest::kBytes;

// The value, its key, and a checksum of both.
std::string seal(std::string value, const Digest& key);

// Nothing if the entry is damaged or belongs to another key.
std::optional<std::string> unseal(std::string entry, const Digest& key);

// A compile's result as a value.
std::string encode_compiled(Compiled compiled);
Compiled decode_compiled(std::string value);

}  // namespace gpushim
