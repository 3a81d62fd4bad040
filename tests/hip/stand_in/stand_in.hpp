// A stand-in for libamdhip64, compiled against the real HIP headers of one ROCm version. It forwards each call to a
// CUDA driver, real or fake, and keeps HIP's habits where they differ from CUDA's. It reads:
//
//   STAND_IN_DRIVER        the CUDA driver; by default libcuda.so.1
//   STAND_IN_ARCHITECTURE  what the devices call themselves; by default gfx90a:sramecc+:xnack-
//   STAND_IN_VERSION       what hipRuntimeGetVersion says; by default that of the headers
//   STAND_IN_REMAPS        if set, the GPU sees registered memory at another address
//
// Its hiprtc compiles with NVRTC, and puts the PTX into a code object with real metadata.
#pragma once

namespace stand_in {

// The section of a code object that holds the PTX.
inline constexpr const char* kPtxSection = ".ptx";

}  // namespace stand_in
