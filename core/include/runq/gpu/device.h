/*
 * The kernel language on a GPU, in C++20, for any vendor whose compiler speaks CUDA's dialect: threadIdx, __shared__,
 * __syncthreads, __threadfence, atomicCAS and the like. Functions with no annotation must compile for the device.
 *
 * A vendor's device.h defines the following, then includes this header:
 *
 *     RQ_WAVE_SIZE                              the threads that run in step
 *     rq_shuffle_down(word, distance, lanes)    the word of the lane that much higher, in a wave of `lanes` threads
 *     rq_opaque(number)                         an equal double, which the compiler must not fuse with what made it
 *     rq_pause()                                a short rest in a loop that waits
 *
 * It may also define:
 *
 *     RQ_HAS_ORDERED_ACCESSES     with faster forms of rq_count_in_order and rq_publish
 *     RQ_HAS_STOPS                with rq_end_thread(), which ends this thread or its whole wave so that no barrier
 *                                 waits for them, and rq_stack_depth(), which grows by the bytes of each frame
 *     RQ_HAS_LANE_GROUPS          for collectives and packed blocks, with three functions that the `count` lanes of
 *                                 a wave from `first` on call together, whatever the others do:
 *                                 rq_shuffle(word, lane, first, count) gives the word of that lane of the wave,
 *                                 rq_vote(truth, first, count) whether any is true, and rq_meet(first, count) is a
 *                                 barrier
 *     RQ_HAS_OVERLAP              with rq_let_next_start(), after which the stream's next kernel may start, and
 *                                 rq_await_previous(), which waits until the one before has ended
 *     rq_rounded_sum(a, b)               and rq_rounded_sumf, as macros: a sum that is never fused, which joining needs
 *     RQ_SAME_IN_WAVE(word)       the word, if its compiler must be told that a whole wave branches alike on it
 *     RQ_MOST_STACK_ROOM          if the image itself fixes how many bytes recursion can take
 *     RQ_AWAIT_STORES()           if a barrier or a fence may leave this wave's stores or a write-back pending
 *     RQ_EXTREMES_IN_SOFTWARE     if its atomicMin, atomicAnd and their kin do not work in every kind of memory
 *     RQ_GUARD_SUBTRACTIONS       if its compiler has the fault that <runq/gpu/subtraction.h> describes
 *     RQ_LARGEST_IN_REGISTERS     the bytes of a value past which <runq/gpu/large_fold.h> folds it
 *     RQ_BOUNDS(threads, blocks, is_lavish)   see <runq/gpu/entry.h>, as for RQ_SHARED_MEMORY
 *
 * A module's source then goes between RQ_SOURCE_BEGIN and RQ_SOURCE_END. Its namespace hides the vendor's names.
 */
#ifndef RUNQ_GPU_DEVICE_H
#define RUNQ_GPU_DEVICE_H

#define RQ_FREESTANDING

#ifndef RQ_AWAIT_STORES
#define RQ_AWAIT_STORES()
#endif

/* Keeps this thread's earlier accesses before its later ones, as the whole device sees them. */
static __inline__ void rq_device_fence()
{
    __threadfence();
    RQ_AWAIT_STORES();
}

#ifndef RQ_HAS_ORDERED_ACCESSES
/* Adds to a counter after this thread's earlier accesses and before its later ones, as the whole device sees them. */
static __inline__ unsigned rq_count_in_order(unsigned *counter, unsigned amount)
{
    rq_device_fence();
    const unsigned before = atomicAdd(counter, amount);
    rq_device_fence();
    return before;
}

/* Stores a word in pinned memory after this thread's earlier accesses, as the host sees them. */
static __inline__ void rq_publish(unsigned long *word, unsigned long value)
{
    __threadfence_system();
    RQ_AWAIT_STORES();
    *(volatile unsigned long *)word = value;
}
#endif

/* Mark a lambda and a function that must vanish into the caller, so that their variables stay in registers. */
#define RQ_ALWAYS __attribute__((always_inline))
#define RQ_INLINE __inline__ RQ_ALWAYS

/* Marks a function whose code must be there once, and whose variables must leave the stack when it returns. */
#define RQ_OUTLINED __attribute__((noinline))

#define RQ_KERNEL RQ_INLINE
#define RQ_LOCAL
#define RQ_DATA __device__
#define rq_fence rq_device_fence
#define rq_on_device() true

#define RQ_SOURCE_BEGIN \
    namespace runq      \
    {                   \
    namespace source    \
    {
#define RQ_SOURCE_END \
    }                 \
    }

namespace runq
{

#include <runq/gpu/language.h>
#include <runq/gpu/math.h>
#include <runq/gpu/subtraction.h>

#include <runq/exact.h>
#include <runq/gpu/launch.h>
#include <runq/kernel/arithmetic.h>
#include <runq/kernel/shapes.h>
#include <runq/kernel/stops.h>

#include <runq/gpu/overlap.h>
#include <runq/gpu/stop.h>

#include <runq/gpu/fold.h>
#include <runq/gpu/large_fold.h>

#include <runq/kernel/reducers.h>

#include <runq/gpu/atomics.h>
#include <runq/gpu/block.h>
#include <runq/gpu/collectives.h>
#include <runq/gpu/entry.h>
#include <runq/gpu/exact_sum.h>

#include <runq/gpu/array_sums.h>
#include <runq/gpu/join.h>

} // namespace runq

#endif
