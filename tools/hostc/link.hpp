#pragma once

#include <string>
#include <vector>

namespace gpushim::hostc {

// Links one object into a shared object that depends on the named libraries, which need not exist on this machine.
std::string link_image(const std::string& object, const std::vector<std::string>& libraries);

}  // namespace gpushim::hostc
