// Source files that put a bundle into a program.
#pragma once

#include <string>
#include <string_view>

namespace gpushim::command {

// The name that was asked for, checked, or else one made from the output's. It is fit for both C and Fortran.
std::string choose_symbol(const std::string& asked, const std::string& output);

// Defines SYMBOL_data() and SYMBOL_size().
std::string c_source(const std::string& symbol, std::string_view bundle);
std::string c_header(const std::string& symbol);

// The module SYMBOL, with the function SYMBOL_bytes().
std::string fortran_module(const std::string& symbol);

}  // namespace gpushim::command
