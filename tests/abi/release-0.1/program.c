/*
 * A program as it was built against release 0.1, whose headers are beside it. It is never edited.
 *
 * Its argument is the path of stored.module. The host code below is that of stored.rq.c, in layout version 1.
 */
#include <runq/module.h>
#include <runq/runq.h>

typedef struct roots_arguments {
    float scale;
    double *x, *total;
} roots_arguments;

typedef struct reverse_arguments {
    double *x;
    uint64_t tile;
} reverse_arguments;

static void run_roots(const rq_host_chunk *chunk)
{
    const roots_arguments *given = chunk->arguments;
    double total = 0;
    for (rq_index step = chunk->first; step < chunk->last; step++) {
        const rq_index place =
            (chunk->begin[0] + step / chunk->extent[1]) * 10 + chunk->begin[1] + step % chunk->extent[1];
        given->x[place] = given->scale * (double)place;
        total += given->x[place];
    }
    *(double *)chunk->partial = total;
}

static void run_reverse(const rq_host_chunk *chunk)
{
    const reverse_arguments *given = chunk->arguments;
    double *tile = (double *)((char *)chunk->shared_memory + given->tile);
    for (rq_index block = chunk->first; block < chunk->last; block++) {
        double *mine = given->x + block * chunk->block_size;
        for (int t = 0; t < chunk->block_size; t++) {
            tile[chunk->block_size - 1 - t] = mine[t];
        }
        for (int t = 0; t < chunk->block_size; t++) {
            mine[t] = tile[t];
        }
    }
}

static void clear_total(void *values)
{
    *(double *)values = 0;
}

static void add_totals(void *into, const void *from)
{
    *(double *)into += *(const double *)from;
}

static void leave_values(void *values)
{
    (void)values;
}

static void merge_nothing(void *into, const void *from)
{
    (void)into, (void)from;
}

static const rq_host_kernel kernels[] = {{run_roots, clear_total, add_totals, leave_values},
                                         {run_reverse, leave_values, merge_nothing, leave_values}};
static const rq_host_kernel *const host_code[] = {kernels, kernels, kernels};
static _Alignas(16) unsigned char stored[65536];
static rq_module module = {RQ_MODULE_VERSION, 0, stored, host_code, NULL};

int main(int argc, char **argv)
{
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        return 2;
    }
    module.size = (uint32_t)fread(stored, 1, sizeof stored, file);
    fclose(file);

    rq_runner *runner;
    rq_queue *queue;
    rq_event *start, *end;
    RQ_CHECK(rq_runner_create(NULL, &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    RQ_CHECK(rq_event_create(runner, &start));
    RQ_CHECK(rq_event_create(runner, &end));
    double *x = rq_alloc(runner, RQ_MEMORY_DEVICE, 1000 * sizeof *x);
    RQ_CHECK(x ? RQ_OK : rq_last_status());

    const float scale = 2;
    const rq_index tile = 8;
    const rq_range range = rq_range2(100, 10);
    const rq_launch_args grid = rq_blocks(125, 8);
    double total, *result = &total, last, seconds;
    RQ_CHECK(rq_event_record(start, queue));
    RQ_CHECK(rq_launch_loop(queue, &(rq_kernel){&module, 0}, &range, (const void *[]){&scale, &x, &result}));
    RQ_CHECK(rq_launch_blocks(queue, &(rq_kernel){&module, 1}, &grid, (const void *[]){&x, &tile}));
    RQ_CHECK(rq_event_record(end, queue));
    RQ_CHECK(rq_copy(queue, &last, x + 999, sizeof last));
    RQ_CHECK(rq_event_elapsed(start, end, &seconds));
    printf("%s: total %g, last %g, %g s on %s\n", rq_runner_backend(runner), total, last, seconds,
           rq_runner_device(runner)->name);

    rq_event_destroy(start);
    rq_event_destroy(end);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    return 0;
}
