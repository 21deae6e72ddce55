/*
 * How a launch reaches an entry point, for the plugin and the device alike. A kernel NAME has the entry point
 *
 *     runq_NAME(rq_opencl_launch launch, struct { ulong each[]; } words, __global ulong *spilled, __local *shared)
 *
 * Its arguments are laid out as the core has them: in `words` or, if they are too large for that, in `spilled`.
 * Addresses go as integers, since OpenCL allows no pointer in a struct that is an argument.
 *
 * A kernel that reduces over several blocks is then started again, as one block with nothing to run, which gathers
 * their partials. That needs no fence between blocks, and no barrier that some blocks skip.
 */
#ifndef RUNQ_OPENCL_DEVICE_LAUNCH_H
#define RUNQ_OPENCL_DEVICE_LAUNCH_H

#include <runq/types.h>

/* The version of all that this header and image.h say. It is frozen into users' binaries, as rq_image.layout_version.
 */
#define RQ_OPENCL_LAYOUT_VERSION 1

/* Every device takes 1024 bytes of arguments in all. */
#define RQ_OPENCL_SPILLS(argument_bytes) ((argument_bytes) > 768)
#define RQ_OPENCL_WORDS(argument_bytes) \
    (RQ_OPENCL_SPILLS(argument_bytes) || (argument_bytes) == 0 ? 1 : ((argument_bytes) + 7) / 8)

/* The iterations that a thread of a light loop on a GPU can take at once. */
#define RQ_OPENCL_UNROLL 4

/* What recursion may take, in each thread. */
#define RQ_OPENCL_STACK_BYTES 16384

typedef struct rq_opencl_launch {
    uint64_t count; /* Of iterations, or of blocks. */
    rq_index begin[RQ_MAX_RANK];
    uint64_t extent[RQ_MAX_RANK];
    uint64_t partials, ticket;
    uint64_t gathers;       /* In the second step: how many partials there are. Otherwise 0. */
    uint64_t arrived;       /* 0, or a word that is set once the results are stored. */
    uint64_t stop, printed; /* An rq_opencl_stop and an rq_opencl_printed, if the kernel needs them. */
    uint64_t serial, name;  /* For the stop. */
} rq_opencl_launch;

/* The first stop of a stream's launches, in memory that the host reaches. */
typedef struct rq_opencl_stop {
    uint32_t is_claimed;
    uint64_t serial, name; /* Those of the launch. Serials count from 1. */
    char message[480];
} rq_opencl_stop;

/*
 * The calls of printf that a launch made, for the host to print. Each is in whole words: their count; the count of its
 * arguments; a bit for each of those that is a string; the arguments; then the format and the strings, each with its
 * zero.
 */
#define RQ_OPENCL_PRINTED_WORDS (2 << 20)
#define RQ_OPENCL_CALL_HEAD 3

typedef struct rq_opencl_printed {
    uint64_t used; /* It counts on past the end. The first call that does not fit leaves a 0 in its place. */
    uint64_t lost; /* The calls that did not fit. */
    uint64_t words[RQ_OPENCL_PRINTED_WORDS + 1];
} rq_opencl_printed;

#endif
