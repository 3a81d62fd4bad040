// What code is compiled for.
#pragma once

#include <string>

#include "gpushim/device.h"

namespace gpushim {

struct Target {
  gpushim_backend backend = GPUSHIM_BACKEND_HOST;  // CUDA, HIP or HOST
  std::string architecture;                        // as in Program::target
  // For a device that is present: its driver's version, which limits the compiler, and leave to emit PTX for an
  // older architecture if the compiler does not know this one. 0 asks for exactly the architecture.
  int driver_version = 0;
};

}  // namespace gpushim
