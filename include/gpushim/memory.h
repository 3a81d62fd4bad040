/* Allocating, copying and filling memory. */
#ifndef GPUSHIM_MEMORY_H
#define GPUSHIM_MEMORY_H

#include "base.h"

/* Device memory from the pool, aligned to 256 bytes. Zero bytes give NULL.
 * With a stream, the block may be used on that stream at once, and elsewhere once ordered after it.
 * With NULL, it may be used anywhere at once. */
GPUSHIM_API gpushim_status gpushim_malloc(size_t bytes, gpushim_stream stream, void** address);

/* Returns a block to the pool. It waits for the device only if that takes the pool past its idle limit.
 * With a stream, all use of the block must be ordered before this point of that stream.
 * With NULL, the block is not reused until all earlier work on its device is done.
 * GPUSHIM_ERROR_INVALID_POINTER: it was freed already, or is not from gpushim_malloc. */
GPUSHIM_API gpushim_status gpushim_free(void* address, gpushim_stream stream);

/* Copies in the direction that the pointers imply, in order on the stream. The ranges must not overlap. On return a
 * host source may be reused and a host destination is filled, be it ordinary, pinned or managed memory.
 * GPUSHIM_ERROR_OUT_OF_RANGE: a range passes the end of its block; nothing is copied. */
GPUSHIM_API gpushim_status gpushim_copy(void* to, const void* from, size_t bytes, gpushim_stream stream);

/* The same, but host memory belongs to the copy until the stream is synchronised. */
GPUSHIM_API gpushim_status gpushim_copy_async(void* to, const void* from, size_t bytes, gpushim_stream stream);

enum { GPUSHIM_MAX_RANK = 7 };

/* Copies an array section of `rank` dimensions, in any order, with `extents` counted in elements. Strides are in bytes
 * and may be negative; `to` and `from` are the elements with all indices 0. NULL strides mean a packed array whose
 * first dimension is the fastest. In all else as gpushim_copy and gpushim_copy_async. */
GPUSHIM_API gpushim_status gpushim_copy_strided(void* to, const ptrdiff_t* to_strides, const void* from,
                                                const ptrdiff_t* from_strides, size_t element_bytes, int rank,
                                                const size_t* extents, gpushim_stream stream);
GPUSHIM_API gpushim_status gpushim_copy_strided_async(void* to, const ptrdiff_t* to_strides, const void* from,
                                                      const ptrdiff_t* from_strides, size_t element_bytes, int rank,
                                                      const size_t* extents, gpushim_stream stream);

/* Writes `count` copies of a value of 1, 2, 4, 8 or 16 bytes, in order on the stream. */
GPUSHIM_API gpushim_status gpushim_fill(void* address, const void* value, size_t value_bytes, size_t count,
                                        gpushim_stream stream);

/* Host memory that devices reach directly, aligned to 256 bytes. Freeing waits for the device's work. */
GPUSHIM_API gpushim_status gpushim_pinned_malloc(size_t bytes, void** address);
GPUSHIM_API gpushim_status gpushim_pinned_free(void* address);

/* Pins memory that the program already has, until it is unregistered. That waits for the device's work. */
GPUSHIM_API gpushim_status gpushim_pinned_register(void* address, size_t bytes);
GPUSHIM_API gpushim_status gpushim_pinned_unregister(void* address);

typedef int32_t gpushim_attach;
enum {
  GPUSHIM_ATTACH_GLOBAL = 1, /* any stream may use it */
  GPUSHIM_ATTACH_HOST = 2,   /* only the CPU, until it is attached otherwise */
  GPUSHIM_ATTACH_SINGLE = 4  /* only one created stream; for gpushim_managed_attach */
};

/* Memory that moves between host and device as it is used. Freeing waits for the device's work. */
GPUSHIM_API gpushim_status gpushim_managed_malloc(size_t bytes, gpushim_attach attach, void** address);
GPUSHIM_API gpushim_status gpushim_managed_free(void* address);

/* Changes who may use a whole managed block, in order on the stream. */
GPUSHIM_API gpushim_status gpushim_managed_attach(void* address, gpushim_attach attach, gpushim_stream stream);

/* Moves part of a managed block to a device, or to GPUSHIM_DEVICE_HOST, ahead of its use. */
GPUSHIM_API gpushim_status gpushim_managed_prefetch(const void* address, size_t bytes, int device,
                                                    gpushim_stream stream);

typedef int32_t gpushim_memory_kind;
enum {
  GPUSHIM_MEMORY_ORDINARY = 0, /* host memory that no back end knows */
  GPUSHIM_MEMORY_DEVICE = 1,
  GPUSHIM_MEMORY_PINNED = 2,
  GPUSHIM_MEMORY_MANAGED = 3
};

typedef struct {
  size_t size; /* set this to sizeof(gpushim_pointer_info) */
  gpushim_memory_kind kind;
  int32_t device; /* GPUSHIM_DEVICE_HOST for ordinary memory */
  void* base;     /* the block that holds the address; NULL and 0 for ordinary memory */
  size_t bytes;
} gpushim_pointer_info;

/* What any address is, another library's too. GPUSHIM_ERROR_INVALID_POINTER if it lies idle in the pool. */
GPUSHIM_API gpushim_status gpushim_pointer_query(const void* address, gpushim_pointer_info* info);

typedef struct {
  size_t size;       /* set this to sizeof(gpushim_pool_info) */
  size_t in_use;     /* bytes in live blocks, each rounded up as the pool does */
  size_t idle;       /* bytes held for reuse */
  size_t peak;       /* the most that in_use has been */
  size_t idle_limit; /* beyond this, idle memory goes back to the driver */
} gpushim_pool_info;

/* The pool of a device. */
GPUSHIM_API gpushim_status gpushim_pool_query(int device, gpushim_pool_info* info);

/* Waits for the device's work, and gives idle memory back to the driver until at most `keep_bytes` are left, or what
 * is left shares its driver allocation with live blocks. */
GPUSHIM_API gpushim_status gpushim_pool_trim(int device, size_t keep_bytes);

/* The default is a sixteenth of the device's memory, divided by the MPI ranks that share the device. */
GPUSHIM_API gpushim_status gpushim_pool_set_limit(int device, size_t idle_bytes);

#endif
