/* What every backend needs to know of the size of a block. Valid C and C++. */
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
