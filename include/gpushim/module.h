/* Modules and their kernels. A module belongs to the device of the thread that made it. */
#ifndef GPUSHIM_MODULE_H
#define GPUSHIM_MODULE_H

#include "base.h"

/* Compiles CUDA C++ for this thread's device and loads it. On GPUSHIM_ERROR_COMPILE_FAILED, gpushim_last_error() has
 * the compiler's log. Results are cached on disk. The options are the same on every back end:
 *   -DNAME, -DNAME=VALUE, -UNAME   macros
 *   -IDIR                          a folder of headers
 *   --std=c++17                    also c++11, c++14 and c++20; c++17 is the default
 *   --fast-math                    faster and less exact single-precision arithmetic
 *   --kernel=EXPR                  instantiates a template kernel, which is then found by that text
 *   --name=FILE                    the source's name in the log; quoted includes are looked for beside it
 *   --nvrtc=FLAG, --hiprtc=FLAG, --hostc=FLAG   a flag for that compiler only */
GPUSHIM_API gpushim_status gpushim_module_compile(const char* source, const char* const* options, size_t option_count,
                                                  gpushim_module* module);
GPUSHIM_API gpushim_status gpushim_module_compile_file(const char* path, const char* const* options,
                                                       size_t option_count, gpushim_module* module);

/* Loads PTX (with or without a final NUL), a cubin, a fatbin, an AMD code object or a gpushim bundle. The image is
 * not needed afterwards. One that is cut short or is for another device gives GPUSHIM_ERROR_INVALID_IMAGE.
 * An image is code: trust one as you would a shared library. */
GPUSHIM_API gpushim_status gpushim_module_load(const void* image, size_t bytes, gpushim_module* module);
GPUSHIM_API gpushim_status gpushim_module_load_file(const char* path, gpushim_module* module);

/* Waits for the device's work, then releases the module, its kernels and its variables. */
GPUSHIM_API gpushim_status gpushim_module_unload(gpushim_module module);

/* The compiler's warnings; empty if there were none. Valid until the module is unloaded. */
GPUSHIM_API gpushim_status gpushim_module_log(gpushim_module module, const char** log);

/* Finds a kernel by its source name ("scale", "ns::scale"), its --kernel= text, its signature if it is overloaded
 * ("scale(int, float*)") or its symbol. GPUSHIM_ERROR_NOT_FOUND lists those that exist. The handle needs no release,
 * and asking again gives the same one. */
GPUSHIM_API gpushim_status gpushim_module_get_kernel(gpushim_module module, const char* name, gpushim_kernel* kernel);

/* The device address and size of a __device__ or __constant__ variable, for gpushim_copy. Either may be NULL. */
GPUSHIM_API gpushim_status gpushim_module_get_global(gpushim_module module, const char* name, void** address,
                                                     size_t* bytes);

typedef int32_t gpushim_kernel_attribute;
enum {
  GPUSHIM_KERNEL_MAX_THREADS_PER_BLOCK = 0, /* after __launch_bounds__ and register use */
  GPUSHIM_KERNEL_STATIC_SHARED_BYTES = 1,
  GPUSHIM_KERNEL_MAX_DYNAMIC_SHARED_BYTES = 2,
  GPUSHIM_KERNEL_CONSTANT_BYTES = 3,
  GPUSHIM_KERNEL_LOCAL_BYTES = 4, /* for each thread */
  GPUSHIM_KERNEL_REGISTERS = 5,   /* for each thread */
  GPUSHIM_KERNEL_PARAMETERS = 6   /* how many it takes */
};

/* One of the above; 0 where it has no meaning for the device. */
GPUSHIM_API gpushim_status gpushim_kernel_get_attribute(gpushim_kernel kernel, gpushim_kernel_attribute attribute,
                                                        int64_t* value);

/* A number of threads for a block that keeps the device busy, given the block's dynamic shared memory. */
GPUSHIM_API gpushim_status gpushim_kernel_suggest_block(gpushim_kernel kernel, size_t shared_bytes, uint32_t* threads);

/* The CUfunction or hipFunction_t; NULL on the host. */
GPUSHIM_API gpushim_status gpushim_kernel_native(gpushim_kernel kernel, void** native);

#endif
