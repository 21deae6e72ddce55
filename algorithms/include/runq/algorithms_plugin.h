/*
 * How a plugin offers its vendor's tuned algorithms to librunq-algorithms, through IRunnerRuntime.algorithms.
 *
 * The plugin sees only unsigned integers of 4 or 8 bytes, whose results leave no room for opinion. librunq-algorithms
 * validates the call, adapts signed and floating-point keys, and provides the scratch memory. It runs its own kernels
 * for whatever the plugin declines.
 */
#ifndef RUNQ_ALGORITHMS_PLUGIN_H
#define RUNQ_ALGORITHMS_PLUGIN_H

#include <runq/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a plugin may be asked for. The list grows, so decline what you do not know. */
typedef enum rq_algorithm {
    RQ_ALGORITHM_INCLUSIVE_SUM, /* Sums wrap, and `out` may be `in`. No other buffers ever overlap. */
    RQ_ALGORITHM_EXCLUSIVE_SUM,
    RQ_ALGORITHM_SELECT, /* Keeps the order, and writes nothing past the items selected. */
    RQ_ALGORITHM_SORT,
    RQ_ALGORITHM_SORT_PAIRS /* Stable. */
} rq_algorithm;

/* One call. It only grows at the end. Addresses are the device's, and NULL where the algorithm has no use for them. */
typedef struct rq_algorithm_call {
    rq_algorithm algorithm;
    uint32_t item_size; /* 4 or 8 bytes. */
    rq_index count;     /* At least 1. */
    const void *in;
    void *out;
    const uint8_t *flags; /* Any value but 0 selects an item. */
    rq_index *selected;   /* Receives the number of items selected. */
    const rq_index *values_in;
    rq_index *values_out;
    void *scratch; /* Aligned to 256. */
    size_t scratch_bytes;
} rq_algorithm_call;

/* The table. These entries are required. It only grows at the end, by optional ones. */
typedef struct IAlgorithms {
    uint32_t size;

    /* The library's name and version, which last for the process, or NULL if it cannot run on this device. */
    const char *(*library)(rq_device *device);

    /* Accepts a call and tells the scratch bytes that it needs, or declines it. The addresses may not be set yet. */
    bool (*plan)(rq_device *device, const rq_algorithm_call *call, size_t *scratch_bytes);

    /* Issues an accepted call without waiting or allocating. Counts as a call on the stream, and may be captured. */
    rq_status (*run)(rq_stream *stream, const rq_algorithm_call *call, rq_error *error);
} IAlgorithms;

#ifdef __cplusplus
}
#endif

#endif
