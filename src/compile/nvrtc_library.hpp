// Finding and loading NVRTC.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "compile/rtc.hpp"
#include "support/function_ref.hpp"
#include "support/library.hpp"

namespace gpushim {

// What it takes to choose a copy of NVRTC. The cache keeps it, so that choosing loads nothing.
struct NvrtcFacts {
  std::string path;
  std::string fingerprint;
  int major = 0;
  int minor = 0;
  std::vector<int> known_architectures;  // 90 for sm_90, in rising order
};

struct NvrtcLibrary : NvrtcFacts, RtcApi {
  // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GPUSHIM_FUNCTION(member, required, symbol, parameters) int(*member) parameters = nullptr;
#include "compile/nvrtc_functions.def"
#undef GPUSHIM_FUNCTION
};

// Offers each copy that can be used, best first, until `accept` takes one. No major version is above `newest_major`,
// unless GPUSHIM_NVRTC names it. The copy on offer is the last of the attempts.
void search_nvrtc(int newest_major, Attempts& attempts, FunctionRef<bool(const NvrtcFacts&)> accept);

// Loads each file once for the life of the process.
const NvrtcLibrary& load_nvrtc(const std::string& path);

// Those of the toolkit that the library belongs to, if that is installed.
std::vector<std::string> nvrtc_header_folders(const std::string& path);

// Of the copy that this process has loaded from the path, or else of the file.
std::string nvrtc_fingerprint(const std::string& path);

}  // namespace gpushim
