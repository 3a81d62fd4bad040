// The built-in headers that only the host has.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "options.hpp"

namespace gpushim::hostc {

// Lines that include the prelude, without the parts that the source cannot be using. Those are most of its parsing.
std::string include_prelude(std::string_view source, const Options& options);

// The names and contents of toolkit headers whose features the host lacks. Including one is an error that says so.
std::vector<std::pair<std::string, std::string>> refused_headers();

}  // namespace gpushim::hostc
