/*
 * A program that uses the whole API, twice over, and checks every result. When a step fails it says why on stderr and
 * takes that step again.
 */
#include "scenario.h"
#include "injector.h"
#include "scenario.rq.h"

#include <runq/algorithms.h>
#include <runq/plugin.h>

#include <string.h>

#define ITEMS ((rq_index)600)
#define BYTES (ITEMS * sizeof(int64_t))
#define TOTAL (ITEMS * (ITEMS + 1) / 2)

/* Enough for the host to share a fill out among its threads. */
#define LARGE_BYTES ((size_t)1 << 20)

/* The check backend remembers so many freed allocations. */
#define QUARANTINE_LENGTH 256

#pragma weak injector_pause

#define EXPECT(condition) expect(condition, #condition)

static struct program {
    rq_runner *runner;
    rq_queue *queue, *other;
    rq_event *start, *end;
    rq_graph *graph;
    int64_t *x, *result;
    int64_t copy[ITEMS];
} the;

static void expect(bool holds, const char *condition)
{
    if (!holds) {
        fprintf(stderr, "wrong: %s\n", condition);
        exit(SCENARIO_WRONG);
    }
}

static rq_status status_of(const void *allocation)
{
    return allocation ? RQ_OK : rq_last_status();
}

static rq_status create_objects(void)
{
    if (!the.runner) {
        RQ_TRY(rq_runner_create(NULL, &the.runner));
    }
    if (!the.queue) {
        RQ_TRY(rq_queue_create(the.runner, RQ_PRIORITY_DEFAULT, &the.queue));
    }
    if (!the.other) {
        RQ_TRY(rq_queue_create(the.runner, RQ_PRIORITY_HIGH, &the.other));
    }
    if (!the.start) {
        RQ_TRY(rq_event_create(the.runner, &the.start));
    }
    if (!the.end) {
        RQ_TRY(rq_event_create(the.runner, &the.end));
    }
    RQ_TRY(status_of(the.x = rq_alloc(the.runner, RQ_MEMORY_UNIFIED, BYTES)));
    return status_of(the.result = rq_alloc(the.runner, RQ_MEMORY_PINNED, sizeof *the.result));
}

static rq_status reduce_to_both_sides(void)
{
    int64_t total = 0;
    RQ_TRY(descend_launch(the.queue, rq_range1(ITEMS), ITEMS, the.x));
    RQ_TRY(add_up_launch(the.queue, rq_range1(1), the.x, the.result));
    RQ_TRY(add_up_launch(the.queue, rq_range1(ITEMS), the.x, &total));
    EXPECT(total == TOTAL && *the.result == ITEMS);
    return RQ_OK;
}

static rq_status launch_cooperatively(void)
{
    if (!rq_runner_device(the.runner)->cooperative) {
        return RQ_OK;
    }
    rq_kernel_plan plan;
    rq_launch_args args = {.threads_per_block = 1, .cooperative = true};
    RQ_TRY(rq_plan_blocks(the.runner, &count_blocks_kernel, args, &plan));
    args.blocks_per_grid = plan.blocks < 3 ? plan.blocks : 3;
    int64_t blocks = 0;
    RQ_TRY(count_blocks_launch(the.queue, args, 1, &blocks));
    EXPECT(blocks == args.blocks_per_grid);
    return RQ_OK;
}

static rq_status pass_pool_memory_between_queues(void)
{
    char *large = rq_alloc_async(the.queue, RQ_MEMORY_DEVICE, LARGE_BYTES);
    RQ_TRY(status_of(large));
    RQ_TRY(rq_event_record(the.start, the.queue));
    RQ_TRY(rq_fill_async(the.queue, large, 7, LARGE_BYTES));
    RQ_TRY(rq_event_record(the.end, the.queue));
    RQ_TRY(rq_queue_wait(the.other, the.end));
    RQ_TRY(rq_copy_2d_async(the.other, the.result, 1, large, LARGE_BYTES / 8, 1, 8));
    RQ_TRY(rq_free_async(the.other, large));
    void *again = rq_alloc_async(the.queue, RQ_MEMORY_DEVICE, LARGE_BYTES);
    RQ_TRY(status_of(again));
    rq_free(the.runner, again);

    double seconds = -1;
    bool reached = false;
    rq_memory_usage usage;
    RQ_TRY(rq_event_elapsed(the.start, the.end, &seconds));
    RQ_TRY(rq_event_query(the.end, &reached));
    RQ_TRY(rq_pool_trim(the.runner));
    RQ_TRY(rq_runner_memory(the.runner, &usage));
    EXPECT(*the.result == 0x0707070707070707 && seconds >= 0 && reached && usage.pooled == 0);
    return RQ_OK;
}

