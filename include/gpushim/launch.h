/* Packing arguments and launching kernels. */
#ifndef GPUSHIM_LAUNCH_H
#define GPUSHIM_LAUNCH_H

#include <stdbool.h>

#include "base.h"

typedef struct {
  uint32_t x, y, z;
} gpushim_dim3;

static inline gpushim_dim3 gpushim_dim3_make(uint32_t x, uint32_t y, uint32_t z) {
  gpushim_dim3 size = {x, y, z};
  return size;
}

/* GPUSHIM_DIM3(4) is {4, 1, 1}, and GPUSHIM_DIM3(4, 2) is {4, 2, 1}. */
#define GPUSHIM_DIM3(...) GPUSHIM_DIM3_FIRST_THREE(__VA_ARGS__, 1, 1, 1)
#define GPUSHIM_DIM3_FIRST_THREE(x, y, z, ...) gpushim_dim3_make(x, y, z)

enum { GPUSHIM_MAX_ARGS = 128, GPUSHIM_MAX_ARG_BYTES = 4096 };

/* Copies of a kernel's arguments. It owns nothing, so it may be copied, dropped and launched many times. */
typedef struct {
  uint64_t opaque[674];
} gpushim_kernel_args;

/* Empties the pack. Call it first. */
GPUSHIM_API void gpushim_args_init(gpushim_kernel_args* args);

/* Each appends one argument. Unsigned integers go through the signed call of their size. Nothing is converted, and
 * mistakes, overflow included, are reported by the launch. */
GPUSHIM_API void gpushim_args_bool(gpushim_kernel_args* args, bool value);
GPUSHIM_API void gpushim_args_i8(gpushim_kernel_args* args, int8_t value);
GPUSHIM_API void gpushim_args_i16(gpushim_kernel_args* args, int16_t value);
GPUSHIM_API void gpushim_args_i32(gpushim_kernel_args* args, int32_t value);
GPUSHIM_API void gpushim_args_i64(gpushim_kernel_args* args, int64_t value);
GPUSHIM_API void gpushim_args_f32(gpushim_kernel_args* args, float value);
GPUSHIM_API void gpushim_args_f64(gpushim_kernel_args* args, double value);
GPUSHIM_API void gpushim_args_ptr(gpushim_kernel_args* args, const void* value);

/* A struct, vector or complex number by value. `alignment` is the caller's, a power of two; the kernel's own decides
 * where the value goes. */
GPUSHIM_API void gpushim_args_struct(gpushim_kernel_args* args, const void* value, size_t bytes, size_t alignment);

/* A pointer to a buffer, view or field. The address is looked up at each launch, so the pack stays right when the
 * buffer grows, and the launch fails if it is unallocated, released or on another device. */
GPUSHIM_API void gpushim_args_buffer(gpushim_kernel_args* args, gpushim_buffer buffer);

/* Starts a kernel. `args` may be NULL if it takes none.
 * GPUSHIM_ERROR_ARGUMENT_MISMATCH: the count or a size is not the kernel's, or a kind (integer, float, pointer,
 * struct) wherever the compiler or image tells it.
 * GPUSHIM_ERROR_INVALID_LAUNCH: the block is empty or too large, or the grid is too large or is (x, 0, 0) with x above
 * 0, as {.x = 4} gives. Any other empty grid does nothing and succeeds.
 * Dynamic shared memory may be as large as the device allows, with no further call. */
GPUSHIM_API gpushim_status gpushim_launch(gpushim_kernel kernel, gpushim_dim3 grid, gpushim_dim3 block,
                                          size_t shared_bytes, gpushim_stream stream, const gpushim_kernel_args* args);

#endif
