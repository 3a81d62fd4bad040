// The CUDA back end.
#pragma once

#include <memory>

#include "backends/backend.hpp"
#include "support/library.hpp"

namespace gpushim::cuda {

// Loads and starts the driver, and says what came of it.
backend::Probe probe(Attempts& attempts);

}  // namespace gpushim::cuda
