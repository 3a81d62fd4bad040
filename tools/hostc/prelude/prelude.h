// Included before every source. Each file of this folder is served as <gpushim-prelude/NAME>.
//
// It declares what NVRTC has built in, so that a source means the same to both. Every compile parses all of it, in
// C++11 or later. Its own names are in namespace __gpushim, and its macros end here.
#pragma once
#pragma clang system_header

#include "primitives.h"

#define GPUSHIM_INLINE __device__ inline

// clang-format off: each builds on those before it.
#include "vector_types.h"
#include "builtins.h"
#include "runtime.h"
#include "integers.h"
#include "maths.h"
#include "special_functions.h"
#include "rounding.h"
#include "atomics.h"
#include "warp.h"
#include "refused.h"
// clang-format on

#undef GPUSHIM_INLINE
