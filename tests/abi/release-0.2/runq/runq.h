/*
 * runq: write a kernel once, and run it on whatever device the machine has.
 *
 * Usable from C99 and C++. Every call is thread-safe, except that an object must not be used while or after it is
 * destroyed. Outputs come last and are written only on success. The library never aborts, exits or writes to stdout.
 */
#ifndef RUNQ_RUNQ_H
#define RUNQ_RUNQ_H

#if __INCLUDE_LEVEL__ && !defined RQ_CHECK_HEADERS
#pragma GCC system_header /* A project's own warnings do not apply here. */
#endif

#include <runq/exact.h>
#include <runq/types.h>

#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Marks what librunq exports. */
#define RQ_API __attribute__((visibility("default")))

/* The version of these headers. */
#define RQ_VERSION_MAJOR 0
#define RQ_VERSION_MINOR 2
#define RQ_VERSION_PATCH 0

/* The version of the library in use, such as "0.2.0". */
RQ_API const char *rq_version(void);

/* ---- Errors ---- */

/* What a call that can fail returns. */
typedef enum rq_status {
    RQ_OK = 0,
    RQ_ERROR_INVALID_ARGUMENT, /* The call or a setting is wrong. Nothing was done. */
    RQ_ERROR_UNAVAILABLE,      /* The backend, its driver, its compiler or the device is not there. */
    RQ_ERROR_UNSUPPORTED,      /* The backend is there but cannot do this. */
    RQ_ERROR_OUT_OF_MEMORY,
    RQ_ERROR_COMPILE, /* A module's source did not compile for the device. */
    RQ_ERROR_DEVICE   /* The driver or a kernel failed. */
} rq_status;

/* This thread's last failure, or RQ_OK if it has had none. A later success leaves it as it is. */
RQ_API rq_status rq_last_status(void);

/* That failure's message: what failed, why, and what to try. Valid until this thread's next failure. */
RQ_API const char *rq_last_error(void);

/* For programs with nothing better to do about a failure: prints the message and exits with status 1. */
#define RQ_CHECK(call)                                                           \
    do {                                                                         \
        if ((call) != RQ_OK) {                                                   \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, rq_last_error()); \
            exit(1);                                                             \
        }                                                                        \
    } while (0)

/* ---- Runners ---- */

/* One device of one backend, with the memory allocated on it. */
typedef struct rq_runner rq_runner;

/* What a device is and what it can do. Later versions take new members from `reserved`. */
typedef struct rq_device_info {
    int32_t index;                 /* Among the backend's visible devices. */
    int32_t multiprocessors;       /* Or threads, on a CPU. */
    int32_t wave_size;             /* Threads that run in step: 32 or 64 on a GPU, 1 on a CPU. */
    int32_t max_threads_per_block; /* A kernel's own limit may be lower: see rq_kernel_plan. */
    int32_t max_shared_memory;     /* Bytes for each block. */
    bool cooperative;              /* Whether it runs cooperative launches. */
    uint64_t total_memory;         /* Bytes. */
    char name[256];
    char uuid[48];           /* Empty if the device has none. */
    char target[64];         /* What code is compiled for, such as "sm_90", "gfx942" or "avx2". */
    uint64_t max_allocation; /* The bytes of one allocation, if the driver has a limit for that. Otherwise 0. */
    int64_t reserved[15];
} rq_device_info;

/* Opens a device. `backend` has RUNQ_BACKEND's syntax ("cuda", "hip:1", "hip,cuda,host"); NULL asks the settings. */
RQ_API rq_status rq_runner_create(const char *backend, rq_runner **out);

/* The name of the backend that the runner uses, such as "cuda". */
RQ_API const char *rq_runner_backend(const rq_runner *runner);

/* The runner's device. Valid for the life of the process. */
RQ_API const rq_device_info *rq_runner_device(const rq_runner *runner);

/* Waits for the work on all of the runner's queues. */
RQ_API rq_status rq_runner_barrier(rq_runner *runner);

/*
 * Waits for the runner's work and gives the runner up. Its queues, events and graphs stay usable, and the memory that
 * is still allocated on it is freed with the last of them. Takes NULL.
 */
RQ_API void rq_runner_destroy(rq_runner *runner);

/* ---- Queues ---- */

/*
 * Runs commands in order. A command may finish before its call returns, but only a barrier or an event promises it.
 * Queues wait neither for each other nor for the vendor's null stream.
 */
typedef struct rq_queue rq_queue;

