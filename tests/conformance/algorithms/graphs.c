/* The algorithms among other work: in graphs, on many threads, and in the pool. */
#include "cases.h"

/* A chain whose steps feed each other on the device. */
typedef struct chain {
    rq_index n;
    double *keys, *selected, *sum;
    uint8_t *flags;
    rq_index *places, *ranks, *count;
} chain;

/* The keys are 0 to n - 1, rotated, and every flag is set. */
static void load_chain(rq_queue *on, const chain *work, rq_index rotation)
{
    double *keys = malloc((size_t)work->n * sizeof *keys);
    assert_non_null(keys);
    for (rq_index i = 0; i < work->n; i++) {
        keys[i] = (double)((i + rotation) % work->n);
    }
    assert_ok(rq_copy(on, work->keys, keys, (size_t)work->n * sizeof *keys));
    assert_ok(rq_fill(on, work->flags, 1, (size_t)work->n));
    free(keys);
}

static chain make_chain(rq_index n)
{
    return (chain){n,
                   device_array(double, n),
                   device_array(double, n),
                   pinned_array(double, 1),
                   device_array(uint8_t, n),
                   device_array(rq_index, n),
                   pinned_array(rq_index, n),
                   pinned_array(rq_index, 1)};
}

/* Sorts the keys with their places, and scatters the numbers from 0 to those places: that is, ranks each key. */
static void issue_chain(rq_queue *on, const chain *work)
{
    const rq_index n = work->n;
    rq_index *numbers = rq_alloc_async(on, RQ_MEMORY_DEVICE, (size_t)n * sizeof *numbers), one = 1;
    assert_non_null(numbers);
    assert_ok(rq_select_indices(on, work->flags, work->places, n, work->count));
    assert_ok(rq_select_f64(on, work->keys, work->flags, work->selected, n, work->count));
    assert_ok(rq_sort_pairs_f64(on, work->selected, work->selected, work->places, work->places, n));
    assert_ok(rq_fill_indexed(on, &one, work->places, numbers, n, n, sizeof one, NULL));
    one = 0;
    assert_ok(rq_exclusive_scan_i64(on, RQ_OP_SUM, numbers, numbers, n));
    assert_ok(rq_scatter(on, numbers, work->places, work->ranks, n, n, sizeof *numbers, NULL));
    assert_ok(rq_reduce_f64(on, RQ_OP_SUM, work->selected, n, work->sum));
    assert_ok(rq_free_async(on, numbers));
}

static void expect_ranks(rq_queue *on, const chain *work, rq_index rotation)
{
    assert_ok(rq_queue_barrier(on));
    assert_int_equal(*work->count, work->n);
    assert_same(*work->sum, (double)work->n * (double)(work->n - 1) / 2);
    for (rq_index i = 0; i < work->n; i++) {
        assert_int_equal(work->ranks[i], (i + rotation) % work->n);
    }
}

TEST(a_graph_of_algorithms_reads_new_data_at_each_replay)
{
    EACH_ROUTE()
    {
        const chain work = make_chain(several_tiles());
        assert_ok(rq_graph_begin(queue));
        issue_chain(queue, &work);
        rq_graph *graph = end_graph(queue);
        assert_ok(rq_runner_barrier(runner));
        assert_int_equal(*work.count, 0);
        for (rq_index rotation = 1; rotation < 3000; rotation += 1111) {
            rq_queue *player = rotation == 1 ? queue : new_queue();
            load_chain(player, &work, rotation);
            assert_ok(rq_graph_launch(graph, player));
            expect_ranks(player, &work, rotation);
        }
    }
}

TEST(a_count_that_the_host_waits_for_cannot_be_recorded)
{
    const chain work = make_chain(100);
    EACH_ROUTE()
    {
        rq_index count = -1;
        rq_graph *graph = NULL;
        assert_ok(rq_graph_begin(queue));
        assert_invalid(rq_select_f64(queue, work.keys, work.flags, work.selected, work.n, &count));
        assert_invalid(rq_graph_end(queue, &graph));
        assert_int_equal(count, -1);
    }
}

TEST(a_refused_call_fails_the_graph_that_would_lack_it)
{
    const chain work = make_chain(100);
    rq_graph *graph = NULL;
    assert_ok(rq_graph_begin(queue));
    assert_invalid(rq_sort_f64(queue, work.keys, work.keys + 1, 50));
    assert_invalid(rq_graph_end(queue, &graph));
    assert_contains(rq_last_error(), "rq_sort_f64: `out`");
}

TEST(scratch_goes_back_to_the_pool)
{
    const chain work = make_chain(several_tiles());
    rq_memory_usage before, after;
    assert_ok(rq_runner_memory(runner, &before));
    EACH_ROUTE()
    {
        load_chain(queue, &work, 5);
        issue_chain(queue, &work);
        expect_ranks(queue, &work, 5);
    }
    assert_ok(rq_runner_memory(runner, &after));
    assert_int_equal(after.allocated, before.allocated);
}

enum {
    THREADS = 8
};

static chain chains[THREADS];
static rq_queue *queues[THREADS];

static void run_chain(int thread)
{
    for (rq_index round = 0; round < 2; round++) {
        load_chain(queues[thread], &chains[thread], thread + round);
        issue_chain(queues[thread], &chains[thread]);
        expect_ranks(queues[thread], &chains[thread], thread + round);
    }
}

TEST(eight_threads_never_share_scratch_on_one_queue_or_their_own)
{
    for (int thread = 0; thread < THREADS; thread++) {
        chains[thread] = make_chain(several_tiles() / 2 + thread);
        queues[thread] = thread % 2 ? queue : new_queue();
    }
    EACH_ROUTE()
    {
        run_on_threads(THREADS, run_chain);
    }
}
