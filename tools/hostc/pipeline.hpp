// The order of the passes.
#pragma once

#include "options.hpp"
#include "support/program.hpp"

namespace gpushim::hostc {

// The input is source, or a recipe if the options say to specialise.
Program compile(const std::string& input, const Options& options);

}  // namespace gpushim::hostc