/* Priorities: lower is sooner. Any int will do, and is clamped to what the device has. */
enum {
    RQ_PRIORITY_HIGH = -100,
    RQ_PRIORITY_DEFAULT = 0,
    RQ_PRIORITY_LOW = 100
};

/* Creates a queue with a stream of its own. */
RQ_API rq_status rq_queue_create(rq_runner *runner, int priority, rq_queue **out);

/*
 * Creates a queue on the caller's cudaStream_t, hipStream_t or cl_command_queue, which must outlive it. While the
 * caller captures a stream, commands go into the caller's graph, and those that would wait are refused with the capture
 * intact.
 */
RQ_API rq_status rq_queue_wrap(rq_runner *runner, void *native_stream, rq_queue **out);

/* The queue's cudaStream_t, hipStream_t or cl_command_queue, or NULL if it has none. A stream may be captured. */
RQ_API void *rq_queue_native(rq_queue *queue);

/* The runner that the queue was created on. */
RQ_API rq_runner *rq_queue_runner(const rq_queue *queue);

/* A synchronous queue has a barrier after each command, so that a fault is reported by the call that caused it. */
RQ_API void rq_queue_set_synchronous(rq_queue *queue, bool synchronous);

/* Waits for the queue's work so far, and reports any fault in it. */
RQ_API rq_status rq_queue_barrier(rq_queue *queue);

/* The same for clean-up code: returns true on failure, and leaves this thread's last error as it was. */
RQ_API bool rq_queue_barrier_quiet(rq_queue *queue);

/* A function to run in queue order. It may run on another thread, and must call neither runq nor a vendor's API. */
typedef void (*rq_host_function)(void *data);

/* Runs function(data) after the queue's earlier commands and before its later ones. */
RQ_API rq_status rq_queue_call(rq_queue *queue, rq_host_function function, void *data);

/* Waits for the queue's work, then destroys the queue. Takes NULL. */
RQ_API void rq_queue_destroy(rq_queue *queue);

/* ---- Events ---- */

/* A point in a queue's work. One that was never recorded counts as reached. */
typedef struct rq_event rq_event;

/* Creates an event for the runner's queues. */
RQ_API rq_status rq_event_create(rq_runner *runner, rq_event **out);

/* Moves the event to the present end of the queue. Waits that were already issued keep the earlier point. */
RQ_API rq_status rq_event_record(rq_event *event, rq_queue *queue);

/* Makes the queue's later commands wait for the event. For an event of another device, the call itself waits. */
RQ_API rq_status rq_queue_wait(rq_queue *queue, rq_event *event);

/* Waits until the event is reached. */
RQ_API rq_status rq_event_wait(rq_event *event);

/* Tells whether the event is reached, without waiting. */
RQ_API rq_status rq_event_query(rq_event *event, bool *reached);

/* Waits for two recorded events of one runner, and gives the device's time from the first to the second. */
RQ_API rq_status rq_event_elapsed(rq_event *start, rq_event *end, double *seconds);

/* Destroys the event without waiting. Waits that were already issued still hold. Takes NULL. */
RQ_API void rq_event_destroy(rq_event *event);

/* ---- Memory ---- */

/* Where memory lives and who may touch it. */
typedef enum rq_memory_kind {
    RQ_MEMORY_DEVICE,  /* Kernels and copies only. */
    RQ_MEMORY_PINNED,  /* On the host; kernels reach it too, and copies to and from it overlap with work. */
    RQ_MEMORY_UNIFIED, /* Moves to whoever touches it. */
    RQ_MEMORY_ORDINARY /* Not for allocation: what rq_pointer_kind says of the stack or of malloc's memory. */
} rq_memory_kind;

/* Stands for the host where a device index is asked for. */
#define RQ_HOST (-1)

/* Allocates memory aligned to 256 bytes. It gives NULL only on failure, and not for zero bytes. */
RQ_API void *rq_alloc(rq_runner *runner, rq_memory_kind kind, size_t bytes);

/*
 * Waits for the runner's queued work, then frees what rq_alloc or rq_alloc_async gave. Takes NULL. Any other pointer
 * is left alone, and reported on stderr and as this thread's last error.
 */
RQ_API void rq_free(rq_runner *runner, void *pointer);

/* Allocates from the runner's pool. The memory is ready for the queue's next command, and for others after that. */
RQ_API void *rq_alloc_async(rq_queue *queue, rq_memory_kind kind, size_t bytes);

/* Gives memory to the pool once the queue's earlier commands are done with it. Does not wait. Takes NULL. */
RQ_API rq_status rq_free_async(rq_queue *queue, void *pointer);

