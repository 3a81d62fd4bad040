// What a mangled symbol says about a kernel or variable.
#pragma once

#include <string>
#include <vector>

#include "support/program.hpp"

namespace gpushim {

// All that the demangler makes of it; the symbol itself if that is nothing.
std::string readable_symbol(const std::string& symbol);

struct Demangled {
  std::string name;        // with no return type, and no namespace that the source does not have
  std::string parameters;  // with their parentheses; empty for a variable
};
Demangled demangle(const std::string& symbol);

// "ns::scale<float>" and "ns::scale<float>(int, float*)". An unmangled symbol stays as it is.
std::string source_name(const std::string& symbol);
std::string signature(const std::string& symbol);

// As the user asked for it with --kernel, or else as the source has it.
inline std::string shown_name(const KernelInfo& kernel) {
  return kernel.expressions.empty() ? source_name(kernel.symbol) : kernel.expressions.front();
}

// Of the class template that a function is a member of: "char" for `pair<int, char>::swap()`. Empty if there is none.
std::string last_template_argument(const std::string& symbol);

// Narrows each parameter's kinds to what its type in the symbol allows. An unmangled symbol changes nothing.
void narrow_kinds(std::vector<Parameter>& parameters, const std::string& symbol);

// A name for comparing, the same whatever spaces a user put in it.
std::string name_key(std::string name);

}  // namespace gpushim
