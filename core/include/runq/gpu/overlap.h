/* Starting a kernel while the one before it in the stream drains. Part of <runq/gpu/device.h>. */
#ifndef RUNQ_GPU_OVERLAP_H
#define RUNQ_GPU_OVERLAP_H

/* Something that depends on a pointer argument. Cast to an integer, that would no longer count as `restrict`. */
template <class Argument>
RQ_INLINE unsigned rq_trace_of(const Argument &, ...)
{
    return 0;
}

template <class Item>
RQ_INLINE unsigned rq_trace_of(Item *pointer, int)
{
    return pointer == nullptr;
}

#ifdef RQ_HAS_OVERLAP
constexpr bool rq_has_overlap = true;
#else
constexpr bool rq_has_overlap = false;
#define rq_let_next_start() ((void)0)
#define rq_await_previous() ((void)0)
#endif

/* Always false, but no compiler knows. So it works `trace` out here, and moves no access above a branch on this. */
static RQ_INLINE bool rq_never(const rq_gpu_launch &launch, unsigned trace = 1)
{
    return rq_has_overlap && ((int64_t)launch.slots < 0) & (trace == 1);
}

/*
 * Waits for the last kernel, with `trace` worked out before. Every access must depend on the result, which is true:
 * a compiler takes what a `const restrict` pointer reads for constant, and might read it before the wait.
 */
static RQ_INLINE bool rq_await_turn(const rq_gpu_launch &launch, unsigned trace)
{
    if (rq_never(launch, trace)) {
        return false;
    }
    rq_await_previous();
    return !rq_never(launch);
}

/*
 * Begins every entry point, which returns if this is false. A light kernel fetches its arguments, by their `traces`,
 * while the last one still runs. One that `waits_later` must call rq_await_turn itself.
 *
 * The next kernel's blocks take room on the device while they wait. So only a light kernel lets them in early: it is
 * soon done, and has no loop in which it might wait for another queue's kernel, which would need that room. If it
 * reduces, it does so only once it runs itself, or a row of waiting grids would crowd onto a few multiprocessors.
 */
template <bool is_light, bool reduces, bool waits_later>
RQ_INLINE bool rq_take_turn(const rq_gpu_launch &launch, unsigned traces)
{
    traces += (unsigned)launch.extent[0] + launch.is_backwards + gridDim.x + blockIdx.x + threadIdx.x;
    if (is_light && rq_never(launch, traces)) {
        return false;
    }
    if constexpr (is_light && !reduces) {
        rq_let_next_start();
    }
    if constexpr (waits_later) {
        return true;
    }
    rq_await_previous();
    if constexpr (is_light && reduces) {
        rq_let_next_start();
    }
    return !rq_never(launch);
}

#endif
