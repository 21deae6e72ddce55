/*
 * For plugins that run host code: a stack that is deep enough for it. Define _GNU_SOURCE before any header.
 *
 * Host code keeps a kernel's variables on the stack, with a copy of each reducer for every lane and of each private
 * variable for every thread that a block may have. That comes to hundreds of MiB within the language's limits. So
 * runq-cc records what each kernel needs, and where the launching thread has too little room, a plugin lends the launch
 * a thread that has enough. Being an ordinary thread, that one needs nothing special of a debugger or a sanitizer.
 */
#ifndef RUNQ_HOST_STACK_H
#define RUNQ_HOST_STACK_H

#include <runq/host/room.h>
#include <runq/plugin.h>

#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

/* What a thread that is started for host code has beyond the need, for whatever is not measured. */
#define RQ_HOST_OWN_MARGIN ((size_t)1 << 20)

/* The bytes of frames that recursion is sure to have, and the most that it gets of a thread that has more. */
#define RQ_HOST_RECURSION_STACK ((size_t)1 << 20)
#define RQ_HOST_MOST_RECURSION_STACK ((size_t)64 << 20)

/* Defined in a program with ThreadSanitizer, which keeps the calls that are under way in a table of fixed size. */
extern void rq_host_thread_sanitizer(void) __asm__("__tsan_init") __attribute__((weak, visibility("default")));

/* One frame of each function that a kernel reaches. If its module does not say, enough for its reducers. */
static inline size_t rq_host_frames(const rq_kernel_info *info)
{
    const size_t pages = info->flags >> RQ_KERNEL_STACK_SHIFT;
    return pages > 0 ? pages * RQ_KERNEL_STACK_PAGE : (size_t)info->value_size * 8 * RQ_HOST_LANES;
}

/* What must be left below a frame that passes RQ_CHECK_STACK: for itself and its callees, and for the next to check. */
static inline size_t rq_host_stack_reserve(const rq_kernel_info *info)
{
    return 2 * rq_host_frames(info);
}

/* The bytes of stack that a kernel's host code needs. */
static inline size_t rq_host_stack_need(const rq_kernel_info *info)
{
    if (info->flags & RQ_KERNEL_RECURSES) {
        return rq_host_frames(info) + RQ_HOST_RECURSION_STACK + rq_host_stack_reserve(info);
    }
    return rq_host_frames(info);
}

/* The rq_host_guard.stack_floor of the calling thread, which has what the kernel needs. */
static inline uintptr_t rq_host_stack_floor(const rq_kernel_info *info)
{
    if (!(info->flags & RQ_KERNEL_RECURSES)) {
        return 0;
    }
    size_t room = rq_host_thread_sanitizer ? 0 : rq_host_spare_stack();
    if (room > RQ_HOST_MOST_RECURSION_STACK) {
        room = RQ_HOST_MOST_RECURSION_STACK;
    }
    if (room < rq_host_stack_need(info)) {
        room = rq_host_stack_need(info);
    }
    return (uintptr_t)__builtin_frame_address(0) - room + rq_host_stack_reserve(info);
}

static inline int rq_host_add_thread_locals(struct dl_phdr_info *object, size_t size, void *total)
{
    (void)size;
    for (int k = 0; k < object->dlpi_phnum; k++) {
        if (object->dlpi_phdr[k].p_type == PT_TLS) {
            *(size_t *)total += object->dlpi_phdr[k].p_memsz;
        }
    }
    return 0;
}

/* What a new thread's stack needs beside the kernel. The C library takes the program's thread-locals out of it. */
static inline size_t rq_host_stack_extra(void)
{
    static size_t known;
    size_t extra = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (extra == 0) {
        extra = RQ_HOST_OWN_MARGIN;
        dl_iterate_phdr(rq_host_add_thread_locals, &extra);
        __atomic_store_n(&known, extra, __ATOMIC_RELAXED);
    }
    return extra;
}

/*
 * pthread_create, for a thread with room for `need`. It takes none of the program's signals, which go to the program's
 * own threads, but a fault belongs to the thread that caused it.
 */
static inline int rq_host_start_thread(pthread_t *thread, size_t need, void *(*work)(void *), void *data)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPROF};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t k = 0; k < sizeof faults / sizeof *faults; k++) {
        sigdelset(&blocked, faults[k]);
    }
    pthread_attr_t attributes;
    int failure = pthread_attr_init(&attributes);
    if (failure) {
        return failure;
    }
    failure = pthread_attr_setstacksize(&attributes, need + rq_host_stack_extra());
    if (!failure) {
        pthread_sigmask(SIG_BLOCK, &blocked, &before);
        failure = pthread_create(thread, &attributes, work, data);
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    pthread_attr_destroy(&attributes);
    return failure;
}

/* pthread_join, which a cancellation does not cut short, since the thread may be using the caller's variables. */
static inline void rq_host_join_thread(pthread_t thread)
{
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    pthread_join(thread, NULL);
    pthread_setcancelstate(state, &state);
}

/* Describes the `failure` of rq_host_start_thread, for a kernel that needs so many threads at once. */
static inline rq_status rq_host_fail_to_start(const rq_kernel_info *info, int32_t threads, size_t need, int failure,
                                              rq_error *error)
{
    return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY,
                   "kernel '%s' needs %d thread%s with %zu MiB of stack for its reducers, private variables and "
                   "arrays, which cannot be started (%s): make those smaller, or raise `ulimit -v` or `ulimit -u`",
                   info->name, threads, threads == 1 ? "" : "s", (need + rq_host_stack_extra()) >> 20,
                   strerror(failure));
}

/*
 * Calls work(data) with room for `need`: on this thread if it has that, and otherwise on a new one, which starts in the
 * same floating-point mode. Returns when it is done, or fails with nothing done.
 */
static inline rq_status rq_host_call_with_stack(const rq_kernel_info *info, size_t need, void *(*work)(void *),
                                                void *data, rq_error *error)
{
    if (rq_host_has_stack(need)) {
        work(data);
        return RQ_OK;
    }
    pthread_t thread;
    const int failure = rq_host_start_thread(&thread, need, work, data);
    if (failure) {
        return rq_host_fail_to_start(info, 1, need, failure, error);
    }
    rq_host_join_thread(thread);
    return RQ_OK;
}

#endif
