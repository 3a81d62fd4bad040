/* Buffers: device memory that knows its size. A buffer is unallocated, or has a size, which may be 0.
 * Offsets count from 0. A range past the end is GPUSHIM_ERROR_OUT_OF_RANGE, and using the memory of an unallocated
 * buffer is GPUSHIM_ERROR_INVALID_STATE. A call that fails leaves the buffer as it was. */
#ifndef GPUSHIM_BUFFER_H
#define GPUSHIM_BUFFER_H

#include "base.h"

/* A new, unallocated buffer. */
GPUSHIM_API gpushim_status gpushim_buffer_create(gpushim_buffer* buffer);

/* Releases the handle of a buffer or view, and frees a buffer's memory as gpushim_free does. */
GPUSHIM_API gpushim_status gpushim_buffer_destroy(gpushim_buffer buffer, gpushim_stream stream);

/* Gives an unallocated buffer memory, as gpushim_malloc does. */
GPUSHIM_API gpushim_status gpushim_buffer_allocate(gpushim_buffer buffer, size_t bytes, gpushim_stream stream);

/* Makes an unallocated buffer stand for an array of the program's, which must outlive that. On a GPU it is a copy,
 * uploaded now; on the host it is the array itself. Upload from and download to the array to keep the two alike: on
 * the host those calls then cost nothing. */
GPUSHIM_API gpushim_status gpushim_buffer_map(gpushim_buffer buffer, void* array, size_t bytes, gpushim_stream stream);

/* Makes the buffer unallocated, if it is not. */
GPUSHIM_API gpushim_status gpushim_buffer_free(gpushim_buffer buffer, gpushim_stream stream);

enum {
  GPUSHIM_ENSURE_DISCARD = 1,   /* growth need not keep the contents */
  GPUSHIM_ENSURE_ZERO_TAIL = 2, /* growth zeroes all from the old size to the new */
  GPUSHIM_ENSURE_ZERO_ALL = 4   /* every call zeroes the first `bytes`, so growth keeps nothing */
};

/* Grows the buffer to `bytes` if it is smaller or unallocated. It never shrinks. */
GPUSHIM_API gpushim_status gpushim_buffer_ensure(gpushim_buffer buffer, size_t bytes, uint32_t flags,
                                                 gpushim_stream stream);

/* A buffer handle for part of another; release it with gpushim_buffer_destroy. Once the parent has grown or been
 * freed, every use of the view is GPUSHIM_ERROR_INVALID_STATE. */
GPUSHIM_API gpushim_status gpushim_buffer_view(gpushim_buffer parent, size_t offset, size_t bytes,
                                               gpushim_buffer* view);

/* 1 or 0; and the size, which is 0 if it is unallocated. */
GPUSHIM_API gpushim_status gpushim_buffer_allocated(gpushim_buffer buffer, int* allocated);
GPUSHIM_API gpushim_status gpushim_buffer_size(gpushim_buffer buffer, size_t* bytes);

/* The device address of the whole buffer, or of a range that must lie in it. Good until it grows or is freed. */
GPUSHIM_API gpushim_status gpushim_buffer_address(gpushim_buffer buffer, void** address);
GPUSHIM_API gpushim_status gpushim_buffer_range(gpushim_buffer buffer, size_t offset, size_t bytes, void** address);

/* gpushim_fill within the buffer. */
GPUSHIM_API gpushim_status gpushim_buffer_zero(gpushim_buffer buffer, size_t offset, size_t bytes,
                                               gpushim_stream stream);
GPUSHIM_API gpushim_status gpushim_buffer_fill(gpushim_buffer buffer, size_t offset, const void* value,
                                               size_t value_bytes, size_t count, gpushim_stream stream);

/* gpushim_copy and gpushim_copy_async within the buffer. */
GPUSHIM_API gpushim_status gpushim_buffer_upload(gpushim_buffer buffer, size_t offset, const void* from, size_t bytes,
                                                 gpushim_stream stream);
GPUSHIM_API gpushim_status gpushim_buffer_upload_async(gpushim_buffer buffer, size_t offset, const void* from,
                                                       size_t bytes, gpushim_stream stream);
GPUSHIM_API gpushim_status gpushim_buffer_download(gpushim_buffer buffer, size_t offset, void* to, size_t bytes,
                                                   gpushim_stream stream);
GPUSHIM_API gpushim_status gpushim_buffer_download_async(gpushim_buffer buffer, size_t offset, void* to, size_t bytes,
                                                         gpushim_stream stream);
GPUSHIM_API gpushim_status gpushim_buffer_copy(gpushim_buffer to, size_t to_offset, gpushim_buffer from,
                                               size_t from_offset, size_t bytes, gpushim_stream stream);

#endif