/* Sets the most idle bytes that the pool keeps. The default is a quarter of this rank's share of the device. */
RQ_API rq_status rq_pool_set_limit(rq_runner *runner, size_t bytes);

/* Waits for the runner's queued work, then gives all of the pool's idle memory back to the device. */
RQ_API rq_status rq_pool_trim(rq_runner *runner);

/* Copies between any two kinds of memory, and waits. The two sides must not overlap. */
RQ_API rq_status rq_copy(rq_queue *queue, void *to, const void *from, size_t bytes);

/* The same in queue order. Both sides must stay valid, and the source unchanged, until the copy is done. */
RQ_API rq_status rq_copy_async(rq_queue *queue, void *to, const void *from, size_t bytes);

/* Copies `rows` rows of `row_bytes` each, and waits. A pitch is the bytes from one row's start to the next one's. */
RQ_API rq_status rq_copy_2d(rq_queue *queue, void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t row_bytes, size_t rows);

/* The same in queue order. */
RQ_API rq_status rq_copy_2d_async(rq_queue *queue, void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                  size_t row_bytes, size_t rows);

/* Sets each byte of device, pinned or unified memory to `byte`, and waits. */
RQ_API rq_status rq_fill(rq_queue *queue, void *to, uint8_t byte, size_t bytes);

/* The same in queue order. */
RQ_API rq_status rq_fill_async(rq_queue *queue, void *to, uint8_t byte, size_t bytes);

/* Moves unified memory to a device of this backend or to RQ_HOST, and waits. Other memory stays where it is. */
RQ_API rq_status rq_prefetch(rq_queue *queue, const void *pointer, size_t bytes, int device);

/* The same in queue order. */
RQ_API rq_status rq_prefetch_async(rq_queue *queue, const void *pointer, size_t bytes, int device);

/* How unified memory will be used. Advice changes speed, never results. */
typedef enum rq_advice {
    RQ_ADVICE_MOSTLY_READ,     /* Each reader may keep a copy. The device argument is ignored. */
    RQ_ADVICE_PREFERRED_PLACE, /* Keep it on that device. */
    RQ_ADVICE_ACCESSED_BY      /* Keep it mapped for that device, wherever it is. */
} rq_advice;

/* Gives advice about unified memory, for a device of this backend or RQ_HOST. Other memory ignores it. */
RQ_API rq_status rq_advise(rq_runner *runner, const void *pointer, size_t bytes, rq_advice advice, int device);

/* Takes that advice back. */
RQ_API rq_status rq_unadvise(rq_runner *runner, const void *pointer, size_t bytes, rq_advice advice, int device);

/* What kind of memory an address is in, whether runq or the vendor's own API allocated it. */
RQ_API rq_status rq_pointer_kind(rq_runner *runner, const void *pointer, rq_memory_kind *out);

/* How much memory there is, in bytes. */
typedef struct rq_memory_usage {
    uint64_t free;      /* On the device, for any process. */
    uint64_t total;     /* On the device. */
    uint64_t allocated; /* Through this runner, of all kinds, and not yet freed. */
    uint64_t pooled;    /* Idle in this runner's pool. */
    uint64_t reserved[4];
} rq_memory_usage;

/* Tells how much memory there is. */
RQ_API rq_status rq_runner_memory(rq_runner *runner, rq_memory_usage *out);

/* ---- Launches ---- */

/* The indices of a loop kernel: begin[d] <= i < end[d] in each dimension, the last one fastest. */
typedef struct rq_range {
    int32_t rank;
    int32_t threads_per_block; /* A hint for GPUs; 0 is automatic. */
    rq_index begin[RQ_MAX_RANK];
    rq_index end[RQ_MAX_RANK]; /* A range is empty if any end <= begin. */
    int32_t reserved[8];       /* Zero. */
} rq_range;

/* The range from 0 to n. */
static inline rq_range rq_range1(rq_index n)
{
    const rq_range range = {1, 0, {0}, {n}, {0}};
    return range;
}

/* The range from (0, 0) to (n0, n1). */
static inline rq_range rq_range2(rq_index n0, rq_index n1)
{
    const rq_range range = {2, 0, {0}, {n0, n1}, {0}};
    return range;
}

/* The range from (0, 0, 0) to (n0, n1, n2). */
static inline rq_range rq_range3(rq_index n0, rq_index n1, rq_index n2)
{
    const rq_range range = {3, 0, {0}, {n0, n1, n2}, {0}};
    return range;
}

