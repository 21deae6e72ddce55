#undef NDEBUG

#include <runq/kernel.h>

#include "stops.h"

#include <assert.h>
#include <stdlib.h>

RQ_KERNEL void stop_from(rq_index i, int64_t limit, int64_t *x)
{
#line 100
    assert(i < limit);
    x[i] = i;
}

static int64_t number_or_stop(int way, int64_t number)
{
    if (way == BY_NOTHING) {
        return number;
    }
    if (way == BY_EXIT) {
        exit(0);
    }
    if (way == BY_TRAP) {
        __builtin_trap();
    }
    abort();
}

RQ_KERNEL void stop_in_a_helper(rq_index i, int way, int64_t *x)
{
    x[i] = number_or_stop(i == 5 ? way : BY_NOTHING, i);
}

RQ_KERNEL void stop_in_a_sum(rq_index i, int64_t culprit, rq_sum_i64 *total)
{
    assert(i != culprit);
    rq_combine(total, i);
}

/* Whoever went on without the culprit would wait for ever for what it never stored. */
RQ_KERNEL void stop_in_a_block(rq_block block, int64_t culprit, rq_sum_i64 *total, RQ_LOCAL int64_t *steps)
{
    RQ_PRIVATE(int64_t, one);
    RQ_EACH_THREAD(block, t) {
        steps[t] = -1;
    }
    RQ_EACH_THREAD(block, t) {
        assert(block.index * block.size + t != culprit);
        steps[t] = 1;
    }
    RQ_EACH_THREAD(block, t) {
        const volatile int64_t *step = &steps[block.size - 1 - t];
        while (*step != 1) {
        }
        RQ_MINE(one, t) = 1;
    }
    const int64_t threads = rq_block_sum(block, one);
    RQ_ONCE(block) {
        rq_combine(total, threads);
    }
}

RQ_KERNEL void stop_in_a_grid(rq_block block, int64_t culprit, rq_sum_i64 *rounds)
{
    for (int round = 0; round < 3; round++) {
        RQ_EACH_THREAD_NOWAIT(block, t) {
            assert(round != 1 || block.index * block.size + t != culprit);
        }
        rq_grid_barrier(block);
        RQ_ONCE(block) {
            rq_combine(rounds, 1);
        }
    }
}

static void begin_audit(audit *self, rq_index worker)
{
    assert(!self->fails_to_begin || worker != 0);
}

static void end_audit(audit *self, rq_index worker)
{
    assert(!self->fails_to_end || worker != 0);
    rq_atomic_add(self->total, self->count);
}

RQ_HOOKS(audit, begin_audit, end_audit, false);

RQ_KERNEL void stop_in_a_hook(rq_index i, audit *mine)
{
    mine->count += i >= 0;
}

static int64_t no_items(void)
{
    return 0;
}

static int64_t add_below_a_thousand(int64_t a, int64_t b)
{
    assert(a + b < 1000);
    return a + b;
}

RQ_REDUCER(small_count, int64_t, no_items, add_below_a_thousand);

RQ_KERNEL void stop_in_a_merge(rq_index i, int64_t spacing, small_count *count)
{
    small_count_combine(count, i % spacing == 0);
}
