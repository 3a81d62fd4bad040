// The host back end: kernels on the CPU cores.
#pragma once

#include <memory>

#include "backends/backend.hpp"

namespace gpushim::host {

// Cheap: it starts no thread and reads no file until it is used.
std::unique_ptr<backend::Device> open_device();

}  // namespace gpushim::host
