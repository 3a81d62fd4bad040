#pragma once

#include <string>

#include "options.hpp"

namespace gpushim::hostc {

// Runs the one pass that the options name on textual IR, for tests. Those that need a gang get one of a row of 8 lanes.
std::string run_pass(const std::string& input, const Options& options);

}  // namespace gpushim::hostc
