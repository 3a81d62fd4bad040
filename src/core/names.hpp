// What a mangled symbol says about a kernel or variable.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gpushim {

// "ns::scale<float>" and "ns::scale<float>(int, float*)". An unmangled symbol stays as it is.
std::string source_name(const std::string& symbol);
std::string signature(const std::string& symbol);

// For each parameter, the kinds that its type may be. Empty for an unmangled symbol.
std::vector<std::uint8_t> parameter_kinds(const std::string& symbol);

// A name for comparing, the same whatever spaces a user put in it.
std::string name_key(std::string name);

}  // namespace gpushim
