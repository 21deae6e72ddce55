/* Rows that compute nothing, and so time the runtime itself. */
#include "kernels.rq.h"
#include "rows.h"

static rq_status step_launch(rq_queue *queue, bench_work *work)
{
    return nothing_launch(queue, rq_range1(work->operands.size));
}

void bench_launch(bench_trial *trial)
{
    bench_work work = {.operands.size = trial->size, .step = step_launch, .baseline = "launch"};
    bench_compare(trial, &work);
}

static rq_status step_pool(rq_queue *queue, bench_work *work)
{
    void *memory = rq_alloc_async(queue, RQ_MEMORY_DEVICE, (size_t)work->operands.size);
    if (!memory) {
        return rq_last_status();
    }
    return rq_free_async(queue, memory);
}

/* The baseline has the handle of the trial's queue, so runq has to ask the driver whether that is being captured. */
void bench_pool(bench_trial *trial)
{
    bench_work work = {.operands.size = trial->size, .step = step_pool, .baseline = "pool"};
    bench_compare(trial, &work);
}
