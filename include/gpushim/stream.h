/* Streams and events. Each belongs to the device of the thread that made it. */
#ifndef GPUSHIM_STREAM_H
#define GPUSHIM_STREAM_H

#include "base.h"

enum { GPUSHIM_STREAM_NON_BLOCKING = 1 /* not ordered against the default stream */ };

/* As in CUDA, 0 is the ordinary priority and lower numbers are more urgent. It is clamped to the device's range. */
GPUSHIM_API gpushim_status gpushim_stream_create(uint32_t flags, int priority, gpushim_stream* stream);

/* A handle for another library's cudaStream_t or hipStream_t, in the primary context of this thread's device. The
 * native stream stays that library's, and must outlive the handle. */
GPUSHIM_API gpushim_status gpushim_stream_wrap(void* native, gpushim_stream* stream);

/* Releases the handle. Work already on the stream still runs. */
GPUSHIM_API gpushim_status gpushim_stream_destroy(gpushim_stream stream);

/* Waits for the stream's work. Kernel faults surface here. */
GPUSHIM_API gpushim_status gpushim_stream_sync(gpushim_stream stream);

/* Sets `done` to 1 if all of the stream's work has finished, else to 0. */
GPUSHIM_API gpushim_status gpushim_stream_query(gpushim_stream stream, int* done);

/* Later work on the stream waits for the event's last recording, which may be on another device. */
GPUSHIM_API gpushim_status gpushim_stream_wait(gpushim_stream stream, gpushim_event event);

/* A name for messages and profiles. It is copied; the copy lasts until the stream is destroyed. */
GPUSHIM_API gpushim_status gpushim_stream_set_name(gpushim_stream stream, const char* name);
GPUSHIM_API gpushim_status gpushim_stream_name(gpushim_stream stream, const char** name);

/* The priority that the stream was given, and the number of its device. */
GPUSHIM_API gpushim_status gpushim_stream_priority(gpushim_stream stream, int* priority);
GPUSHIM_API gpushim_status gpushim_stream_device(gpushim_stream stream, int* device);

/* The cudaStream_t or hipStream_t, for cuFFT, NCCL and the like; NULL for the default stream and on the host. */
GPUSHIM_API gpushim_status gpushim_stream_native(gpushim_stream stream, void** native);

enum { GPUSHIM_EVENT_NO_TIMING = 1 /* cheaper, for ordering only */ };

GPUSHIM_API gpushim_status gpushim_event_create(uint32_t flags, gpushim_event* event);
GPUSHIM_API gpushim_status gpushim_event_destroy(gpushim_event event);

/* Marks the work so far on a stream of the event's device. An event that was never recorded counts as done. */
GPUSHIM_API gpushim_status gpushim_event_record(gpushim_event event, gpushim_stream stream);
GPUSHIM_API gpushim_status gpushim_event_sync(gpushim_event event);
GPUSHIM_API gpushim_status gpushim_event_query(gpushim_event event, int* done);

/* Waits for both events, which must be timed and recorded, and gives the time from one to the other. */
GPUSHIM_API gpushim_status gpushim_event_elapsed(gpushim_event first, gpushim_event last, double* milliseconds);

/* The cudaEvent_t or hipEvent_t; NULL on the host. */
GPUSHIM_API gpushim_status gpushim_event_native(gpushim_event event, void** native);

#endif
