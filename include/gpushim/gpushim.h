/* gpushim: run CUDA C++ kernels on whatever the node has. Include this header; it gathers the others.
 *
 * Rules for every function:
 *  - It may be called from any thread, and from exit handlers. The first call loads a back end.
 *  - It returns GPUSHIM_OK, or a status that gpushim_last_error() explains. Nothing throws or exits.
 *  - A handle that was released is refused with GPUSHIM_ERROR_INVALID_HANDLE. Releasing NULL does nothing.
 *  - Sizes are in bytes unless named otherwise. Zero is always allowed; a size above PTRDIFF_MAX is taken for a
 *    negative number and refused.
 *  - A NULL stream is the default stream of the kernel's, the pointer's or else the thread's device.
 */
#ifndef GPUSHIM_H
#define GPUSHIM_H

#include "base.h"
#include "batch.h"
#include "buffer.h"
#include "device.h"
#include "field.h"
#include "launch.h"
#include "memory.h"
#include "module.h"
#include "profile.h"
#include "stream.h"

#endif
