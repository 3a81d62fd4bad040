#pragma once

#include <memory>

#include "backends/host/host.hpp"

namespace gpushim::host {

std::unique_ptr<backend::Module> load_module(Program program, Specializer specializer);

}  // namespace gpushim::host
