/*
 * What every backend needs to know of the size of a block. Valid C and C++.
 *
 * Macros before a kernel's line in a module's table say more of it. Any may be absent, so read them with RQ_IS_SET. A
 * device header may ignore all but the first two.
 *
 *     RQ_STOPS_NAME            1 if it can stop or recurses
 *     RQ_RECURSES_NAME         1 if it recurses
 *     RQ_IS_HEAVY_NAME         1 if it has RQ_KERNEL_IS_HEAVY, and otherwise RQ_IS_LIGHT_NAME is 1
 *     RQ_IS_BRIEF_NAME         1 if it has RQ_KERNEL_IS_BRIEF
 *     RQ_ALIGNS_LOCALS_NAME    1 if each LOCAL offset is a multiple of 16
 *     RQ_SUMS_ARRAYS_NAME      1 if it has an array sum
 *     RQ_IS_SIZED_NAME         1 if it has RQ_THREADS, whose numbers are RQ_THREADS_NAME and RQ_RESIDENT_BLOCKS_NAME
 *     RQ_PACKS_NAME            1 if it has RQ_KERNEL_PACKS
 *
 * A source also uses these macros, but only if the device header defines them:
 *
 *     rq_rsqrt, rq_rsqrtf         Without them, it divides by the root.
 *     rq_rounded_sum(a, b)        A sum that is never fused, and a fused one, each with a form that ends in f. A kernel
 *     rq_multiply_add(a, b, c)    with RQ_KERNEL_ROUNDS_ALIKE has no other floating sums, unless it is strict.
 *     RQ_DATA                     Comes before a static variable that holds addresses.
 *     RQ_THREADS(...)             Comes after RQ_KERNEL, and says the same as the table.
 *     RQ_CHECK_STACK(place)       Begins a function that is on a cycle of calls, or a large one below such a cycle.
 *     RQ_CHECK_ROOM(bytes, place) Comes before the call of such a function whose variables take more than 2 KiB.
 */
#ifndef RUNQ_KERNEL_SHAPES_H
#define RUNQ_KERNEL_SHAPES_H

#include <runq/kernel/remaining.h>
#include <runq/kernel/stops.h>
#include <runq/types.h>

/* The two numbers of a kernel's RQ_THREADS, by its name in the table. Each is 0 if it was not given. */
#define RQ_THREADS_OF(name) RQ_IF_SET(RQ_IS_SIZED_##name, RQ_THREADS_##name)
#define RQ_RESIDENT_BLOCKS_OF(name) RQ_IF_SET(RQ_IS_SIZED_##name, RQ_RESIDENT_BLOCKS_##name)

#define RQ_IF_SET(macro, number) RQ_IF_ONE(RQ_IS_SET(macro), number)
#define RQ_IF_ONE(bit, number) RQ_IF_BIT(bit, number)
#define RQ_IF_BIT(bit, number) RQ_IF_##bit(number)
#define RQ_IF_0(number) 0
#define RQ_IF_1(number) number

/* The thread that a number stands for: itself, modulo the size of the block. */
RQ_FUNCTION rq_index rq_wrap_thread(rq_index rq_thread, rq_index rq_size)
{
    return (uint64_t)rq_thread < (uint64_t)rq_size ? rq_thread : (rq_thread % rq_size + rq_size) % rq_size;
}

#endif
