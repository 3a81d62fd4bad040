// The HIP back end.
#pragma once

#include "backends/backend.hpp"
#include "support/library.hpp"

namespace gpushim::hip {

// Loads and starts the runtime, and says what came of it. That takes tens of milliseconds and brings in an LLVM, so on
// a node with no AMD device it is done only if HIP was `asked_for` by name.
backend::Probe probe(bool asked_for, Attempts& attempts);

}  // namespace gpushim::hip
