// Building messages.
#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

#include "gpushim/launch.h"

namespace gpushim {

void append(std::string& out, std::string_view part);
void append(std::string& out, const char* part);
void append(std::string& out, const void* address);
void append(std::string& out, const gpushim_dim3& size);
void append(std::string& out, std::integral auto number) { out += std::to_string(number); }

// text("block ", 3, " of ", size) joins its parts.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::string out;
  (append(out, parts), ...);
  return out;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

// "1 argument", "2 arguments".
std::string counted(std::size_t count, std::string_view noun);

// "512 bytes", "1.5 GiB".
std::string readable_bytes(std::size_t bytes);

}  // namespace gpushim
