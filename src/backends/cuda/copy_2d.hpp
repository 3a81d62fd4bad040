// CUDA_MEMCPY2D.
#pragma once

#include <cstddef>

namespace gpushim::cuda {

struct Copy2D {
  struct Side {
    std::size_t x = 0;
    std::size_t y = 0;
    int memory;  // says which of the next two counts
    const void* host;
    const void* device;
    void* array = nullptr;
    std::size_t pitch;
  };

  Side from;
  Side to;
  std::size_t row_bytes;
  std::size_t rows;
};

}  // namespace gpushim::cuda
