/* The serial backend's device header: it defines the names of the source dialect, for a device with one worker. */
#ifndef RUNQ_TESTS_SERIAL_DEVICE_H
#define RUNQ_TESTS_SERIAL_DEVICE_H

/* This device's compiler has a C library. One without would declare these names, and define RQ_FREESTANDING. */
#include <math.h>
#include <stdio.h>
#include <string.h>

/* <stdlib.h> would take names that a kernel file may use. */
int abs(int);
long labs(long);
long long llabs(long long);

#include "launch.h"

/* The dialect's tests give 0 or 1, and the C library's need not. */
#undef isinf
#undef signbit
#define isinf(number) (__builtin_isinf(number) != 0)
#define signbit(number) (__builtin_signbit(number) != 0)

#define RQ_KERNEL static
#define RQ_LOCAL
#define RQ_LITERAL(type) (type)
#define rq_on_device() true

/* ---- What runq has for every backend. One worker needs nothing more for a reducer or for hooks. ---- */

#define RQ_REDUCER_SUPPORT(name)
#define RQ_PAIR_REDUCER_SUPPORT(name, first, second)
#define RQ_HOOKS_SUPPORT(type)

#include <runq/exact.h>
#include <runq/kernel/reducers.h>

/* Thread loops, atomics, array sums and stops as the CPU has them. */
#ifndef SERIAL_IS_OLD
#include <runq/host/array_sums.h>
#endif
#include <runq/host/atomics.h>
#include <runq/host/block.h>
#include <runq/host/guard.h>

/* Takes a guard, as the `run` of host code does. */
void serial_take_guard(const rq_host_chunk *rq_chunk)
{
    rq_host_take_guard(rq_chunk);
}

struct rq_exact_sum {
    rq_exact rq_value;
};

RQ_FUNCTION rq_exact rq_identity_rq_exact_sum(void)
{
    return (rq_exact){0};
}

RQ_FUNCTION rq_exact rq_finish_rq_exact_sum(rq_exact rq_sum)
{
    return rq_sum;
}

RQ_FUNCTION rq_exact_sum rq_start_rq_exact_sum(rq_exact rq_first)
{
    return (rq_exact_sum){rq_first};
}

RQ_FUNCTION rq_exact rq_read_rq_exact_sum(const rq_exact_sum *rq_sum)
{
    return rq_sum->rq_value;
}

RQ_FUNCTION void rq_exact_sum_combine(rq_exact_sum *rq_sum, double rq_term)
{
    rq_exact_add(&rq_sum->rq_value, rq_term);
}

/* ---- What each pass over a kernel's table makes of a parameter ---- */

#define RQ_SERIAL_ASSERT(type, name, size, alignment) \
    _Static_assert(sizeof(type) == (size) && _Alignof(type) == (alignment), #name " has another layout on the host");
#define RQ_SERIAL_ASSERT_RESULT(type, name, size, alignment) RQ_SERIAL_ASSERT(rq_value_##type, name, size, alignment)

#define RQ_SERIAL_MEMBER(type, name, size, alignment) type name;
#define RQ_SERIAL_MEMBER_OFFSET(type, name, size, alignment) uint64_t name;
#define RQ_SERIAL_MEMBER_RESULT(type, name, size, alignment) rq_value_##type *name;

#define RQ_SERIAL_BEGIN_REDUCER(type, name, size, alignment) type name = rq_start_##type(rq_identity_##type());
#define RQ_SERIAL_BEGIN_HOOKS(type, name, size, alignment) \
    type name = rq_given->name;                            \
    rq_begin_##type(&name, 0);

#define RQ_SERIAL_PASS(type, name, size, alignment) , rq_given->name
#define RQ_SERIAL_PASS_LOCAL(type, name, size, alignment) , (type *)(rq_launch->shared_memory + rq_given->name)
#define RQ_SERIAL_PASS_STATE(type, name, size, alignment) , &name

#define RQ_SERIAL_END_REDUCER(type, name, size, alignment) *rq_given->name = rq_finish_##type(rq_read_##type(&name));
#define RQ_SERIAL_END_HOOKS(type, name, size, alignment) rq_end_##type(&name, 0);

/* ---- The entry points ---- */

/* The index in one dimension of the iteration that comes at `step`. */
RQ_FUNCTION rq_index rq_serial_index(const rq_serial_launch *rq_launch, int rq_rank, int rq_dimension, rq_index rq_step)
{
    for (int rq_inner = rq_rank - 1; rq_inner > rq_dimension; rq_inner--) {
        rq_step /= rq_launch->extent[rq_inner];
    }
    return rq_launch->begin[rq_dimension] + (rq_dimension ? rq_step % rq_launch->extent[rq_dimension] : rq_step);
}

/* A kernel's leading arguments, by its rank. A block kernel has rank 0. */
#define RQ_SERIAL_AT(rank, dimension) rq_serial_index(rq_launch, rank, dimension, rq_step)
#define RQ_SERIAL_LEADING_0                                                        \
    (rq_block)                                                                     \
    {                                                                              \
        .index = rq_step, .count = rq_launch->count, .size = rq_launch->block_size \
    }
#define RQ_SERIAL_LEADING_1 RQ_SERIAL_AT(1, 0)
#define RQ_SERIAL_LEADING_2 RQ_SERIAL_AT(2, 0), RQ_SERIAL_AT(2, 1)
#define RQ_SERIAL_LEADING_3 RQ_SERIAL_AT(3, 0), RQ_SERIAL_AT(3, 1), RQ_SERIAL_AT(3, 2)
#define RQ_SERIAL_LEADING_4 RQ_SERIAL_AT(4, 0), RQ_SERIAL_AT(4, 1), RQ_SERIAL_AT(4, 2), RQ_SERIAL_AT(4, 3)

// clang-format off
#define RQ_LOOP_KERNEL(name, function, rank, parameters)                                                           \
    parameters(RQ_SERIAL_ASSERT, RQ_SERIAL_ASSERT, RQ_SERIAL_ASSERT_RESULT, RQ_SERIAL_ASSERT)                      \
    void serial_entry_##name(const rq_serial_launch *rq_launch)                                                    \
    {                                                                                                              \
        const struct {                                                                                             \
            parameters(RQ_SERIAL_MEMBER, RQ_SERIAL_MEMBER_OFFSET, RQ_SERIAL_MEMBER_RESULT, RQ_SERIAL_MEMBER)       \
            char rq_end;                                                                                           \
        } *rq_given = rq_launch->arguments;                                                                        \
        parameters(RQ_SKIP, RQ_SKIP, RQ_SERIAL_BEGIN_REDUCER, RQ_SERIAL_BEGIN_HOOKS)                               \
        for (rq_index rq_step = 0; rq_step < rq_launch->count; rq_step++) {                                        \
            function(RQ_SERIAL_LEADING_##rank                                                                      \
                     parameters(RQ_SERIAL_PASS, RQ_SERIAL_PASS_LOCAL, RQ_SERIAL_PASS_STATE, RQ_SERIAL_PASS_STATE)); \
        }                                                                                                          \
        parameters(RQ_SKIP, RQ_SKIP, RQ_SKIP, RQ_SERIAL_END_HOOKS)                                                 \
        parameters(RQ_SKIP, RQ_SKIP, RQ_SERIAL_END_REDUCER, RQ_SKIP)                                               \
    }
// clang-format on

#define RQ_BLOCK_KERNEL(name, function, parameters) RQ_LOOP_KERNEL(name, function, 0, parameters)

#endif
