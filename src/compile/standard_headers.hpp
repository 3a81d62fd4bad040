#pragma once

#include <vector>

#include "support/embedded.hpp"

namespace gpushim {

// Stand-ins for the usual includes, the same for every compiler. They are searched after the -I folders.
std::vector<EmbeddedFile> standard_headers();

}  // namespace gpushim
