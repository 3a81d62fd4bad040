/* Batches: put gpushim_batch_begin and gpushim_batch_end round a time step, and its launches, fills and
 * device-to-device copies on that stream are recorded and submitted as one graph. gpushim recognises a sequence that it
 * has seen, and patches the arguments and grids that changed.
 *
 * gpushim calls give what they give without a batch: whatever needs the recorded work first submits it, and a bad
 * launch is reported at its own call. Other libraries cannot do that, so call gpushim_batch_flush before one of them
 * works on the default stream or on a stream ordered against the batch's. On the host a batch changes nothing. */
#ifndef GPUSHIM_BATCH_H
#define GPUSHIM_BATCH_H

#include "base.h"

/* A batch belongs to its stream, and takes in every thread's work there. Batches nest, and the outermost end submits.
 * An end with no begin is GPUSHIM_ERROR_INVALID_STATE. */
GPUSHIM_API gpushim_status gpushim_batch_begin(gpushim_stream stream);
GPUSHIM_API gpushim_status gpushim_batch_end(gpushim_stream stream);

/* Submits what has been recorded, without waiting for it. The batch stays open. */
GPUSHIM_API gpushim_status gpushim_batch_flush(gpushim_stream stream);

/* A stream that was wrapped, or whose native handle was taken, records nothing unless `allowed` is 1. With that, the
 * program promises to call gpushim_batch_flush before each use of the native stream inside a batch. */
GPUSHIM_API gpushim_status gpushim_batch_allow_shared(gpushim_stream stream, int allowed);

#endif
