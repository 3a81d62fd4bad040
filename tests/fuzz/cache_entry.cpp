// The cache's entries. The input is a value, which is sealed here so that it passes the checksum.
#include "compile/cache_entry.hpp"

#include "fuzz.hpp"

namespace gpushim::fuzz {

void check(std::string_view input) {
  const std::string value(input);
  const Digest key("one key");
  std::string entry = seal(value, key);
  REQUIRE(unseal(entry, key) == value);
  REQUIRE(!unseal(entry, Digest("another key")));
  REQUIRE(!unseal(value, key));
  const std::size_t place = std::hash<std::string>()(value) % entry.size();
  REQUIRE(!unseal(entry.substr(0, place), key));
  entry[place] ^= 1;
  REQUIRE(!unseal(entry, key));

  const auto compiled = unless_refused(GPUSHIM_ERROR_INVALID_IMAGE, [&] { return decode_compiled(value); });
  if (!compiled) return;
  const Compiled again = decode_compiled(encode_compiled(*compiled));
  REQUIRE(again.program == compiled->program && again.log == compiled->log);
}

}  // namespace gpushim::fuzz
