// NVTX ranges, with no NVTX library: a tool such as Nsight names a library of its own in NVTX_INJECTION64_PATH, and
// that fills in a table of functions for whoever asks.
#pragma once

namespace gpushim {

struct Nvtx {
  int (*push)(const char* name) = nullptr;
  int (*pop)() = nullptr;
};

// Both are null unless a tool is watching.
const Nvtx& nvtx();

}  // namespace gpushim
