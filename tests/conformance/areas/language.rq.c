#include <runq/kernel.h>

#include "language.h"

#include <stdio.h>

#define SAY_PHRASE(function) out[i * PHRASE_COUNT + PHRASE_##function] = function(i);

/* The long kernels are block kernels, because a GPU's compiler sees the body of a loop kernel several times. */
RQ_KERNEL void say_phrases(rq_block block, double *out)
{
    const rq_index i = block.index;
    RQ_ONCE(block) {
        PHRASES(SAY_PHRASE);
    }
}

RQ_KERNEL void count_locally(rq_index i, double *out, rq_sum_f64 *total)
{
    out[i] = count_in_a_local_array(i);
    rq_combine(total, out[i]);
}

/* Every store to the array has an index that depends on the data, so a vectoriser could make a scatter of it. */
static double pick_from_a_pair(int64_t choice, double x)
{
    double pair[2];
    pair[choice & 1] = x;
    pair[1 - (choice & 1)] = -x;
    return pair[choice >> 1 & 1];
}

RQ_KERNEL void pick_locally(rq_index i, const int64_t *restrict choices, const double *restrict x, double *restrict out)
{
    out[i] = pick_from_a_pair(choices[i], x[i]);
}

RQ_KERNEL void pick_and_sum(rq_index i, const int64_t *restrict choices, const double *restrict x, rq_sum_f64 *total)
{
    rq_combine(total, pick_from_a_pair(choices[i], x[i]));
}

RQ_KERNEL void call_math(rq_block block, int calls, const point *in, double *doubles, double *floats)
{
    const rq_index i = block.index;
    RQ_ONCE(block) {
        call_double_math(in[i].x, in[i].y, doubles + i * calls);
        call_float_math((float)in[i].x, (float)in[i].y, floats + i * calls);
    }
}

#define DEFINE_SCALE(name, type)                                  \
    RQ_KERNEL void scale_##name(rq_index i, type factor, type *x) \
    {                                                             \
        x[i] *= factor;                                           \
    }

DEFINE_SCALE(bytes, uint8_t)
DEFINE_SCALE(floats, float)

/* With no `restrict`, the second read must see the first write when the pointers are the same. */
RQ_KERNEL void alias(rq_index i, const int32_t *in, int32_t *out)
{
    out[i] = in[i] + (int32_t)i;
    out[i] += in[i];
}

/* The kernels that the areas share have one of this name too. */
RQ_KERNEL void ramp(rq_index i, int32_t *x)
{
    x[i] = (int32_t)-i;
}

RQ_KERNEL void delete (rq_index this, int32_t new, int32_t *class)
{
    class[this] = new;
}

RQ_KERNEL void locate(rq_index i, int32_t *out)
{
    if (RQ_ON_DEVICE) {
        out[i] = 1;
    } else {
        out[i] = 2;
    }
}

RQ_KERNEL void print(rq_index i, float value)
{
    printf("line %d: %.2f %s %lld%%\n", (int)i, value, "text", 1LL << 40);
}
