/* The objects of the opencl plugin, and what its files offer each other. */
#ifndef RUNQ_OPENCL_OPENCL_H
#define RUNQ_OPENCL_OPENCL_H

#include "device/launch.h"
#include "devices.h"
#include "image.h"

#include <pthread.h>

/* What the driver gave for one of runq's allocations. */
typedef struct allocation {
    char *start; /* As runq hands it out. */
    size_t bytes;
    rq_memory_kind kind;
    void *base;    /* The driver's own address ... */
    cl_mem buffer; /* ... and the buffer that is mapped there, or NULL. */
} allocation;

struct rq_device {
    const device_facts *facts;
    cl_context context;
    cl_command_queue mapper; /* For MEMORY_MAPPED. */
    unified_functions unified;

    pthread_mutex_t lock;    /* For the rest. */
    allocation *allocations; /* By address. */
    size_t allocation_count, allocation_room;
    uint64_t device_bytes, changes;
    rq_stream *streams;
};

/* ---- stops.c ---- */

/* Where one stream's launches leave a stop, until it has been reported. */
typedef struct stop_record stop_record;

/* The launches, of any streams, whose stops a wait must report. */
typedef struct stop_watch {
    struct watched_launches *each;
    size_t count;
} stop_watch;

/* Gives a launch that can stop its record and its serial ... */
rq_status stops_expect(rq_stream *stream, rq_opencl_launch *launch, rq_error *error);

/* ... and has the stream watch it, once it is in the queue. */
rq_status stops_watch_launch(rq_stream *stream, rq_error *error);

/* Adds one watch's launches to another. */
rq_status stops_share(const stop_watch *from, stop_watch *to, rq_error *error);

/* Once a watch's launches are done, fails if one of them has a stop that its own stream has yet to report. */
rq_status stops_peek(const stop_watch *done, rq_error *error);

/* The same for a copy of a stream's watch, whose launches the stream then no longer watches. */
rq_status stops_take(rq_stream *stream, const stop_watch *done, rq_error *error);

/* Empties a watch. */
void stops_forget(stop_watch *watch);

/* Lets go of a stream's record, if it has one. */
void stops_retire(rq_stream *stream);

/* ---- stream.c ---- */

struct rq_stream {
    rq_device *device;
    cl_command_queue queue;
    rq_stream *next;
    stop_watch watch;
    stop_record *record;        /* For its next launch that can stop, or NULL. */
    rq_opencl_printed *printed; /* Once a kernel has needed it. */
};

extern const IRunQueueStream stream_table;

rq_status stream_create(rq_device *device, int32_t priority, rq_stream **out, rq_error *error);
rq_status stream_wrap(rq_device *device, void *native_stream, rq_stream **out, rq_error *error);

/* Waits for a stream's commands, and leaves their stops for its next barrier. */
rq_status stream_finish(rq_stream *stream, rq_error *error);

/* Waits for all of a device's streams. */
void stream_finish_all(rq_device *device);

/* ---- memory.c ---- */

rq_status memory_allocate(rq_device *device, rq_memory_kind kind, size_t bytes, void **out, rq_error *error);
void memory_deallocate(rq_device *device, rq_memory_kind kind, void *pointer, size_t bytes);
rq_memory_kind memory_kind_of(rq_device *device, const void *pointer);
rq_status memory_copy(rq_stream *stream, const rq_memory_copy *copy, rq_error *error);
rq_status memory_fill(rq_stream *stream, void *to, uint8_t byte, size_t bytes, rq_error *error);

/*
 * Lets a kernel follow pointers into any allocation. `known` remembers what it was last told, and starts as 0. The
 * device's lock must be held from here until the kernel is in its queue.
 */
cl_int memory_show_to_kernel(rq_device *device, cl_kernel kernel, uint64_t *known);

/* ---- module.c and launch.c ---- */

struct rq_device_kernel {
    rq_device *device;
    kernel_needs needs;
    int32_t max_threads_per_block, max_shared_memory;
    cl_kernel handle; /* It holds its arguments, so the device's lock guards it. */
    uint64_t known_memory;
};

int32_t module_rank_image(rq_device *device, const rq_image *image);
rq_status module_load(rq_device *device, const rq_image *image, rq_device_module **out, rq_error *error);
rq_status module_find_kernel(rq_device_module *module, const rq_kernel_info *info, rq_device_kernel **out,
                             rq_error *error);

rq_status launch_occupancy(rq_device_kernel *kernel, int32_t threads_per_block, int32_t shared_memory_size,
                           rq_occupancy *out, rq_error *error);
rq_grid launch_plan(const rq_launch *launch);
rq_status launch_kernel(rq_stream *stream, const rq_launch *launch, rq_error *error);

/* ---- printing.c ---- */

/* Gives a launch that prints its buffer. */
rq_status printing_begin(rq_stream *stream, rq_opencl_launch *launch, rq_error *error);

/* Waits for that launch, and prints what it left. */
rq_status printing_end(rq_stream *stream, const char *kernel, rq_error *error);

/* ---- event.c and reduce_memory.c ---- */

extern const IRunQueueEvent event_table;
extern const IReduceMemory reduce_memory_table;

rq_status event_create(rq_device *device, bool timed, rq_stream_event **out, rq_error *error);
rq_status reduce_memory_create(rq_stream *stream, rq_reduce_memory **out, rq_error *error);

/* The word that a launch must set once its results are there for the host. */
uint32_t *reduce_memory_expect(rq_reduce_memory *memory);

/* ---- runtime.c ---- */

/* Opens a device, or gives the one that is open. */
rq_status device_open(int32_t index, rq_device **out, rq_error *error);

#endif
