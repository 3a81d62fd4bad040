/* Named ranges, and finding the fastest shape for a launch. */
#ifndef GPUSHIM_PROFILE_H
#define GPUSHIM_PROFILE_H

#include "launch.h"

/* Ranges of this thread's time, which nest. They appear in GPUSHIM_PROFILE's report and trace, and as NVTX ranges in
 * Nsight. A pop with no push is GPUSHIM_ERROR_INVALID_STATE. */
GPUSHIM_API gpushim_status gpushim_range_push(const char* name);
GPUSHIM_API gpushim_status gpushim_range_pop(void);

typedef struct {
  gpushim_dim3 grid;
  gpushim_dim3 block;
  size_t shared_bytes;
} gpushim_shape;

/* Times a launch with each shape, and gives the index of the fastest. `milliseconds`, unless NULL, gets a time for each
 * shape, or -1 for one that the kernel cannot have.
 *
 * The program's data is as it was afterwards: the module's variables and every block that the arguments point to are
 * saved in host memory and put back after each run, and so are gpushim's blocks that those in turn point to. No other
 * stream may use them meanwhile. A pointer to memory of unknown size is GPUSHIM_ERROR_INVALID_POINTER. */
GPUSHIM_API gpushim_status gpushim_kernel_tune(gpushim_kernel kernel, const gpushim_shape* shapes, size_t count,
                                               gpushim_stream stream, const gpushim_kernel_args* args, size_t* fastest,
                                               double* milliseconds);

#endif
