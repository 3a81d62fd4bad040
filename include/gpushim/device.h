/* Back ends and their devices. */
#ifndef GPUSHIM_DEVICE_H
#define GPUSHIM_DEVICE_H

#include "base.h"

typedef int32_t gpushim_backend;
enum {
  GPUSHIM_BACKEND_AUTO = 0, /* as GPUSHIM_BACKEND says; by default CUDA if it has a device, else HIP, else the host */
  GPUSHIM_BACKEND_GPU = 1,  /* CUDA or HIP, or fail */
  GPUSHIM_BACKEND_CUDA = 2,
  GPUSHIM_BACKEND_HIP = 3,
  GPUSHIM_BACKEND_HOST = 4
};

/* Chooses and loads a back end, as any other call would. Fails only if a setting is wrong, if the back end asked for
 * is not to be had, or if the node has a GPU that cannot be used. Makes no context. */
GPUSHIM_API gpushim_status gpushim_load(void);

/* 1 if the back end in use is a GPU, else 0. */
GPUSHIM_API int gpushim_gpu_available(void);

/* gpushim_load with the choice made by the program. Once a back end is in use, asking for another is
 * GPUSHIM_ERROR_INVALID_STATE. A choice that failed may be followed by another. */
GPUSHIM_API gpushim_status gpushim_backend_select(gpushim_backend backend);

/* The back end in use: CUDA, HIP or HOST. */
GPUSHIM_API gpushim_status gpushim_backend_get(gpushim_backend* backend);

/* What became of CUDA, HIP or HOST. Returns GPUSHIM_OK for the one in use, and for the others the status that they
 * were passed over with. `reason`, unless NULL, gets the words for it, which last as long as the process. */
GPUSHIM_API gpushim_status gpushim_backend_status(gpushim_backend backend, const char** reason);

/* Any function of the driver in use, by its exact name, such as "cuMemAlloc_v2". */
GPUSHIM_API gpushim_status gpushim_backend_symbol(const char* name, void** function);

/* Devices are numbered from 0. These two stand wherever a number does. */
enum {
  GPUSHIM_DEVICE_HOST = -1,   /* the CPU cores, also beside a GPU; on the host back end the same as 0 */
  GPUSHIM_DEVICE_CURRENT = -2 /* this thread's device */
};

/* How many devices the back end in use has. The host has one. */
GPUSHIM_API gpushim_status gpushim_device_count(int* count);

/* Makes this the thread's device, and its primary context the thread's current one. The first device that any thread
 * sets is also the default for threads that have none yet. */
GPUSHIM_API gpushim_status gpushim_device_set(int device);

/* This thread's device. A thread that set none gets, for good: the first that any thread set; else GPUSHIM_DEVICE;
 * else the device of its current context; else the node-local MPI rank modulo the device count; else 0. */
GPUSHIM_API gpushim_status gpushim_device_get(int* device);

/* Waits for all work on this thread's device, other libraries' work included. */
GPUSHIM_API gpushim_status gpushim_device_sync(void);

/* The device's name, and a description of several lines for printing. Both last as long as the process. */
GPUSHIM_API gpushim_status gpushim_device_name(int device, const char** name);
GPUSHIM_API gpushim_status gpushim_device_summary(int device, const char** summary);

typedef int32_t gpushim_device_attribute;
enum {
  GPUSHIM_DEVICE_IS_GPU = 0,
  GPUSHIM_DEVICE_COMPUTE_MAJOR = 1,
  GPUSHIM_DEVICE_COMPUTE_MINOR = 2,
  GPUSHIM_DEVICE_PROCESSORS = 3, /* multiprocessors, compute units or CPU threads */
  GPUSHIM_DEVICE_WARP_SIZE = 4,  /* warpSize in kernels: 32 on every device */
  GPUSHIM_DEVICE_MAX_THREADS_PER_BLOCK = 5,
  GPUSHIM_DEVICE_MAX_THREADS_PER_PROCESSOR = 6,
  GPUSHIM_DEVICE_MAX_BLOCK_X = 7,
  GPUSHIM_DEVICE_MAX_BLOCK_Y = 8,
  GPUSHIM_DEVICE_MAX_BLOCK_Z = 9,
  GPUSHIM_DEVICE_MAX_GRID_X = 10,
  GPUSHIM_DEVICE_MAX_GRID_Y = 11,
  GPUSHIM_DEVICE_MAX_GRID_Z = 12,
  GPUSHIM_DEVICE_MAX_SHARED_BYTES = 13, /* for one block, static and dynamic together */
  GPUSHIM_DEVICE_SHARED_BYTES_PER_PROCESSOR = 14,
  GPUSHIM_DEVICE_REGISTERS_PER_BLOCK = 15,
  GPUSHIM_DEVICE_CONSTANT_BYTES = 16,
  GPUSHIM_DEVICE_L2_BYTES = 17,
  GPUSHIM_DEVICE_MEMORY_BYTES = 18,
  GPUSHIM_DEVICE_CLOCK_KHZ = 19,
  GPUSHIM_DEVICE_MEMORY_CLOCK_KHZ = 20,
  GPUSHIM_DEVICE_MEMORY_BUS_BITS = 21,
  GPUSHIM_DEVICE_MANAGED_MEMORY = 22,     /* 1 if it has managed memory */
  GPUSHIM_DEVICE_CONCURRENT_MANAGED = 23, /* 1 if the CPU may touch that while kernels run */
  GPUSHIM_DEVICE_PCI_DOMAIN = 24,
  GPUSHIM_DEVICE_PCI_BUS = 25,
  GPUSHIM_DEVICE_PCI_DEVICE = 26,
  GPUSHIM_DEVICE_DRIVER_VERSION = 27, /* as the vendor counts it: 12040 for CUDA 12.4 */
  GPUSHIM_DEVICE_WAVEFRONT_SIZE = 28  /* lanes that the hardware runs together: 64 on some AMD GPUs, else 32 */
};

/* One of the above; 0 where it has no meaning for the device. Makes no context. */
GPUSHIM_API gpushim_status gpushim_device_get_attribute(int device, gpushim_device_attribute attribute, int64_t* value);

/* Free and total memory as the system counts them, so what the pool holds idle is not free. Either may be NULL. */
GPUSHIM_API gpushim_status gpushim_device_memory(int device, size_t* free_bytes, size_t* total_bytes);

/* The primary context, a CUcontext or hipCtx_t; NULL for the host. gpushim keeps it for the life of the process. */
GPUSHIM_API gpushim_status gpushim_device_native(int device, void** context);

#endif
