#include <runq/kernel.h>

#include "hooks.h"

/* An iteration counts only if both begin hooks have run, on the same worker. */
static void testify(witness *left, witness *right)
{
    left->iterations += left->worker >= 0 && left->worker == right->worker;
}

RQ_KERNEL void observe(rq_index i, witness *left, witness *right)
{
    (void)i;
    testify(left, right);
}

RQ_KERNEL void observe_and_add(rq_index i, rq_index j, witness *left, rq_sum_i64 *total, witness *right)
{
    testify(left, right);
    rq_combine(total, i + j >= 0);
}

RQ_KERNEL void observe_blocks(rq_block block, witness *left, witness *right)
{
    RQ_EACH_THREAD(block, t) {
        testify(left, right);
    }
}

static void tally_begin(tally *self, rq_index worker)
{
    (void)worker;
    self->count = 0;
}

static void tally_end(tally *self, rq_index worker)
{
    (void)worker;
    rq_atomic_add(self->total, self->count);
}

RQ_HOOKS(tally, tally_begin, tally_end, true);

RQ_KERNEL void count_thirds(rq_index i, int64_t *marks, tally *thirds)
{
    marks[i] = i;
    thirds->count += i % 3 == 0;
}

static uint8_t all_bits(void)
{
    return 0xff;
}

static uint8_t common_bits(uint8_t a, uint8_t b)
{
    return a & b;
}

RQ_REDUCER(and_reducer, uint8_t, all_bits, common_bits);

/* A reducer that adds lane by lane, wrapping, and a value that counts the item `i` in one lane. */
#define COUNTING_REDUCER(type)                                             \
    static type no_##type(void)                                            \
    {                                                                      \
        const type none = {{0}};                                           \
        return none;                                                       \
    }                                                                      \
    static type add_##type(type a, type b)                                 \
    {                                                                      \
        for (size_t k = 0; k < sizeof a.lanes / sizeof *a.lanes; k++) {    \
            a.lanes[k] += b.lanes[k];                                      \
        }                                                                  \
        return a;                                                          \
    }                                                                      \
    static type one_of_##type(rq_index i)                                  \
    {                                                                      \
        type one = no_##type();                                            \
        one.lanes[(size_t)i % (sizeof one.lanes / sizeof *one.lanes)] = 1; \
        return one;                                                        \
    }                                                                      \
    RQ_REDUCER(type##_reducer, type, no_##type, add_##type)

COUNTING_REDUCER(seven);
COUNTING_REDUCER(three);
COUNTING_REDUCER(many);

RQ_KERNEL void reduce_oddly(rq_index i, and_reducer *bits, bounds_reducer *extent, seven_reducer *sevens,
                            rq_sum_f32 *count, three_reducer *threes)
{
    const bounds point = {(double)(i - 5), (double)(i - 5)};
    and_reducer_combine(bits, i == 0 ? 0xfe : i == 999 ? 0x7f : 0xff);
    bounds_reducer_combine(extent, point);
    seven_reducer_combine(sevens, one_of_seven(i));
    rq_combine(count, 1.0F);
    three_reducer_combine(threes, one_of_three(i));
}

RQ_KERNEL void reduce_largely(rq_index i, three_reducer *threes, many_reducer *counts)
{
    three_reducer_combine(threes, one_of_three(i));
    many_reducer_combine(counts, one_of_many(i));
}

RQ_KERNEL void reduce_oddly_in_blocks(rq_block block, seven_reducer *sevens)
{
    RQ_EACH_THREAD(block, t) {
        seven_reducer_combine(sevens, one_of_seven(block.index * block.size + t));
    }
}
