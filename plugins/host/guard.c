#include "guard.h"

#include "barrier.h"

#include <runq/host_stop.h>

/* One thread's run of chunks. */
typedef struct guarded_run {
    rq_host_barrier barrier; /* First, so that the kernel's pointer to it leads here. */
    grid_barrier *grid;
    const rq_launch *launch;
    rq_host_chunk chunk;
    int32_t first, last;
    first_stop *stop;
    struct rq_host_attempt attempt;
} guarded_run;

static void wait_for_grid_or_give_up(rq_host_barrier *barrier)
{
    guarded_run *run = (guarded_run *)barrier;
    grid_barrier_wait(&run->grid->base);
    const char *message = *run->stop;
    if (message) {
        rq_host_give_up(&run->attempt.guard, message);
    }
}

static void *run_until_stopped(void *data)
{
    guarded_run *run = data;
    for (int32_t index = run->first; index < run->last && !*run->stop; index++) {
        rq_host_run_chunks(run->launch->kernel->code, run->launch, &run->chunk, index, index + 1);
    }
    return NULL;
}

void guard_run_chunks(const rq_launch *launch, const rq_host_chunk *chunk, int32_t first, int32_t last,
                      first_stop *stop)
{
    guarded_run run = {.barrier = {wait_for_grid_or_give_up},
                       .grid = (grid_barrier *)chunk->barrier,
                       .launch = launch,
                       .chunk = *chunk,
                       .first = first,
                       .last = last,
                       .stop = stop};
    if (run.grid) {
        run.chunk.barrier = &run.barrier;
    }
    const char *message = rq_host_try(&run.attempt, launch->kernel->code, launch->info, run_until_stopped, &run);
    const char *none = NULL;
    if (message && atomic_compare_exchange_strong(stop, &none, message) && run.grid) {
        grid_barrier_break(run.grid);
    }
}

static void *deliver_results(void *data)
{
    const rq_launch *const *launch = data;
    rq_host_deliver_results((*launch)->kernel->code, *launch);
    return NULL;
}

rq_status guard_finish_launch(const rq_launch *launch, const char *stop, rq_error *error)
{
    if (!stop && launch->info->value_size > 0) {
        struct rq_host_attempt attempt;
        stop = rq_host_try(&attempt, launch->kernel->code, launch->info, deliver_results, &launch);
    }
    if (stop) {
        return rq_host_fail_stopped(launch->info, stop, error);
    }
    return RQ_OK;
}
