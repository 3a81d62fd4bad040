#pragma once

#include <string>

namespace gpushim {

// Reserves room that is about to be filled. Asking for all its pages at once is several times quicker than a fault for
// each, and such faults are most of the time that loading a large image takes.
void reserve_pages(std::string& bytes, std::size_t size);

}  // namespace gpushim