/* The range from (0, 0, 0, 0) to (n0, n1, n2, n3). */
static inline rq_range rq_range4(rq_index n0, rq_index n1, rq_index n2, rq_index n3)
{
    const rq_range range = {4, 0, {0}, {n0, n1, n2, n3}, {0}};
    return range;
}

/* The grid of a block kernel. */
typedef struct rq_launch_args {
    int32_t blocks_per_grid;    /* 0 is an empty launch or, if cooperative, as many as fit. */
    int32_t threads_per_block;  /* From 1 to the kernel's limit. */
    int32_t shared_memory_size; /* Bytes for each block, if more than the RQ_LOCAL arguments need. */
    bool cooperative;           /* All blocks run at once, and may meet at rq_grid_barrier. */
    int32_t reserved[8];        /* Zero. */
} rq_launch_args;

/* An ordinary grid of `blocks` blocks with `threads` threads each. */
static inline rq_launch_args rq_blocks(int32_t blocks, int32_t threads)
{
    const rq_launch_args args = {blocks, threads, 0, false, {0}};
    return args;
}

/* A kernel's handle. The header that runq-cc writes defines one for each kernel, as NAME_kernel. */
typedef struct rq_kernel {
    struct rq_module *module;
    uint32_t index;
} rq_kernel;

/*
 * What NAME_launch calls for a loop kernel. arguments[k] points to the k-th argument after the range: the value, the
 * pointer, for a reducer the pointer to its result, or for an array sum an rq_array.
 */
RQ_API rq_status rq_launch_loop(rq_queue *queue, const rq_kernel *kernel, const rq_range *range,
                                const void *const *arguments);

/* The same for a block kernel. The argument for an RQ_LOCAL parameter is its count, as an rq_index. */
RQ_API rq_status rq_launch_blocks(rq_queue *queue, const rq_kernel *kernel, const rq_launch_args *args,
                                  const void *const *arguments);

/* How a launch would run on a device, and the kernel's limits there. */
typedef struct rq_kernel_plan {
    rq_index workers; /* Hooks see the numbers from 0 to workers - 1, each once. */
    int32_t blocks;   /* For a loop kernel on a CPU, its chunks. */
    int32_t threads_per_block;
    int32_t blocks_per_multiprocessor; /* The occupancy: how many such blocks run at once on each. */
    int32_t max_cooperative_blocks;    /* The largest cooperative grid of such blocks. */
    int32_t max_threads_per_block;
    int32_t max_shared_memory; /* Bytes for each block, besides its RQ_LOCAL variables. */
    int32_t reserved[8];
} rq_kernel_plan;

/* Plans a loop kernel's launch without running it. */
RQ_API rq_status rq_plan_loop(rq_runner *runner, const rq_kernel *kernel, rq_range range, rq_kernel_plan *out);

/* The same for a block kernel. Put the bytes that its RQ_LOCAL arguments will need in args.shared_memory_size. */
RQ_API rq_status rq_plan_blocks(rq_runner *runner, const rq_kernel *kernel, rq_launch_args args, rq_kernel_plan *out);

/* ---- Graphs ---- */

/* A recorded list of commands, which replays for less than the cost of issuing them. */
typedef struct rq_graph rq_graph;

/*
 * From here on the queue records launches, asynchronous copies, fills and prefetches, and host calls, and does not run
 * them. A command that waits, or uses an event, is refused. Arguments freeze when recorded; memory is read at each
 * replay and must outlive the graph. What rq_free_async is given meanwhile stays allocated until the graph is gone.
 * If it is device memory that was also allocated meanwhile, the graph's later commands may get it again.
 */
RQ_API rq_status rq_graph_begin(rq_queue *queue);

/* Ends the recording, whatever the outcome. Fails if a command was refused, since the graph would lack it. */
RQ_API rq_status rq_graph_end(rq_queue *queue, rq_graph **out);

/* Replays the graph on any queue of its runner. One graph's replays run in order, even on different queues. */
RQ_API rq_status rq_graph_launch(rq_graph *graph, rq_queue *queue);

/* Waits for the graph's replays, then destroys it. Takes NULL. */
RQ_API void rq_graph_destroy(rq_graph *graph);

/* ---- Profiling ---- */

/* Opens a named region on this thread. It shows in the vendor's profiler and in RUNQ_PROFILE's output. Regions nest. */
RQ_API void rq_region_begin(rq_runner *runner, const char *name);

/* Closes this thread's innermost region. */
RQ_API void rq_region_end(rq_runner *runner);

#ifdef __cplusplus
}
#endif

#endif
