#include "support/text.hpp"

#include <array>
#include <cstdio>

namespace gpushim {

void append(std::string& out, std::string_view part) { out += part; }
void append(std::string& out, const char* part) { out += part; }

void append(std::string& out, const void* address) {
  std::array<char, 24> digits{};
  std::snprintf(digits.data(), digits.size(), "%p", address);
  out += digits.data();
}

void append(std::string& out, const gpushim_dim3& size) { out += text("(", size.x, ", ", size.y, ", ", size.z, ")"); }

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string out;
  for (const std::string& part : parts) {
    if (&part != parts.data()) out += separator;
    out += part;
  }
  return out;
}

std::string counted(std::size_t count, std::string_view noun) { return text(count, " ", noun, count == 1 ? "" : "s"); }

std::string readable_bytes(std::size_t bytes) {
  if (bytes < 1024) return counted(bytes, "byte");
  constexpr std::array kUnits{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= std::size_t{1024} * 1024; bytes /= 1024) ++unit;
  const std::size_t tenths = (bytes * 10 + 512) / 1024;
  return text(tenths / 10, tenths % 10 == 0 ? "" : text(".", tenths % 10), " ", kUnits.at(unit));
}

}  // namespace gpushim
