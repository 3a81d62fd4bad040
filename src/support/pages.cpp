#include "support/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "support/bytes.hpp"

namespace gpushim {

void reserve_pages(std::string& bytes, std::size_t size) {
  constexpr int kPopulateWrite = 23;  // MADV_POPULATE_WRITE, which older headers lack and Linux before 5.14 refuses
  bytes.reserve(size);
  const auto page = static_cast<std::size_t>(getpagesize());
  if (size < 8 * page) return;
  const auto start = reinterpret_cast<std::uintptr_t>(bytes.data());
  const std::uintptr_t first = align_up(start, page);
  madvise(reinterpret_cast<void*>(first), start + size - first, kPopulateWrite);
}

}  // namespace gpushim
