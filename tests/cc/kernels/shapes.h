/* A header that kernels share with the host, with much in it that only the host can use. */
#ifndef RUNQ_TESTS_CC_SHAPES_H
#define RUNQ_TESTS_CC_SHAPES_H

#include <runq/runq.h>

#include <stdio.h>
#include <stdlib.h>

typedef float real;

typedef struct point {
    real x, y;
} point;

struct box {
    char tag;
    point corners[2];
    double weight;
};

typedef enum side {
    SIDE_LEFT = -1,
    SIDE_RIGHT = 1
} side;

#pragma pack(push, 1)
typedef struct squeezed {
    char tag;
    int32_t number;
} squeezed;
#pragma pack(pop)

typedef struct spread {
    _Alignas(64) int32_t number;
} spread;

extern int verbosity;
long double measure_slowly(rq_queue *queue, FILE *log, void (*report)(int));

static inline point *new_points(size_t count)
{
    return malloc(count * sizeof(point));
}

#endif
