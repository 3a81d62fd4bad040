#include <cstdint>

#include "fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gpushim::fuzz::check({reinterpret_cast<const char*>(data), size});
  return 0;
}
