// The command line, which docs/host-compiler.md describes.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace gpushim::hostc {

using BlockSize = std::array<uint32_t, 3>;  // zeros stand for any size

struct Options {
  std::string name = "kernel.cu";
  std::vector<std::string> macros;  // -D and -U, in their order
  std::vector<std::string> clang_flags;
  std::vector<std::string> kernels;
  std::string cpu;
  std::vector<BlockSize> blocks;
  std::string specialize;
  std::string pass;
  bool keep_recipe = true;
  bool print_ir = false;
  bool version = false;
};

Options parse_options(std::span<char* const> arguments);

}  // namespace gpushim::hostc
