/*
 * What a module of baselines offers to runq-bench. For a backend B, runq-bench opens every runq-bench/B-*.so beside
 * librunq, so the program itself links no vendor library. Modules are C or CUDA, and do not use runq.
 */
#ifndef RUNQ_BENCH_BASELINE_H
#define RUNQ_BENCH_BASELINE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The arrays that a step may write besides its output. */
#define BENCH_TEMPORARIES 3

/* What both sides of a row work on. The buffers are device memory, and the row decides their types. */
typedef struct bench_operands {
    int64_t size;  /* Items, or the edge of a square or cube. */
    int32_t width; /* A second size, for a row that has one. */
    const void *x, *y;
    const int32_t *extents, *indices; /* Where each item's list starts or how long it is, and the lists. */
    int64_t item_stride,
        list_stride; /* In `indices`, between two items' lists and within one, if they have no starts. */
    void *out;
    double *temporaries[BENCH_TEMPORARIES]; /* Each is NULL, or as large as `out`. */
    double *scalars;                        /* Values that stay on the device between kernels. */
    int32_t threads;                        /* For a baseline on the host: the size of its team. */
    double scalar;
    double result; /* Where a step leaves a value that it brings to the host. */
    void *stream;  /* The queue's native stream, which runq-bench waits for after the last step of a sample. */
} bench_operands;

/* One way to do a row's work. Of all those with the name that a row asks for, the fastest is its baseline. */
typedef struct bench_baseline {
    const char *name;
    const char *variant; /* What sets it apart from the others of its name, or "". */
    /* Issues the work once. Returns NULL, or why it failed. The first step on new operands is never timed. */
    const char *(*step)(bench_operands *operands);
} bench_baseline;

/* The launches in the graph of the "graph" baseline, and the sweeps and CG iterations in a step. Those two are even. */
enum {
    BENCH_GRAPH_LAUNCHES = 1000,
    BENCH_SWEEPS = 100,
    BENCH_CG_ITERATIONS = 48
};

/*
 * Every module has this. Gets ready for that device, and gives a table that ends with a NULL name. Returns NULL, or
 * why it failed. A module that this processor cannot run leaves `*out` alone.
 */
__attribute__((visibility("default"))) const char *bench_load_baselines(int32_t device, const bench_baseline **out);

/* A module whose threads spin between steps has this too. It stops them until the next step. */
__attribute__((visibility("default"))) void bench_rest_threads(void);

#ifdef __cplusplus
}
#endif

#endif
