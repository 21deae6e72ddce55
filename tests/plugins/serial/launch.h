/* How the serial backend calls an image: what its plugin and its device header share. */
#ifndef RUNQ_TESTS_SERIAL_LAUNCH_H
#define RUNQ_TESTS_SERIAL_LAUNCH_H

#include <runq/types.h>

/* The version of this file. An image keeps the one that it was compiled with. */
#define RQ_SERIAL_LAYOUT_VERSION 1

/* A whole launch, which the one worker runs. */
typedef struct rq_serial_launch {
    const void *arguments;
    rq_index count;
    const rq_index *begin, *extent;
    rq_index block_size;
    char *shared_memory;
} rq_serial_launch;

/* A kernel's entry point, which the image exports as serial_entry_NAME. */
typedef void rq_serial_entry(const rq_serial_launch *launch);

#endif
