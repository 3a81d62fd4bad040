// The client of gpushim-hostc, the program that compiles kernels for the CPU.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "compile/compiler.hpp"

namespace gpushim {

// Starts nothing yet. Throws GPUSHIM_ERROR_LIBRARY_MISSING if the program is not installed.
std::unique_ptr<Compiler> find_hostc(const Target& target, Attempts& attempts);

// One kernel of a host image, compiled again from the image's recipe for one block size. It is a host::Specializer.
Program specialize_for_host(std::string_view recipe, const std::string& target, const std::string& symbol,
                            gpushim_dim3 block);

}  // namespace gpushim
