// Makes files that are laid out as AMD's code objects are, with anything in place of the code.
#pragma once

#include <string>

#include "support/program.hpp"

namespace test {

// Has the program's kernels in its note, its globals and the `functions` as symbols, and its image in a section.
std::string write_code_object(const gpushim::Program& program, const std::vector<std::string>& functions = {});

}  // namespace test
