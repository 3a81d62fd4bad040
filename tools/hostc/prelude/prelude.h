// Included before every source. Each file of this folder is served as <gpushim-prelude/NAME>.
//
// It declares what NVRTC has built in, so that a source means the same to both. Every compile parses it anew, as
// C++11 or later. Its own names are in namespace __gpushim, and its macros end here.
#pragma once
#pragma clang system_header

#include "primitives.h"

#define GPUSHIM_INLINE __device__ inline

// Each builds on those before it.
// clang-format off
#include "vector_types.h"
#include "builtins.h"
#include "runtime.h"
#include "library.h"
#include "integers.h"
#include "maths.h"
#include "refused.h"
// clang-format on

// prelude_parts.cpp leaves these out if the source has none of their names. None of them uses another.
#ifndef __GPUSHIM_WITHOUT_ATOMICS
#include "atomics.h"
#endif
#ifndef __GPUSHIM_WITHOUT_ROUNDING
#include "rounding.h"
#endif
#ifndef __GPUSHIM_WITHOUT_SPECIAL_FUNCTIONS
#include "special_functions.h"
#endif
#ifndef __GPUSHIM_WITHOUT_WARP
#include "warp.h"
#endif

#undef GPUSHIM_INLINE
