/* Handles, statuses and messages. */
#ifndef GPUSHIM_BASE_H
#define GPUSHIM_BASE_H

#include <stddef.h>
#include <stdint.h>

/* With noplt, a call goes straight to the library, which saves a jump. */
#ifdef __has_attribute
#if __has_attribute(noplt)
#define GPUSHIM_ATTRIBUTES __attribute__((visibility("default"), noplt))
#endif
#endif
#ifndef GPUSHIM_ATTRIBUTES
#define GPUSHIM_ATTRIBUTES __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
#define GPUSHIM_API extern "C" GPUSHIM_ATTRIBUTES
#else
#define GPUSHIM_API extern GPUSHIM_ATTRIBUTES
#endif

typedef struct gpushim_stream_handle* gpushim_stream;
typedef struct gpushim_event_handle* gpushim_event;
typedef struct gpushim_module_handle* gpushim_module;
typedef struct gpushim_kernel_handle* gpushim_kernel;
typedef struct gpushim_buffer_handle* gpushim_buffer;
typedef struct gpushim_field_pool_handle* gpushim_field_pool;

/* The numbers never change. Later releases may add more. */
typedef int32_t gpushim_status;
enum {
  GPUSHIM_OK = 0,
  GPUSHIM_ERROR_INVALID_VALUE = 1,      /* a NULL, negative or otherwise impossible argument */
  GPUSHIM_ERROR_INVALID_HANDLE = 2,     /* NULL, released, or of another type */
  GPUSHIM_ERROR_INVALID_SETTING = 3,    /* a GPUSHIM_ environment variable is not understood */
  GPUSHIM_ERROR_INVALID_STATE = 4,      /* not at this point: an unallocated buffer, a second back end */
  GPUSHIM_ERROR_LIBRARY_MISSING = 5,    /* a driver or compiler was not found */
  GPUSHIM_ERROR_SYMBOL_MISSING = 6,     /* it was found, and lacks a function */
  GPUSHIM_ERROR_NO_DEVICE = 7,          /* no device, or none of that number */
  GPUSHIM_ERROR_DRIVER_UNUSABLE = 8,    /* a stub, too old, or broken */
  GPUSHIM_ERROR_NOT_SELECTED = 9,       /* the back end was not tried */
  GPUSHIM_ERROR_COMPILE_FAILED = 10,    /* the message holds the compiler's log */
  GPUSHIM_ERROR_INVALID_IMAGE = 11,     /* damaged, or not for this device */
  GPUSHIM_ERROR_NOT_FOUND = 12,         /* no such kernel or variable */
  GPUSHIM_ERROR_ARGUMENT_MISMATCH = 13, /* the packed arguments do not fit the kernel */
  GPUSHIM_ERROR_INVALID_LAUNCH = 14,    /* a grid, block or shared size that the kernel cannot have */
  GPUSHIM_ERROR_DEVICE_MISMATCH = 15,   /* handles of different devices in one call */
  GPUSHIM_ERROR_KERNEL_FAULT = 16,      /* a kernel failed; on a GPU that ruins the context for good */
  GPUSHIM_ERROR_OUT_OF_MEMORY = 17,
  GPUSHIM_ERROR_INVALID_POINTER = 18, /* freed already, or not from the matching allocator */
  GPUSHIM_ERROR_OUT_OF_RANGE = 19,    /* past the end of a block, buffer or view */
  GPUSHIM_ERROR_FILE = 20,            /* a file cannot be read or written */
  GPUSHIM_ERROR_LIMIT_EXCEEDED = 21,  /* input past a documented limit */
  GPUSHIM_ERROR_UNSUPPORTED = 22,     /* not on this back end, driver or device */
  GPUSHIM_ERROR_FORKED = 23,          /* the parent process had opened the GPU */
  GPUSHIM_ERROR_VENDOR = 24,          /* any other failure of a vendor library; the message has its code */
  GPUSHIM_ERROR_INTERNAL = 25         /* a bug in gpushim */
};

/* The library's version, as "major.minor.patch". */
GPUSHIM_API const char* gpushim_version(void);

/* This thread's last failure in words: the call, the cause and, where known, the cure. Never NULL, and empty before
 * the first failure. Valid until this thread's next failure. */
GPUSHIM_API const char* gpushim_last_error(void);

/* For language bindings that find a mistake themselves: makes a copy of the message this thread's last failure, logs
 * it as a failed call, and returns the status. GPUSHIM_OK changes nothing. */
GPUSHIM_API gpushim_status gpushim_error_set(gpushim_status status, const char* message);

/* The constant's name, such as "GPUSHIM_ERROR_NO_DEVICE". Never NULL. */
GPUSHIM_API const char* gpushim_status_name(gpushim_status status);

/* Unless the status is GPUSHIM_OK, prints gpushim_last_error() to stderr and calls exit(1). */
GPUSHIM_API void gpushim_check(gpushim_status status);

typedef int32_t gpushim_log_level;
enum {
  GPUSHIM_LOG_OFF = 0,
  GPUSHIM_LOG_WARNING = 1, /* trouble that no status reports; the default */
  GPUSHIM_LOG_ERROR = 2,   /* also every call that fails */
  GPUSHIM_LOG_INFO = 3     /* also what is loaded, chosen and compiled */
};

/* Runs on the thread that has something to say, and must not call gpushim. */
typedef void (*gpushim_log_callback)(gpushim_log_level level, const char* message, void* user);

/* Sends messages up to `level` to the callback, or to stderr if it is NULL. Overrides GPUSHIM_LOG. */
GPUSHIM_API gpushim_status gpushim_log_set(gpushim_log_level level, gpushim_log_callback callback, void* user);

#endif
