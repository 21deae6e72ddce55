/* What the shared GPU code needs from NVRTC. <runq/gpu/device.h> says what each name means. */
#ifndef RUNQ_CUDA_DEVICE_H
#define RUNQ_CUDA_DEVICE_H

#define RQ_WAVE_SIZE 32U

/* Acquiring and releasing take less time than two of __threadfence, which is sequentially consistent. */
#if __CUDA_ARCH__ >= 700
#define RQ_HAS_ORDERED_ACCESSES

static __inline__ unsigned rq_count_in_order(unsigned *counter, unsigned amount)
{
    unsigned before;
    asm volatile("atom.acq_rel.gpu.add.u32 %0, [%1], %2;" : "=r"(before) : "l"(counter), "r"(amount) : "memory");
    return before;
}

static __inline__ void rq_publish(unsigned long *word, unsigned long value)
{
    asm volatile("st.release.sys.u64 [%0], %1;" : : "l"(word), "l"(value) : "memory");
}
#endif

/* A lavish kernel has blocks of at most RQ_GPU_THREADS, of which one is enough for a multiprocessor. Zero is no bound.
 */
#define RQ_BOUNDS(threads, blocks, is_lavish) \
    __launch_bounds__((threads) ? (threads) : (is_lavish) ? 256 : 0, (threads) ? (blocks) : (is_lavish))

/* From sm_100 on, NVRTC has a newer optimiser. */
#if __CUDA_ARCH__ < 1000
#define RQ_GUARD_SUBTRACTIONS
#endif

#define __builtin_memcpy ::memcpy

static __inline__ unsigned rq_shuffle_down(unsigned word, unsigned distance, unsigned lanes)
{
    return __shfl_down_sync(0xffffffffU >> (RQ_WAVE_SIZE - lanes), word, distance);
}

#define RQ_HAS_LANE_GROUPS

static __inline__ unsigned rq_lane_mask(unsigned first, unsigned count)
{
    return 0xffffffffU >> (RQ_WAVE_SIZE - count) << first;
}

#define rq_shuffle(word, lane, first, count) __shfl_sync(rq_lane_mask(first, count), word, lane)
#define rq_vote(truth, first, count) __any_sync(rq_lane_mask(first, count), truth)
#define rq_meet(first, count) __syncwarp(rq_lane_mask(first, count))

/* An addition with an explicit rounding is never fused, by the compiler or by the assembler. */
static __inline__ double rq_opaque(double number)
{
    return __dadd_rn(number, 0.0);
}

#define rq_rounded_sum __dadd_rn
#define rq_rounded_sumf __fadd_rn

/* A kernel may start while the one before it drains. The plugin asks for that only of code for sm_90 and later. */
#if __CUDA_ARCH__ >= 900
#define RQ_HAS_OVERLAP
#define rq_let_next_start() asm volatile("griddepcontrol.launch_dependents;")
#define rq_await_previous() asm volatile("griddepcontrol.wait;" : : : "memory")
#endif

static __inline__ void rq_pause()
{
}

#define RQ_HAS_STOPS

static __inline__ void rq_end_thread()
{
    asm volatile("exit;" : : : "memory");
    __builtin_unreachable();
}

/* The stack grows down, within the first 16 MiB of local memory. */
static __inline__ unsigned rq_stack_depth()
{
    unsigned long pointer;
    asm volatile("stacksave.u64 %0;" : "=l"(pointer));
    return 0x80000000 - (unsigned)pointer;
}

#include <runq/gpu/device.h>

#endif
