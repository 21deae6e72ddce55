/*
 * How a kernel stops on a GPU. Part of <runq/gpu/device.h>.
 *
 * A trap would cost the process its device, or on AMD its life. So a thread that stops tells the host, raises its
 * block's flag and ends, and barriers no longer wait for it. The block's other threads end at their next barrier,
 * before they can use what it never computed. Blocks that wait at the grid barrier end too, and the rest run on.
 */
#ifndef RUNQ_GPU_STOP_H
#define RUNQ_GPU_STOP_H

/* A block's flag, which is NULL in a kernel that cannot stop. */
typedef volatile unsigned *rq_stop_flag;

#ifdef RQ_HAS_STOPS

#ifndef RQ_MOST_STACK_ROOM
#define RQ_MOST_STACK_ROOM ~0U
#endif

/* What a function needs to stop, wherever it is called from. */
struct rq_block_guard {
    rq_gpu_stop *record;
    const char *kernel;
    uint32_t *ticket;
    unsigned deepest; /* The most that rq_stack_depth may be. */
    unsigned has_stopped;
};

static RQ_INLINE rq_block_guard &rq_this_guard()
{
    __shared__ rq_block_guard guard;
    return guard;
}

/* The first parameter of a kernel that can stop. */
struct rq_guarded_launch : rq_gpu_launch {
    rq_gpu_guard guard;
};

/* Begins such a kernel, in all of its threads. */
template <bool recurses>
RQ_INLINE rq_stop_flag rq_begin_guard(const rq_guarded_launch &launch)
{
    rq_block_guard &guard = rq_this_guard();
    if (threadIdx.x == 0) {
        guard = {launch.guard.record, launch.guard.kernel, launch.ticket, ~0U, 0};
        if (recurses && launch.is_guarded) {
            const unsigned room = launch.guard.stack_room;
            guard.deepest = rq_stack_depth() + (room < RQ_MOST_STACK_ROOM ? room : RQ_MOST_STACK_ROOM);
        }
    }
    __syncthreads();
    return &guard.has_stopped;
}

/* Returns once the record holds a stop: this one, or one that the host has yet to read. One thread of a block calls. */
static RQ_INLINE void rq_tell_host(rq_gpu_stop *record, const char *kernel, const char *message)
{
    volatile rq_gpu_stop *const shown = record;
    const uint64_t read = shown->read;
    if (shown->written == read && atomicCAS(shown->claimed, (unsigned)read, (unsigned)read + 1) == (unsigned)read) {
        shown->kernel = kernel;
        unsigned length = 0;
#pragma unroll 1
        for (; length < sizeof record->message - 1 && message[length]; length++) {
            shown->message[length] = message[length];
        }
        shown->message[length] = 0;
        rq_publish(&record->written, read + 1);
    }
    while (shown->written == read) {
        rq_pause();
    }
}

static RQ_INLINE void rq_note_stop(rq_block_guard &guard, const char *message)
{
    if (atomicExch(&guard.has_stopped, 1U) == 0) {
        rq_tell_host(guard.record, guard.kernel, message);
        if (guard.ticket) {
            *(volatile uint32_t *)(guard.ticket + RQ_GPU_STOPPED_WORD) = 1;
        }
    }
    rq_device_fence();
}

static RQ_OUTLINED void rq_note_stop_by_call(rq_block_guard &guard, const char *message)
{
    rq_note_stop(guard, message);
}

/*
 * Never returns. The compiler is not told so, or one whose lanes run in step could put the call off until the other
 * lanes have run to the kernel's end.
 */
static RQ_INLINE void rq_stop(const char *message)
{
    rq_note_stop_by_call(rq_this_guard(), message);
    rq_end_thread();
}

/* Stops unless there is room for so many more bytes. It makes no call, which would take stack of its own. */
static RQ_INLINE void rq_check_stack(uint64_t bytes, const char *message)
{
    if (rq_stack_depth() + bytes > rq_this_guard().deepest) {
        rq_note_stop(rq_this_guard(), message);
        rq_end_thread();
    }
}

#define RQ_CHECK_ROOM(bytes, place) rq_check_stack(bytes, RQ_OUT_OF_STACK place)
#define RQ_CHECK_STACK(place) RQ_CHECK_ROOM(0, place)

#else

typedef rq_gpu_launch rq_guarded_launch;

static RQ_INLINE void rq_end_thread()
{
}

#endif

/* Begins any other kernel. */
template <bool recurses>
RQ_INLINE rq_stop_flag rq_begin_guard(const rq_gpu_launch &)
{
    return nullptr;
}

/* After a block barrier: ends this thread if one of the block has stopped. */
static RQ_INLINE void rq_heed_stop(rq_stop_flag flag)
{
    if (flag && *flag) {
        rq_end_thread();
    }
}

/* The same with the barrier, where only a kernel that can stop needs one. */
static RQ_INLINE void rq_meet_to_heed_stop(rq_stop_flag flag)
{
    if (flag) {
        __syncthreads();
        rq_heed_stop(flag);
    }
}

#endif
