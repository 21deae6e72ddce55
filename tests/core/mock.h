/*
 * A plugin that runs no code, and shows the tests what the core asked of it. It has three devices and a compiler.
 * Each reducer's result is the launch's count. Built as `mock` with every entry, and as `bare` with the required ones.
 */
#ifndef RUNQ_TESTS_CORE_MOCK_H
#define RUNQ_TESTS_CORE_MOCK_H

#include <runq/plugin.h>

#define MOCK_DEVICES 3
#define MOCK_MAX_THREADS 512
#define MOCK_MAX_SHARED 1000
#define MOCK_MULTIPROCESSORS 4

/* Each launch takes this long on the device's clock. */
#define MOCK_LAUNCH_SECONDS 0.002

/* The plugin exports one of these as `mock_state`. */
typedef struct mock {
    const rq_core_services *core;

    /* What a test may set. */
    bool busy;               /* Events are not reached until they are waited for. */
    bool faulty;             /* The next barrier fails. */
    bool refuses_capture;    /* end_graph says RQ_ERROR_UNSUPPORTED. */
    size_t memory_limit;     /* 0 for none. */
    int calls_to_failure;    /* If positive, that many calls later one runs out of memory. */
    void (*when_full)(void); /* Called as an allocation fails. */
    char features[64];       /* What `mock` states. */

    /* What has happened. */
    _Atomic size_t live_bytes;
    _Atomic int live_objects, allocations, barriers, records, stream_waits, launches, graph_launches, compilations,
        ranges;
    char image[256];            /* The last one that was loaded. */
    _Atomic(const char *) code; /* The name of the last kernel that ran, or its image if it is a compiled variant. */
    int32_t shared_memory_size;
    unsigned char arguments[64]; /* Of the last launch of a block kernel. */
} mock;

#endif
