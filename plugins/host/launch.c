/*
 * Running a launch's chunks. The chunks follow from the launch alone, so only the time depends on who runs them: a
 * short launch stays on the calling thread, and a long one is shared out in equal runs of chunks.
 */
#include "array_sums.h"
#include "barrier.h"
#include "cgroup.h"
#include "guard.h"
#include "host.h"
#include "team.h"
#include "waiter.h"

#include <runq/host_stack.h>

/* Keeps two threads' shared memory out of each other's cache lines. */
#define SHARED_MEMORY_SPACING ((size_t)128)

typedef struct launch_job {
    team_job job;
    const rq_launch *launch;
    const rq_host_kernel *code;
    int32_t first_chunk; /* Those before it are done. */
    rq_host_traps traps;
    unsigned char *shared_memory;
    size_t shared_pitch;
    array_copies copies;
    rq_host_barrier *barrier;
    first_stop stop;
} launch_job;

static void run_chunks(launch_job *work, int32_t share, int32_t first, int32_t last)
{
    rq_host_chunk chunk = rq_host_chunk_of(work->launch);
    chunk.shared_memory = work->shared_pitch ? work->shared_memory + (size_t)share * work->shared_pitch : NULL;
    chunk.barrier = work->barrier;
    chunk.arguments = work->copies.memory ? array_copies_arguments(&work->copies, share) : chunk.arguments;
    if (work->launch->kernel->needs_guard) {
        guard_run_chunks(work->launch, &chunk, first, last, &work->stop);
    } else {
        rq_host_run_chunks(work->code, work->launch, &chunk, first, last);
    }
}

/* Runs chunks on the launching thread, and notes what an item of this kernel costs. */
static void run_and_measure(launch_job *work, int32_t first, int32_t last)
{
    const int64_t start = waiter_now();
    run_chunks(work, 0, first, last);
    const float items = (float)(last - first) * (float)rq_host_chunk_size(work->launch);
    atomic_store_explicit(&work->launch->kernel->item_cost, (float)(waiter_now() - start) / items,
                          memory_order_relaxed);
}

static void run_share(team_job *job, int32_t share)
{
    launch_job *work = (launch_job *)job;
    const size_t chunks = (size_t)(work->launch->grid.blocks - work->first_chunk);
    const int32_t first = work->first_chunk + (int32_t)team_boundary(chunks, share, job->shares);
    const int32_t last = work->first_chunk + (int32_t)team_boundary(chunks, share + 1, job->shares);
    if (share == 0) {
        run_and_measure(work, first, last);
    } else {
        rq_host_set_traps(work->traps);
        run_chunks(work, share, first, last);
    }
}

/* Whether the launch, at the kernel's last cost, takes `margin` times as long as handing it to the team does. */
static bool is_worth_sharing(const rq_launch *launch, float margin)
{
    const float handover = 1500 + 100 * (float)team_threads(); /* Nanoseconds. */
    const float cost = atomic_load_explicit(&launch->kernel->item_cost, memory_order_relaxed);
    return cost * (float)launch->count > margin * handover;
}

static void run_ordinary(launch_job *work)
{
    const rq_launch *launch = work->launch;
    const int32_t chunks = launch->grid.blocks;
    if (work->job.shares == 1) {
        run_chunks(work, 0, 0, chunks);
        return;
    }
    if (!is_worth_sharing(launch, 1)) {
        /* The cost is unknown, or may have risen with new arguments. The first chunk tells. */
        run_and_measure(work, 0, 1);
        if (!is_worth_sharing(launch, 2)) {
            run_chunks(work, 0, 1, chunks);
            return;
        }
        work->first_chunk = 1;
        work->job.shares = work->job.shares < chunks ? work->job.shares : chunks - 1;
    }
    team_run(&work->job);
}

static rq_status run_cooperative(launch_job *work, rq_error *error)
{
    grid_barrier barrier = {.base = {grid_barrier_wait}, .blocks = work->job.shares};
    work->barrier = &barrier.base;
    const int failure = team_run_together(&work->job);
    work->barrier = NULL;
    if (failure) {
        return rq_host_fail_to_start(work->launch->info, barrier.blocks, work->job.stack_need, failure, error);
    }
    return RQ_OK;
}