static void negate(void *number)
{
    *(int64_t *)number *= -1;
}

static rq_status replay_a_graph(void)
{
    if (!the.graph) { /* rq_graph_end reports a command that failed. */
        RQ_TRY(rq_graph_begin(the.queue));
        rq_prefetch_async(the.queue, the.x, BYTES, RQ_HOST);
        descend_launch(the.queue, rq_range1(ITEMS), ITEMS, the.x); /* These two are joined. */
        add_up_launch(the.queue, rq_range1(ITEMS), the.x, the.result);
        rq_reduce_i64(the.queue, RQ_OP_SUM, the.x, ITEMS, the.result);
        rq_queue_call(the.queue, negate, the.result);
        RQ_TRY(rq_graph_end(the.queue, &the.graph));
    }
    RQ_TRY(rq_advise(the.runner, the.x, BYTES, RQ_ADVICE_MOSTLY_READ, RQ_HOST));
    RQ_TRY(rq_graph_launch(the.graph, the.queue));
    RQ_TRY(rq_graph_launch(the.graph, the.other));
    RQ_TRY(rq_runner_barrier(the.runner));
    EXPECT(*the.result == -TOTAL);
    return RQ_OK;
}

static rq_status sort_and_scan(void)
{
    RQ_TRY(descend_launch(the.queue, rq_range1(ITEMS), ITEMS, the.x));
    RQ_TRY(rq_sort_i64(the.queue, the.x, the.x, ITEMS));
    RQ_TRY(rq_inclusive_scan_i64(the.queue, RQ_OP_SUM, the.x, the.x, ITEMS));
    RQ_TRY(rq_copy(the.queue, the.copy, the.x, BYTES));
    for (rq_index i = 0; i < ITEMS; i++) {
        EXPECT(the.copy[i] == (i + 1) * (i + 2) / 2);
    }
    return RQ_OK;
}

static void destroy_objects(void)
{
    rq_runner_destroy(the.runner);
    rq_graph_destroy(the.graph);
    rq_event_destroy(the.start);
    rq_event_destroy(the.end);
    rq_queue_destroy(the.other);
    rq_queue_destroy(the.queue);
    the = (struct program){0};
}

static void take_step(rq_status (*step)(void))
{
    for (int attempt = 0; attempt < 2; attempt++) {
        const rq_status status = step();
        if (status == RQ_OK) {
            return;
        }
        EXPECT(status == rq_last_status());
        fprintf(stderr, "%s: %s\n", status == RQ_ERROR_OUT_OF_MEMORY ? SCENARIO_NO_MEMORY : SCENARIO_FAILURE,
                rq_last_error());
    }
    destroy_objects();
    exit(SCENARIO_STUCK);
}

static void take_all_steps(void)
{
    take_step(create_objects);
    rq_region_begin(the.runner, "steps");
    take_step(reduce_to_both_sides);
    take_step(pass_pool_memory_between_queues);
    take_step(launch_cooperatively);
    take_step(replay_a_graph);
    take_step(sort_and_scan);
    rq_region_end(the.runner);
}

int main(void)
{
    EXPECT(injector_pause);
    take_all_steps();
    destroy_objects();

    /* Whatever a fault kept the library from caching, it has after this. So any more at exit is a leak. */
    injector_pause(true);
    take_all_steps();
    for (int k = 0; strcmp(rq_runner_backend(the.runner), "check") == 0 && k < QUARANTINE_LENGTH; k++) {
        rq_free(the.runner, rq_alloc(the.runner, RQ_MEMORY_PINNED, 1));
    }
    destroy_objects();
    injector_pause(false);
    return EXIT_SUCCESS;
}
