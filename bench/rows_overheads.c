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

static rq_status step_graph(rq_queue *queue, bench_work *work)
{
    return rq_graph_launch(work->state, queue);
}

void bench_graph(bench_trial *trial)
{
    rq_graph *graph = NULL;
    bench_require(rq_graph_begin(trial->queue));
    for (int k = 0; k < BENCH_GRAPH_LAUNCHES; k++) {
        bench_require(nothing_launch(trial->queue, rq_range1(trial->size)));
    }
    bench_require(rq_graph_end(trial->queue, &graph));

    bench_work work = {.step = step_graph, .baseline = "graph", .operations = BENCH_GRAPH_LAUNCHES, .state = graph};
    bench_compare(trial, &work);
    rq_graph_destroy(graph);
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
