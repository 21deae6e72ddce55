/*
 * For plugins that run host code: kernels that stop, or that recurse and may run out of stack. Define _GNU_SOURCE
 * before any header.
 *
 * A thread gives such a kernel a guard before it calls any of its host code. To stop, the code calls the guard, which
 * jumps out of it. A plugin that runs a launch on one thread needs only rq_host_call_guarded. One with several
 * calls rq_host_try on each, and rq_host_give_up for a block whose grid barrier will never be complete.
 */
#ifndef RUNQ_HOST_STOP_H
#define RUNQ_HOST_STOP_H

#include <runq/host_plugin.h>
#include <runq/host_stack.h>

#include <setjmp.h>

/* Gives the kernel this thread's guard, or with NULL takes it back. Does nothing if the kernel cannot stop. */
static inline void rq_host_set_guard(const rq_host_kernel *code, const rq_kernel_info *info, rq_host_guard *guard)
{
    if (info->flags & RQ_KERNEL_NEEDS_GUARD) {
        rq_host_chunk chunk;
        memset(&chunk, 0, sizeof chunk);
        chunk.scramble = RQ_HOST_BRINGS_GUARD;
        chunk.partial = guard;
        code->run(&chunk);
    }
}

/* Describes a kernel's stop, and gives its status. */
static inline rq_status rq_host_fail_stopped(const rq_kernel_info *info, const char *message, rq_error *error)
{
    return rq_fail(error, RQ_ERROR_DEVICE, RQ_STOP_FORMAT, info->name, message);
}

/* A call of rq_host_try that is under way. */
struct rq_host_attempt {
    rq_host_guard guard;
    const char *volatile message;
    jmp_buf escape;
};

/* Leaves the attempt that this guard belongs to. The plugin may call it too, from the kernel's thread. */
static inline __attribute__((noreturn)) void rq_host_give_up(rq_host_guard *guard, const char *message)
{
    struct rq_host_attempt *attempt = (struct rq_host_attempt *)guard;
    attempt->message = message;
    longjmp(attempt->escape, 1);
}

/*
 * Calls work(data), which may call any of the kernel's host code, on this thread, which has the stack that it needs.
 * Returns NULL, or the message with which it stopped. The thread then has the floating-point mode that it had before.
 */
static __attribute__((noinline, unused)) const char *rq_host_try(struct rq_host_attempt *attempt,
                                                                 const rq_host_kernel *code, const rq_kernel_info *info,
                                                                 void *(*work)(void *), void *data)
{
    const rq_host_float_mode mode = rq_host_get_float_mode();
    attempt->guard.stop = rq_host_give_up;
    attempt->guard.stack_floor = rq_host_stack_floor(info);
    attempt->message = NULL;
    rq_host_set_guard(code, info, &attempt->guard);
    if (setjmp(attempt->escape) == 0) {
        work(data);
    } else {
        rq_host_set_float_mode(mode);
    }
    rq_host_set_guard(code, info, NULL);
    return attempt->message;
}

/* What rq_host_call_guarded passes through rq_host_call_with_stack. */
struct rq_host_guarded_call {
    const rq_host_kernel *code;
    const rq_kernel_info *info;
    void *(*work)(void *);
    void *data;
    const char *message;
};

static inline void *rq_host_make_guarded_call(void *data)
{
    struct rq_host_guarded_call *call = (struct rq_host_guarded_call *)data;
    struct rq_host_attempt attempt;
    call->message = rq_host_try(&attempt, call->code, call->info, call->work, call->data);
    return NULL;
}

/* Calls work(data) with the stack that the kernel needs, and fails if the kernel stops. */
static inline rq_status rq_host_call_guarded(const rq_host_kernel *code, const rq_kernel_info *info,
                                             void *(*work)(void *), void *data, rq_error *error)
{
    const size_t need = rq_host_stack_need(info);
    if (!(info->flags & RQ_KERNEL_NEEDS_GUARD)) {
        return rq_host_call_with_stack(info, need, work, data, error);
    }
    struct rq_host_guarded_call call = {code, info, work, data, NULL};
    RQ_TRY(rq_host_call_with_stack(info, need, rq_host_make_guarded_call, &call, error));
    if (call.message) {
        return rq_host_fail_stopped(info, call.message, error);
    }
    return RQ_OK;
}

#endif
