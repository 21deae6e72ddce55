/*
 * What runq-cc preprocesses a kernel file against, in place of <runq/kernel.h>. The front end knows the language by
 * itself. A macro that stands for itself answers #ifdef as the real one does, and leaves its name to be read.
 */
#ifndef RUNQ_KERNEL_H
#define RUNQ_KERNEL_H

#include <runq/exact.h>
#include <runq/module.h>
#include <runq/types.h>

/* A call, so that it is an error in #if. */
#define RQ_ON_DEVICE rq_on_device()

#define RQ_KERNEL RQ_KERNEL
#define RQ_THREADS RQ_THREADS
#define RQ_SPECIALIZE RQ_SPECIALIZE
#define RQ_LOCAL RQ_LOCAL
#define RQ_REDUCER RQ_REDUCER
#define RQ_HOOKS RQ_HOOKS
#define RQ_EACH_THREAD RQ_EACH_THREAD
#define RQ_EACH_THREAD_NOWAIT RQ_EACH_THREAD_NOWAIT
#define RQ_EACH_INDEX RQ_EACH_INDEX
#define RQ_ONCE RQ_ONCE
#define RQ_PRIVATE RQ_PRIVATE
#define RQ_MINE RQ_MINE
#define rq_combine rq_combine
#define rq_combine_at rq_combine_at
#define rq_block_sum rq_block_sum
#define rq_block_min rq_block_min
#define rq_block_max rq_block_max
#define rq_block_any rq_block_any
#define rq_block_all rq_block_all
#define rq_block_broadcast rq_block_broadcast
#define rq_block_scan rq_block_scan
#define rq_fence rq_fence
#define rq_atomic_and rq_atomic_and
#define rq_atomic_or rq_atomic_or
#define rq_atomic_xor rq_atomic_xor
#define rq_atomic_add rq_atomic_add
#define rq_atomic_min rq_atomic_min
#define rq_atomic_max rq_atomic_max
#define rq_atomic_exchange rq_atomic_exchange
#define rq_atomic_compare_exchange rq_atomic_compare_exchange

#endif
