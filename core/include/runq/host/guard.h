/*
 * How host code stops: what runq-cc prints for assert, abort, exit and __builtin_trap, and at the start of a function
 * that recurses. <runq/host_stop.h> is the plugin's side.
 */
#ifndef RUNQ_HOST_GUARD_H
#define RUNQ_HOST_GUARD_H

#include <runq/kernel/remaining.h>
#include <runq/kernel/stops.h>
#include <runq/module.h>

/* This thread's guard for the kernels of this file, or NULL. */
RQ_FUNCTION rq_host_guard **rq_host_own_guard(void)
{
    static __thread rq_host_guard *rq_guard;
    return &rq_guard;
}

/* Takes the guard out of a chunk that only brings one, and tells whether this was such a chunk. */
RQ_FUNCTION bool rq_host_take_guard(const rq_host_chunk *rq_chunk)
{
    if (rq_chunk->scramble != RQ_HOST_BRINGS_GUARD) {
        return false;
    }
    *rq_host_own_guard() = (rq_host_guard *)rq_chunk->partial;
    return true;
}

/* Fails the launch with a message that lasts. Outside a launch there is only the process to end. */
RQ_FUNCTION __attribute__((noreturn, cold)) void rq_stop(const char *rq_message)
{
    rq_host_guard *rq_guard = *rq_host_own_guard();
    if (rq_guard) {
        rq_guard->stop(rq_guard, rq_message);
    }
    __builtin_trap();
}

/* With no guard, as on a plugin that knows of none, recursion goes as deep as the thread allows. */
RQ_FUNCTION bool rq_host_is_too_deep(const void *rq_frame)
{
    const rq_host_guard *rq_guard = *rq_host_own_guard();
    return rq_guard && (uintptr_t)rq_frame < rq_guard->stack_floor;
}

/* Stops before the stack runs out. It asks for the frame, since a sanitizer may keep variables elsewhere. */
#define RQ_CHECK_STACK(place) \
    (rq_host_is_too_deep(__builtin_frame_address(0)) ? rq_stop(RQ_OUT_OF_STACK place) : (void)0)

#endif
