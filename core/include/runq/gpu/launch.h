/*
 * How a launch reaches the shared GPU code: the first parameter of every entry point, and the host's side of it.
 *
 * A kernel NAME has the entry point `extern "C" runq_NAME(rq_gpu_launch, arguments...)`, with one parameter for each
 * rq_parameter_info. It runs on a one-dimensional grid, with the dynamic shared memory of rq_gpu_share_memory.
 */
#ifndef RUNQ_GPU_LAUNCH_H
#define RUNQ_GPU_LAUNCH_H

#include <runq/types.h>

/* The version of all that this header says. It is frozen into users' binaries, as rq_image.layout_version. */
#define RQ_GPU_LAYOUT_VERSION 2

/* From this one on, an entry point waits for the kernel before it, if its target lets the two overlap. */
#define RQ_GPU_FIRST_LAYOUT_WITH_OVERLAP 2

/* The usual number of threads in a block of a loop kernel. */
#define RQ_GPU_THREADS 256

/* The iterations that a thread of an unrolled loop takes at once. */
#define RQ_GPU_UNROLL 4

/* How far apart those are in a loop of rank 1. A constant, so that the compiler can tell their addresses apart. */
#define RQ_GPU_STRIDE 64

/* The most threads in a block of the hardware that holds packed blocks, and the lanes that each of those takes. */
#define RQ_GPU_PACKED_THREADS 128
#define RQ_GPU_PACKED_WIDTH(size) ((size) > 16 ? 32 : (size) > 8 ? 16 : (size) > 4 ? 8 : (size) > 2 ? 4 : (size))

/* The words of the ticket array: blocks that have finished, and blocks at the grid barrier, a cache line apart ... */
#define RQ_GPU_FINISHED_WORD 0
#define RQ_GPU_BARRIER_WORD 32

/* ... and whether a block has stopped. A kernel that stops leaves them as they are, for the plugin to clear. */
#define RQ_GPU_STOPPED_WORD 33

/* Divides numbers below 2^63 with a multiplication: n / value = high_half(2 n * multiplier) >> shift. */
typedef struct rq_gpu_divisor {
    uint64_t value, multiplier;
} rq_gpu_divisor;

/*
 * The grid strides over `slots`. At rank 1 a slot is RQ_GPU_UNROLL iterations, RQ_GPU_STRIDE apart, and the grid then
 * strides over the iterations that are left. At higher ranks it is one iteration or, if `unrolled`, up to RQ_GPU_UNROLL
 * neighbours in the first dimension, between which a stencil shares its loads.
 *
 * At higher ranks a slot's number has these digits, from the lowest: `column_bits` of the last index, `row_bits` of
 * the one before, the rest of each index from the last to the second, and the first. The low bits make a block cover
 * a tile, whose rows share the cache.
 */
typedef struct rq_gpu_launch {
    uint64_t slots; /* For a block kernel, its blocks. */
    rq_index begin[RQ_MAX_RANK];
    uint64_t extent[RQ_MAX_RANK]; /* For a block kernel, the first is how far apart packed blocks' memory is. */
    rq_gpu_divisor divisors[RQ_MAX_RANK - 1]; /* The radix of the rest of the second index, and so on. */
    uint8_t shifts[RQ_MAX_RANK - 1];
    uint8_t column_bits, row_bits;
    uint8_t idle_columns; /* Before the range's first, so that tiles start where an array's lines are likely to. */
    bool unrolled;
    bool is_guarded : 1;   /* An rq_gpu_guarded_launch has its guard filled in. If not, recursion goes unchecked. */
    bool is_backwards : 1; /* The first blocks take the last slots. Only for a loop with no reducer or hooks. */

    void *partials;
    uint32_t *ticket;
    uint64_t *signal; /* NULL, or pinned memory that receives `sequence` once the results are visible to the host. */
    uint64_t sequence;
} rq_gpu_launch;

/* Where kernels tell the host of a stop, in pinned memory. It holds one while `written` is ahead of `read`. */
typedef struct rq_gpu_stop {
    uint64_t written, read; /* The device counts the first, and the host the second. */
    uint32_t *claimed;      /* The device's alone, where its atomics work: counts the stops that it began to write. */
    const char *kernel;
    char message[480];
} rq_gpu_stop;

/* What a kernel needs to stop. */
typedef struct rq_gpu_guard {
    rq_gpu_stop *record;
    const char *kernel;  /* Its name, at the host's address. */
    uint32_t stack_room; /* The bytes that recursion may take beyond the entry point's own frame. */
} rq_gpu_guard;

/* In place of the rq_gpu_launch, for a kernel with RQ_KERNEL_STOPS or RQ_KERNEL_RECURSES. */
typedef struct rq_gpu_guarded_launch {
    rq_gpu_launch launch;
    rq_gpu_guard guard;
} rq_gpu_guarded_launch;

#ifndef RQ_FREESTANDING
#include <runq/gpu/plan.h>
#endif

#endif
