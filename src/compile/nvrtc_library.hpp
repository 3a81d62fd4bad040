// Finding and loading NVRTC.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "support/library.hpp"

namespace gpushim {

struct NvrtcLibrary {
  // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GPUSHIM_FUNCTION(member, required, symbol, parameters) int(*member) parameters = nullptr;
#include "compile/nvrtc_functions.def"
#undef GPUSHIM_FUNCTION

  std::string path;
  int major = 0;
  int minor = 0;
  std::vector<int> known_architectures;     // 90 for sm_90, in rising order
  std::vector<std::string> header_folders;  // of its toolkit, if that is installed
};

// The names to try with dlopen, best first. No major version is above `newest_major`.
std::vector<std::string> nvrtc_candidates(int newest_major);

// Loads each name once for the life of the process. Null, with the reason in `attempts`, if it cannot be used.
const NvrtcLibrary* load_nvrtc(const std::string& name, Attempts& attempts);

}  // namespace gpushim
