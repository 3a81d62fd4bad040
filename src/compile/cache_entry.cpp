#include "compile/cache_entry.hpp"

#include <utility>

#include "support/bytes.hpp"

namespace gpushim {

std::string seal(std::string value, const Digest& key) {
  value += key.bytes();
  value += Digest(value).bytes();
  return value;
}

std::optional<std::string> unseal(std::string entry, const Digest& key) {
  if (entry.size() < kSealBytes) return std::nullopt;
  const std::string_view checked(entry.data(), entry.size() - Digest::kBytes);
  if (!checked.ends_with(key.bytes()) || !entry.ends_with(Digest(checked).bytes())) return std::nullopt;
  entry.resize(entry.size() - kSealBytes);
  return entry;
}

// The image comes first, so that a hit can keep the entry's memory for it. Fresh pages are most of a large hit's time.
std::string encode_compiled(Compiled compiled) {
  std::string value = std::exchange(compiled.program.image, {});
  const std::uint64_t image_bytes = value.size();
  put_string(value, compiled.log);
  put_string(value, encode(compiled.program));
  put(value, image_bytes);
  return value;
}

Compiled decode_compiled(std::string value) {
  Reader in(value, "the cache entry");
  const std::size_t image_bytes = in.take(in.at<std::uint64_t>(value.size() - sizeof(std::uint64_t))).size();
  Compiled compiled{.log = std::string(in.take_string())};
  compiled.program = decode_program(in.take_string());
  value.resize(image_bytes);
  compiled.program.image = std::move(value);
  return compiled;
}

}  // namespace gpushim
