/* Running a launch: what its chunks need on each thread, and its results. */
#include "array_sums.h"
#include "barrier.h"
#include "cgroup.h"
#include "guard.h"
#include "sharing.h"

#include <runq/host_stack.h>

/* Keeps two threads' shared memory out of each other's cache lines. */
#define SHARED_MEMORY_SPACING ((size_t)128)

/* So few light iterations are done before another thread could have joined in. */
#define FEW_ITERATIONS 256

typedef struct launch_job {
    chunk_job job;
    rq_stream *stream;
    const rq_launch *launch;
    const rq_host_kernel *code;
    bool needs_guard; /* The other threads do not read the kernel, whose history each launch writes. */
    rq_host_traps traps;
    unsigned char *shared_memory;
    size_t shared_pitch;
    array_copies copies;
    rq_host_barrier *barrier;
    first_stop stop;
} launch_job;

static void run_chunks(chunk_job *job, int32_t share, int32_t first, int32_t last)
{
    launch_job *work = (launch_job *)job;
    if (share > 0) {
        rq_host_set_traps(work->traps);
    }
    rq_host_chunk chunk = rq_host_chunk_of(work->launch);
    chunk.shared_memory = work->shared_pitch ? work->shared_memory + (size_t)share * work->shared_pitch : NULL;
    chunk.barrier = work->barrier;
    chunk.arguments = work->copies.memory ? array_copies_arguments(&work->copies, share) : chunk.arguments;
    if (work->needs_guard) {
        guard_run_chunks(work->launch, &chunk, first, last, &work->stop);
    } else {
        rq_host_run_chunks(work->code, work->launch, &chunk, first, last);
    }
}

static void run_block(team_job *team, int32_t share)
{
    run_chunks((chunk_job *)team, share, share, share + 1);
}

static rq_status run_cooperative(launch_job *work, rq_error *error)
{
    grid_barrier barrier = {.base = {grid_barrier_wait}, .blocks = work->job.team.shares};
    work->barrier = &barrier.base;
    work->job.team.run = run_block;
    const int failure = team_run_together(&work->job.team);
    work->barrier = NULL;
    if (failure) {
        return rq_host_fail_to_start(work->launch->info, barrier.blocks, work->job.team.stack_need, failure, error);
    }
    return RQ_OK;
}

/* On a thread that has the kernel's stack and traps. */
static inline rq_status run_launch(launch_job *work, rq_error *error)
{
    if (work->launch->cooperative) {
        RQ_TRY(run_cooperative(work, error));
    } else {
        sharing_run(work->stream, &work->job);
    }
    if (work->copies.memory) {
        array_copies_deliver(&work->copies);
    }
    if (work->needs_guard) {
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
static rq_status run_with_care(launch_job *work, rq_error *error)
{
    const rq_launch *launch = work->launch;
    const size_t stack_need = work->job.team.stack_need;
    if (work->job.team.shares > 1) {
        team_enrol(); /* Or the team might end with a thread that is only lent. */
        if (stack_need > RQ_HOST_BORROWED_STACK && !launch->cooperative) {
            fit_shares_in_memory(&work->job.team);
        }
    }
    work->traps = rq_host_choose_traps(host_core, launch->info, work->stream->caller_mode);
    launch_call call = {work, error, RQ_OK};
    RQ_TRY(rq_host_call_with_stack(launch->info, stack_need, call_launch, &call, error));
    return call.status;
}

static __attribute__((noinline)) rq_status launch_as_job(rq_stream *stream, const rq_launch *launch, rq_error *error)
{
    rq_device_kernel *kernel = launch->kernel;
    const int32_t threads = team_threads(), chunks = launch->grid.blocks;
    const int32_t items_each = launch->info->rank > 0 ? 1 : launch->threads_per_block;
    launch_job work = {
        .job = {.team = {.shares = chunks < threads ? chunks : threads, .stack_need = kernel->stack_need},
                .run = run_chunks,
                .chunks = chunks,
                .chunk_items = (float)launch->count * (float)items_each / (float)chunks,
                .history = &kernel->history,
                .may_vary = kernel->may_vary},
        .stream = stream,
        .launch = launch,
        .code = kernel->code,
        .needs_guard = kernel->needs_guard,
    };
    if (launch->shared_memory_size > 0) {
        const size_t size = (size_t)launch->shared_memory_size;
        work.shared_pitch = (size + SHARED_MEMORY_SPACING - 1) / SHARED_MEMORY_SPACING * SHARED_MEMORY_SPACING;
        RQ_TRY(host_reserve(&stream->shared_memory, &stream->shared_capacity,
                            (size_t)work.job.team.shares * work.shared_pitch, error));
        work.shared_memory = stream->shared_memory;
    }
    if (launch->info->flags & RQ_KERNEL_SUMS_ARRAYS) {
        work.copies = array_copies_plan(stream, launch, work.job.team.shares);
    }
    if (stream->caller_mode || !rq_host_has_stack(work.job.team.stack_need)) {
        return run_with_care(&work, error);
    }
    return run_launch(&work, error);
}

/* Only reducers and hooks can tell how a loop is cut into chunks. */
static bool is_one_piece(const rq_launch *launch)
{
    const rq_kernel_info *info = launch->info;
    return launch->grid.blocks == 1 ||
           (launch->count <= FEW_ITERATIONS && info->rank > 0 && !launch->kernel->may_vary && info->value_size == 0 &&
            !(info->flags & RQ_KERNEL_HAS_HOOKS));
}

/* The smallest launches, whose time is all overhead, are one call of host code. */
rq_status host_launch(rq_stream *stream, const rq_launch *launch, rq_error *error)
{
    const rq_device_kernel *kernel = launch->kernel;
    const bool is_plain = is_one_piece(launch) && !launch->cooperative && !stream->caller_mode &&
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
