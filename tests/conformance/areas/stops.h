/* What the tests of stops share with their kernels. */
#ifndef RUNQ_CONFORMANCE_STOPS_H
#define RUNQ_CONFORMANCE_STOPS_H

#include <stdbool.h>
#include <stdint.h>

/* The ways in which stop_in_a_helper stops. */
enum {
    BY_NOTHING,
    BY_ABORT,
    BY_EXIT,
    BY_TRAP
};

/* A worker's count of its iterations, whose hooks can be made to stop. */
typedef struct audit {
    bool fails_to_begin, fails_to_end;
    int64_t count, *total;
} audit;

#endif
