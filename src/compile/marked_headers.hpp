// NVRTC cannot read a header that starts with a byte-order mark, as Windows editors save them. This gives it the user's
// headers from memory instead, without the mark.
#pragma once

#include <map>
#include <string>

#include "compile/options.hpp"

namespace gpushim {

// Contents by the names that the source and its headers include. Empty if no header has a mark. Throws if one has, and
// one name stands for two files, since headers in memory are found by name alone.
std::map<std::string, std::string> headers_without_marks(const std::string& source, const Options& options);

}  // namespace gpushim
