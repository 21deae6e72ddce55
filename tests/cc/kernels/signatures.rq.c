/* Signatures as people write them. Each kernel stores what it was given. */
#include <runq/kernel.h>

#include "shapes.h"

/* RQ_KERNEL void in_a_comment(rq_index i) {} */
#if 0
RQ_KERNEL void switched_off(rq_index i) {}
#endif

#ifdef __clang_analyzer__
#define SCALAR short
#endif
typedef SCALAR scalar; /* The build gives -DSCALAR=short. */
typedef const scalar constant;
typedef double *restrict output;
typedef rq_sum_i64 total_type;
typedef double triple[3];

enum mood {
    MOOD_CALM = 3,
    MOOD_WILD = 7
};

enum {
    COLUMNS = 2
};

RQ_KERNEL void scalars(rq_index, signed char, unsigned long long, bool, short unsigned, float, double[]);

void scalars(rq_index i, signed char a, /* é, and a comma */
             unsigned long long b,      // RQ_KERNEL
             bool c, short unsigned d, float e, double out[])
{
    const double given[] = {a, (double)(b >> 40), c, d, e, sizeof "RQ_KERNEL void in_a_string(rq_index i) {}"};
    out[i] = given[i];
}

RQ_KERNEL void pointers(const rq_index i, double const *__restrict__ a, const double b[static restrict 1],
                        const double (*rows)[COLUMNS], const triple t, double *const restrict out)
{
    out[i] = a[i] + 10 * b[i] + 100 * rows[1][1] + 1000 * t[2];
}

RQ_KERNEL void aliases(rq_index i, constant factor, enum mood mood, output out, total_type *total)
{
    out[i] = factor * (int)mood;
    rq_combine(total, i);
}

RQ_KERNEL void structs(rq_index i, char first, struct box box, side way, squeezed tight, spread wide, const point *at,
                       double *out)
{
    const double given[] = {first, box.tag, box.corners[1].y, box.weight, way, tight.number, wide.number, at->y};
    out[i] = given[i];
}

RQ_KERNEL void new (rq_index this, int class, int queue, int range, int args, int arguments, double *delete)
{
    delete[this] = class + 10 * queue + 100 * range + 1000 * args + 10000 * arguments;
}

RQ_KERNEL void nothing(rq_index i)
{
    (void)i;
}

#define DEFINE_SCALE(type)                                               \
    RQ_KERNEL void scale_##type(rq_index i, type factor, double *values) \
    {                                                                    \
        values[i] *= factor;                                             \
    }

DEFINE_SCALE(int)
DEFINE_SCALE(float)
