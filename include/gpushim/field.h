/* A pool of equal blocks for the 3-D fields of a solver. A field is a buffer with an id and a shape: every buffer call
 * takes one, except those that allocate or free. */
#ifndef GPUSHIM_FIELD_H
#define GPUSHIM_FIELD_H

#include "base.h"

typedef gpushim_buffer gpushim_field;

/* Shapes, with the first extent the fastest, nx and ny padded, and W the pool's width. */
typedef int32_t gpushim_direction;
enum {
  GPUSHIM_DIRECTION_X = 1,        /* (W, nx, ny * nz / W) */
  GPUSHIM_DIRECTION_Y = 2,        /* (W, ny, nx * nz / W) */
  GPUSHIM_DIRECTION_Z = 3,        /* (W, nz, nx * ny / W) */
  GPUSHIM_DIRECTION_CARTESIAN = 4 /* (nx, ny, nz) */
};

typedef struct {
  size_t size; /* set this to sizeof(gpushim_field_pool_info) */
  size_t padded[3];
  size_t width;
  size_t element_bytes;
  size_t blocks; /* made so far, in use or free */
} gpushim_field_pool_info;

typedef struct {
  size_t size; /* set this to sizeof(gpushim_field_info) */
  size_t shape[3];
  size_t element_bytes;
  int32_t id; /* of the block, from 1 */
  gpushim_direction direction;
  int32_t location; /* the program's own note of where the data lie, such as vertices or cells; 0 at first */
} gpushim_field_info;

/* A pool on this thread's device. nx and ny are padded to a multiple of `width`; 0 means 32 on a GPU and 16 on the
 * host. */
GPUSHIM_API gpushim_status gpushim_field_pool_create(size_t nx, size_t ny, size_t nz, size_t element_bytes,
                                                     size_t width, gpushim_field_pool* pool);

/* Frees every block. Fields that were not released become invalid handles. */
GPUSHIM_API gpushim_status gpushim_field_pool_destroy(gpushim_field_pool pool);

GPUSHIM_API gpushim_status gpushim_field_pool_query(gpushim_field_pool pool, gpushim_field_pool_info* info);

/* The ids of the free blocks, the next to be taken first. `count` gets their number, and `ids` at most `capacity`. */
GPUSHIM_API gpushim_status gpushim_field_pool_free_ids(gpushim_field_pool pool, int32_t* ids, size_t capacity,
                                                       size_t* count);

/* Takes the block released last, or makes one, for use on the stream. If that block was released on another stream,
 * the call first waits for the device. */
GPUSHIM_API gpushim_status gpushim_field_get(gpushim_field_pool pool, gpushim_direction direction,
                                             gpushim_stream stream, gpushim_field* field);

/* Gives the block back, after its last use on the stream, and releases the handle. */
GPUSHIM_API gpushim_status gpushim_field_release(gpushim_field field, gpushim_stream stream);

GPUSHIM_API gpushim_status gpushim_field_query(gpushim_field field, gpushim_field_info* info);

/* None of these moves data. A direction sets its shape too. Any other shape must fit in the block. */
GPUSHIM_API gpushim_status gpushim_field_set_direction(gpushim_field field, gpushim_direction direction);
GPUSHIM_API gpushim_status gpushim_field_set_shape(gpushim_field field, size_t n1, size_t n2, size_t n3);
GPUSHIM_API gpushim_status gpushim_field_set_location(gpushim_field field, int32_t location);

#endif
