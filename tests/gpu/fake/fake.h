/*
 * A libcuda.so.1 for tests with no GPU. Its memory is the host's, its streams run as late as they may, and its kernels
 * only signal. It notes each breach of the driver's rules, and any one call can be made to fail. Calls take turns.
 */
#ifndef RUNQ_TESTS_FAKE_H
#define RUNQ_TESTS_FAKE_H

#include <runq/gpu/launch.h>

#include <stdbool.h>
#include <stddef.h>

enum {
    FAKE_DEVICES = 3,
    FAKE_MULTIPROCESSORS = 10,
    FAKE_MEMORY = 1 << 28,
    FAKE_SHARED_MEMORY = 100 * 1024, /* For each multiprocessor, and with the opt-in for each block. */
    FAKE_STATIC_SHARED_MEMORY = 1000,
    FAKE_KERNEL_THREADS = 512 /* Each kernel's limit. A multiprocessor holds 2048. */
};

/* What a launch was given. */
typedef struct fake_launch {
    int device;
    unsigned blocks, threads, shared_memory;
    bool cooperative, overlaps;
    rq_gpu_launch description;
    rq_gpu_guard guard;
    uint64_t arguments[2]; /* The first ones, if `reads_arguments`. */
} fake_launch;

/* The driver's knobs and records. It exports one of these as `fake_cuda`. */
typedef struct fake_driver {
    /* What it is. */
    int version, device_count;
    int architectures[FAKE_DEVICES];
    int concurrent_unified, max_pitch;
    int compiled_for;        /* The architecture of each kernel's PTX. */
    int stack_size;          /* Of each kernel. Past 64 KiB, there is too little memory to launch it. */
    size_t stack_limit;      /* What a program has set ... */
    size_t most_stack_limit; /* ... and past what there is too little memory for that. */
    unsigned listed_kernels; /* How many a module says that it has. */

    /* How it behaves. Results are CUresults. */
    int start_result, load_result, rows_result;
    unsigned taken_devices; /* A bit for each that another process has to itself. */
    int kernel_result;      /* The fault with which kernels end, and which then sticks. */
    int busy_time;          /* Milliseconds for which a query finds new work unfinished. */
    bool loses_signals;     /* Kernels end without signalling. */
    bool is_shut_down;      /* As after its exit handler. */
    bool reads_arguments;

    /* The call that fails: after this many good ones, or none if it is negative. */
    long calls_before_failure;
    int failure;
    bool only_releases_fail;  /* Other calls then neither fail nor count. */
    bool contexts_never_fail; /* The same for calls about contexts. */
    const char *failed_call;

    /* What happened. */
    const char *breach; /* The first call that broke a rule, or NULL. */
    long calls;
    int live_objects;  /* Allocations, streams, events and graphs. */
    int context_depth; /* Over all threads. */
    long device_waits; /* Calls that waited for all of a device's streams. */
    int last_priority, last_advice, last_place, last_capture_mode;
    fake_launch last_launch;

    /* How often a function was called, by its symbol. */
    long (*count)(const char *symbol);

    /* Lets the host's allocations take their turn at failing. */
    bool (*fails)(const char *symbol);
} fake_driver;

#endif
