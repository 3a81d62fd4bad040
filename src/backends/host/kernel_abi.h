/* The interface between kernels compiled for the CPU and the library that runs them.
 *
 * An image is an ELF shared object that needs only glibc and exports one symbol, a gpushim_host_module named
 * GPUSHIM_HOST_MODULE_SYMBOL. Bundles store images, so every later release must run version 1 as it stands here. */
#ifndef GPUSHIM_HOST_KERNEL_ABI_H
#define GPUSHIM_HOST_KERNEL_ABI_H

/* NOLINTBEGIN(modernize-*, performance-enum-size): this header is C. */
#include <stdint.h>

#define GPUSHIM_HOST_MODULE_SYMBOL "gpushim_host_module"

enum {
  GPUSHIM_HOST_ABI_VERSION = 1,
  GPUSHIM_HOST_MAX_THREADS = 1024,       /* in a block */
  GPUSHIM_HOST_SCRATCH_ALIGNMENT = 1024, /* bytes */
};

/* Why a thread stopped. For a trap the three strings are NULL. */
typedef struct gpushim_host_failure {
  const char* assertion;
  const char* file;
  const char* function;
  uint32_t line;
  uint32_t block[3];
  uint32_t thread[3];
} gpushim_host_failure;

/* One launch, read by all its workers. */
typedef struct gpushim_host_launch {
  uint32_t grid[3];
  uint32_t block[3];
  uint64_t dynamic_shared_bytes;
  /* Each argument at its Parameter's offset. Any alignment will do. */
  const void* parameters;
  /* A thread's printf. The arguments are promoted as for any variadic call, and each is aligned to its size.
   * `arguments` is NULL if there are none. The kernel gets the result. */
  int32_t (*print)(const struct gpushim_host_launch* launch, const char* format, const void* arguments);
  /* A failed assert or a trap. It must not return: it throws through the entry, which has unwind tables and owns
   * nothing, or leaves by longjmp. */
  void (*fail)(const struct gpushim_host_launch* launch, const gpushim_host_failure* failure);
  void* user; /* the library's own */
} gpushim_host_launch;

/* One compiled form of a kernel. All forms of a kernel give the same results. */
typedef struct gpushim_host_variant {
  uint32_t block[3]; /* the only block size that it runs, or zeros for any */
  uint32_t reserved;
  /* The scratch memory that one worker needs for shared memory of both kinds and for threads' private data.
   * Reads only `block` and `dynamic_shared_bytes`. */
  uint64_t (*scratch_bytes)(const gpushim_host_launch* launch);
  /* Runs blocks first <= b < end, where b = x + grid[0] * (y + grid[1] * z), on the calling thread. Long ranges run
   * faster than many short ones. `scratch` is this worker's alone; its contents matter neither before nor after. */
  void (*run)(const gpushim_host_launch* launch, uint64_t first, uint64_t end, void* scratch);
} gpushim_host_variant;

typedef struct gpushim_host_kernel {
  const char* symbol;
  const gpushim_host_variant* variants; /* in an original image, the first runs any block size */
  uint32_t variant_count;
  uint32_t max_threads; /* from __launch_bounds__, or else GPUSHIM_HOST_MAX_THREADS */
  uint64_t static_shared_bytes;
} gpushim_host_kernel;

/* A __device__, __constant__ or __managed__ variable. */
typedef struct gpushim_host_variable {
  const char* symbol;
  void* address;
  uint64_t bytes;
} gpushim_host_variable;

/* An original image is compiled from source and owns the variables. A specialised image is compiled later from the
 * original's `recipe`, holds further variants of one kernel, and uses the original's variables. */
typedef struct gpushim_host_module {
  uint32_t version; /* GPUSHIM_HOST_ABI_VERSION */
  uint32_t kernel_count;
  const gpushim_host_kernel* kernels; /* in the order of Program::kernels */
  /* In a specialised image this table is writable and has the original's order. The loader copies each address from
   * the original before the first launch, and keeps the original loaded. */
  gpushim_host_variable* variables;
  uint64_t variable_count;
  const char* recipe; /* the input of `gpushim-hostc --specialize`; NULL if there can be no further variants */
  uint64_t recipe_bytes;
} gpushim_host_module;
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