/* On a thread that has the kernel's stack and traps. */
static inline rq_status run_launch(launch_job *work, rq_error *error)
{
    if (work->launch->cooperative) {
        RQ_TRY(run_cooperative(work, error));
    } else {
        run_ordinary(work);
    }
    if (work->copies.memory) {
        array_copies_deliver(&work->copies);
    }
    if (work->launch->kernel->needs_guard) {
        return guard_finish_launch(work->launch, work->stop, error);
    }
    rq_host_deliver_results(work->code, work->launch);
    return RQ_OK;
}

/* What run_with_care passes through rq_host_call_with_stack. */
typedef struct launch_call {
    launch_job *work;
    rq_error *error;
    rq_status status;
} launch_call;

static void *call_launch(void *data)
{
    launch_call *call = data;
    rq_host_set_traps(call->work->traps);
    call->status = run_launch(call->work, call->error);
    return NULL;
}

/* Deep stacks on every thread could come to more memory than there is. Fewer threads give the same results. */
static void fit_shares_in_memory(team_job *job)
{
    const uint64_t fitting = cgroup_own_memory().free / job->stack_need;
    if (fitting < (uint64_t)job->shares) {
        job->shares = fitting > 0 ? (int32_t)fitting : 1;
    }
}

/* For a kernel whose variables this thread has no room for, or a program with a floating-point mode of its own. */
static rq_status run_with_care(const rq_stream *stream, launch_job *work, rq_error *error)
{
    const rq_launch *launch = work->launch;
    const size_t stack_need = work->job.stack_need;
    if (work->job.shares > 1) {
        team_enrol(); /* Or the team might end with a thread that is only lent. */
        if (stack_need > RQ_HOST_BORROWED_STACK && !launch->cooperative) {
            fit_shares_in_memory(&work->job);
        }
    }
    work->traps = rq_host_choose_traps(host_core, launch->info, stream->caller_mode);
    launch_call call = {work, error, RQ_OK};
    RQ_TRY(rq_host_call_with_stack(launch->info, stack_need, call_launch, &call, error));
    return call.status;
}

static __attribute__((noinline)) rq_status launch_as_job(rq_stream *stream, const rq_launch *launch, rq_error *error)
{
    const int32_t threads = team_threads();
    launch_job work = {
        .job = {run_share, launch->grid.blocks < threads ? launch->grid.blocks : threads, launch->kernel->stack_need},
        .launch = launch,
        .code = launch->kernel->code,
    };
    if (launch->shared_memory_size > 0) {
        const size_t size = (size_t)launch->shared_memory_size;
        work.shared_pitch = (size + SHARED_MEMORY_SPACING - 1) / SHARED_MEMORY_SPACING * SHARED_MEMORY_SPACING;
        RQ_TRY(host_reserve(&stream->shared_memory, &stream->shared_capacity,
                            (size_t)work.job.shares * work.shared_pitch, error));
        work.shared_memory = stream->shared_memory;
    }
    if (launch->info->flags & RQ_KERNEL_SUMS_ARRAYS) {
        work.copies = array_copies_plan(stream, launch, work.job.shares);
    }
    if (stream->caller_mode || !rq_host_has_stack(work.job.stack_need)) {
        return run_with_care(stream, &work, error);
    }
    return run_launch(&work, error);
}

/* The smallest launches, whose time is all overhead, are one call of host code. */
rq_status host_launch(rq_stream *stream, const rq_launch *launch, rq_error *error)
{
    const rq_device_kernel *kernel = launch->kernel;
    const bool is_plain = launch->grid.blocks == 1 && !launch->cooperative && !stream->caller_mode &&
                          !(launch->info->flags & (RQ_KERNEL_NEEDS_GUARD | RQ_KERNEL_SUMS_ARRAYS)) &&
                          (size_t)launch->shared_memory_size <= stream->shared_capacity;
    if (!is_plain || !rq_host_has_stack(kernel->stack_need)) {
        return launch_as_job(stream, launch, error);
    }
    rq_host_chunk chunk = rq_host_chunk_of(launch);
    chunk.last = launch->count;
    chunk.partial = launch->grid_memory.partials;
    chunk.shared_memory = stream->shared_memory;
    kernel->code->run(&chunk);
    rq_host_deliver_results(kernel->code, launch);
    return RQ_OK;
}
