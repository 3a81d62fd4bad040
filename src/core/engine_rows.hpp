// Evenly spaced rows between a device and the host, which some drivers' engines copy with no kernel.
#pragma once

#include "backends/backend.hpp"
#include "core/section.hpp"

namespace gpushim {

// An engine starts sooner than a kernel. A kernel takes less for each row if the rows are packed on the host, since it
// then crosses the bus in long runs.
inline constexpr std::size_t kMostPackedEngineRows = 2048;

// False, with nothing done, unless the section is one run of rising rows and the driver takes such.
inline bool copy_rows_on_engine(backend::CopyEngine& engine, const Section& section, bool upward,
                                backend::NativeStream stream) {
  const auto& [to, from, extents, row_bytes, rank] = section;
  if (rank != 1 || std::min(to.strides[0], from.strides[0]) < static_cast<std::ptrdiff_t>(row_bytes)) return false;
  return engine.copy_rows({reinterpret_cast<void*>(to.address), reinterpret_cast<const void*>(from.address),
                           static_cast<std::size_t>(to.strides[0]), static_cast<std::size_t>(from.strides[0]),
                           row_bytes, extents[0], upward},
                          stream);
}

}  // namespace gpushim
