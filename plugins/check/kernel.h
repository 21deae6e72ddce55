/* Runs a launch on one thread at a time, in an order that no correct kernel notices. */
#ifndef RUNQ_CHECK_KERNEL_H
#define RUNQ_CHECK_KERNEL_H

#include "watch.h"

#include <runq/host_plugin.h>

/* A kernel is its watched code, or else its host code. */
struct rq_device_kernel {
    rq_host_kernel code;
    const rq_watch_module *watched; /* Or NULL. */
    const char *uses;               /* As in rq_watch_kernel. */
    rq_kernel_info info;            /* With the stack of that code. */
    size_t stack_need;
};

/* On the device: runs a launch and delivers its results, or fails the device. Returns NULL, or why it stopped. */
const char *kernel_run(const rq_launch *launch, rq_host_traps traps);

/* An order of the numbers below `count`, which depends on that alone. */
typedef struct scrambled_order {
    rq_index count, stride;
} scrambled_order;

/* The order for a count below 2^31. */
scrambled_order kernel_scramble(rq_index count);

/* The number that comes at `step`, counted from 0. */
rq_index kernel_scrambled(scrambled_order order, rq_index step);

/* A thread that runs chunks of a launch. */
typedef struct kernel_worker {
    const rq_launch *launch;
    rq_host_chunk chunk;
    fence shared_memory; /* All zero if the launch has none. */
    watcher own;
} kernel_worker;

/*
 * Calls work(worker) with guarded shared memory and a GPU's arithmetic, and fails the device if it goes wrong. The
 * thread must have the stack that the kernel needs. Returns NULL, or the message with which the kernel stopped.
 */
const char *kernel_work(watch *watched, rq_host_traps traps, rq_host_barrier *barrier,
                        void (*work)(kernel_worker *worker));

#endif
