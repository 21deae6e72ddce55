/* What the kernels of the "loops" area are told about their range. */
#ifndef RUNQ_CONFORMANCE_LOOPS_H
#define RUNQ_CONFORMANCE_LOOPS_H

#include <stdint.h>

/* A range of any rank. The dimensions past its rank begin at 0 and have an extent of 1. */
typedef struct box {
    int64_t begin[4], extent[4];
} box;

#endif
