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

/*
 * Begins every entry point, which returns if this is false. It never is, and both tests are there for the compiler. The
 * first has the arguments, by their `traces`, fetched while the last kernel still runs. The second keeps it from
 * reading through a `const restrict` pointer, which it takes for constant, before the wait.
 *
 * The next kernel's blocks take room on the device while they wait. So only a light kernel lets them in early: it is
 * soon done, and has no loop in which it might wait for another queue's kernel, which would need that room. If it
 * reduces, it does so only once it runs itself, or a row of waiting grids would crowd onto a few multiprocessors.
 */
template <bool is_light, bool reduces>
RQ_INLINE bool rq_take_turn([[maybe_unused]] const rq_gpu_launch &launch, [[maybe_unused]] unsigned traces)
{
#ifdef RQ_HAS_OVERLAP
    const bool never = (int64_t)launch.slots < 0;
    if (is_light &&
        (never & (traces + (unsigned)launch.extent[0] + launch.is_backwards + threadIdx.x + blockIdx.x == 1))) {
        return false;
    }
    if constexpr (is_light && !reduces) {
        rq_let_next_start();
    }
    rq_await_previous();
    if constexpr (is_light && reduces) {
        rq_let_next_start();
    }
    return !never;
#else
    return true;
#endif
}

#endif
