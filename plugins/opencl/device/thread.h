/*
 * A thread's state, which each function takes first, and how it stops. frontend/lower/lone_calls.c has it leave its
 * functions from there. Part of device.h.
 */
#ifndef RUNQ_OPENCL_DEVICE_THREAD_H
#define RUNQ_OPENCL_DEVICE_THREAD_H

#if defined cl_intel_vec_len_hint && !defined RQ_ON_GPU
#define RQ_ON_INTELS_CPU_RUNTIME
#endif

/* For folds and broadcasts. */
#define RQ_SCRATCH_BYTES 2048

typedef struct rq_thread {
    const rq_opencl_launch *launch;
    ulong *scratch;
    volatile uint *block_has_stopped;
    bool can_stop, has_stopped;
} rq_thread;

#define RQ_HAS_STOPPED rq_self->has_stopped

RQ_FUNCTION uint rq_thread_number(void)
{
    return (uint)get_local_id(0);
}

/*
 * A thread's number, as the user's code gets it. Intel's runtime for CPUs works out again after a barrier what follows
 * from such a number, and crashes or goes wrong if a floating-point negation is among the steps.
 */
#ifdef RQ_ON_INTELS_CPU_RUNTIME
#define RQ_FOR_USERS(number)                 \
    ({                                       \
        volatile ulong rq_hidden = (number); \
        rq_hidden;                           \
    })
#else
#define RQ_FOR_USERS(number) (number)
#endif

RQ_FUNCTION uint rq_thread_count(void)
{
    return (uint)get_local_size(0);
}

RQ_FUNCTION void rq_meet(void)
{
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

/* A barrier after which all of a block's threads have stopped, or none. The second keeps a quick one from stopping
 * sooner. */
RQ_WITH_BARRIERS void rq_meet_and_heed(rq_thread *rq_self)
{
    rq_meet();
    if (rq_self->can_stop) {
        rq_self->has_stopped = *rq_self->block_has_stopped;
        rq_meet();
    }
}

/* Out of line, and with no pointer to the thread's state, which can then stay in registers. */
RQ_OUTLINED void rq_tell_host(RQ_GLOBAL rq_opencl_stop *record, ulong serial, ulong name, __constant char *start,
                              const char *message)
{
    if (rq_atomic_exchange((uint *)&record->is_claimed, 1U) != 0) {
        return;
    }
    uint length = 0;
    for (; *start; start++) {
        record->message[length++] = *start;
    }
    for (; *message && length < sizeof record->message - 1; message++) {
        record->message[length++] = *message;
    }
    record->name = name;
    record->serial = serial;
}

RQ_FUNCTION void rq_stop_with(rq_thread *rq_self, __constant char *start, const char *message)
{
    const rq_opencl_launch *launch = rq_self->launch;
    rq_self->has_stopped = true;
    if (!*rq_self->block_has_stopped) {
        *rq_self->block_has_stopped = true;
        rq_tell_host((RQ_GLOBAL rq_opencl_stop *)launch->stop, launch->serial, launch->name, start, message);
    }
}

#define rq_stop(self, message) rq_stop_with(self, "", message)

#endif
