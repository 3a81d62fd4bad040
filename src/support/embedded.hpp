#pragma once

#include <string_view>

namespace gpushim {

// A file that the build put into the program with tools/embed.py. A NUL follows each string.
struct EmbeddedFile {
  std::string_view name;
  std::string_view contents;
};

}  // namespace gpushim
