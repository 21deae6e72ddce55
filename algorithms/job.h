/* What all the algorithms share: item types, the checks on a call, the shape of its blocks, scratch and results. */
#ifndef RUNQ_ALGORITHMS_JOB_H
#define RUNQ_ALGORITHMS_JOB_H

#include "kernels/keys.h"
#include "kernels/tile.h"

#include <runq/algorithms.h>
#include <runq/algorithms_plugin.h>
#include <runq/backend.h>

/* How to read an item's bits. */
typedef enum item_kind {
    ITEM_UNSIGNED,
    ITEM_SIGNED,
    ITEM_FLOAT
} item_kind;

/* One of the six types. */
typedef struct item_type {
    item_kind kind;
    int32_t size;
} item_type;

/* The type of indices and counts. */
#define INDEX_TYPE ((item_type){ITEM_SIGNED, sizeof(rq_index)})

/* The rising order of a type's items. */
key_order rising_order(item_type type);

/* One call of the public API, and the route that it takes from start to end. */
typedef struct job_context {
    rq_queue *queue;
    rq_runner *runner;
    bool wide;                 /* Blocks have WIDE_THREADS threads, and otherwise one. */
    const IAlgorithms *vendor; /* NULL if there is none, or the route forbids it. */
} job_context;

/* What a call does with a buffer. */
typedef enum buffer_role {
    BUFFER_INPUT,
    BUFFER_OUTPUT,
    BUFFER_IN_PLACE, /* An output that may be exactly the buffer listed before it. */
    BUFFER_RESULT    /* Written last, so it may lie in an input. */
} buffer_role;

/* An argument that points to memory. */
typedef struct job_buffer {
    const char *name;
    buffer_role role;
    const void *start;
    rq_index count;
    size_t item_size;
    bool any_alignment; /* Otherwise it is aligned to item_size. */
} job_buffer;

/* Lists the buffers for job_begin. */
#define JOB_BUFFERS(...) ((const job_buffer[]){__VA_ARGS__, {.name = NULL}})

/* Describes a buffer of `count` items of `size` bytes, by the name of its parameter. */
#define BUFFER(role, parameter, count, size)                      \
    {                                                             \
#parameter, role, parameter, count, (size_t)(size), false \
    }

/* Checks the queue, then each buffer's count, address and overlaps, and chooses the route. */
rq_status job_begin(rq_queue *queue, const job_buffer *buffers, job_context *out);

/* Puts the public function's name before the message of a failure, which also spoils the queue's recording. */
rq_status job_end(rq_queue *queue, const char *function, rq_status status);

/* Cuts `count` items into tiles, which have `serial_tile_size` items unless the blocks are wide. */
tiling job_tiling(const job_context *job, rq_index count, rq_index serial_tile_size);

/* A block for each tile, and at least one. */
rq_launch_args job_grid(const job_context *job, tiling tiles);

/* The count for an RQ_LOCAL argument that only wide blocks use. */
rq_index job_wide_only(const job_context *job, rq_index count);

/* Copies a finished value of 4 or 8 bytes from the device to where the caller wants it, by the rule for reductions. */
rq_status job_deliver(const job_context *job, const void *value, int32_t size, void *result);

/* The most pieces of scratch that one step needs. */
#define SCRATCH_PIECES 6

/* Device memory from the pool, in pieces that are each aligned to 256 bytes. */
typedef struct job_scratch {
    size_t bytes[SCRATCH_PIECES]; /* The caller sets these ... */
    void *pieces[SCRATCH_PIECES]; /* ... and gets these, which are NULL where it asked for no bytes. */
    void *allocation;
} job_scratch;

/* Makes one allocation for all the pieces. */
rq_status scratch_take(const job_context *job, job_scratch *scratch);

/* Gives it back in queue order, and returns `status` or, if that is RQ_OK, the outcome. */
rq_status scratch_release(const job_context *job, const job_scratch *scratch, rq_status status);

#endif
