#define AREA "array_sums"
#include "common.h"

#include "array_sums.rq.h"

#include <math.h>

#define SUM_TYPES(X) X(i32, int32_t) X(u32, uint32_t) X(i64, int64_t) X(u64, uint64_t) X(f32, float) X(f64, double)

/* Each array starts at 3, and has one item more than its length, which must stay so. Every sum is exact. */
static void assert_deposits(rq_index n, rq_index length, rq_memory_kind kind)
{
    uint64_t seed = (uint64_t)length;
    int32_t *cells = host_array(int32_t, n + 1);
    int64_t *counts = host_array(int64_t, length + 1), *sums = host_array(int64_t, length + 1);
    for (rq_index i = 0; i < n; i++) {
        cells[i] = (int32_t)(i % 3 ? random_below(&seed, length) : length - 1);
        counts[cells[i]]++;
        sums[cells[i]] += i;
    }
#define PREPARE(S, type)                        \
    typedef type item_##S;                      \
    item_##S *S = host_array(type, length + 1); \
    for (rq_index k = 0; k <= length; k++) {    \
        (S)[k] = 3;                             \
    }                                           \
    (S) = copy_to(kind, S, (size_t)(length + 1) * sizeof *(S));
    SUM_TYPES(PREPARE)
    assert_ok(deposit_launch(queue, rq_range1(n), upload(cells, n + 1), i32, length, u32, length, i64, length, u64,
                             length, f32, length, f64, length));
#define FETCH(S, type) (S) = download(S, length + 1);
    SUM_TYPES(FETCH)
    for (rq_index k = 0; k <= length; k++) {
        expect(i32[k] == 3 - counts[k] && u32[k] == 3 + 0x40000001 * (uint32_t)counts[k] && i64[k] == 3 - sums[k] &&
                   u64[k] == 3 + 0x4000000000000001 * (uint64_t)counts[k] && f32[k] == 3 + (float)counts[k] / 2 &&
                   f64[k] == (double)(3 + sums[k]),
               "item %" PRId64 " of %" PRId64 " is wrong after %" PRId64 " iterations", k, length, n);
    }
}

/* The lengths run from where every backend takes copies to where none does, past where only some arrays fit. */
TEST(each_type_adds_to_what_the_array_holds)
{
    static const rq_index lengths[] = {1, 7, 1000, 4096, 20011, 300000};
    for (size_t k = 0; k < COUNT(lengths); k++) {
        assert_deposits(large_size(), lengths[k], RQ_MEMORY_DEVICE);
        assert_deposits(37, lengths[k], RQ_MEMORY_DEVICE);
    }
    assert_deposits(0, 5, RQ_MEMORY_DEVICE);
}

TEST(an_iteration_may_give_no_term_or_several)
{
    const rq_index counts[] = {1, 1000, large_size()};
    for (size_t k = 0; k < COUNT(counts); k++) {
        double *sums = upload(host_array(double, 8), 8);
        assert_ok(count_divisors_launch(queue, rq_range1(counts[k]), sums, 8));
        sums = download(sums, 8);
        for (rq_index divisor = 0; divisor < 8; divisor++) {
            const rq_index multiples = divisor == 2 || divisor == 3 || divisor == 7 ? (counts[k] - 1) / divisor + 1 : 0;
            expect(sums[divisor] == (double)multiples, "%" PRId64 " has %g multiples below %" PRId64, divisor,
                   sums[divisor], counts[k]);
        }
    }
}

TEST(the_array_may_be_in_any_kind_of_memory)
{
    FOR_EACH_KIND(kind)
    {
        assert_deposits(20001, 100, kind);
    }
}

static void assert_rows(const double *on_device, rq_index rows, double each)
{
    const double *sums = download(on_device, rows + 1);
    for (rq_index row = 0; row <= rows; row++) {
        assert_same(sums[row], row == 0 || row == rows ? each : 2 * each);
    }
}

TEST(it_shares_a_kernel_with_reducers)
{
    const rq_index rows = 301, columns = quick ? 100 : 5000;
    double *sums = device_array(double, rows + 1);
    int64_t count = 0;
    rq_loc_i64 last;
    assert_ok(spread_rows_launch(queue, rq_range2(rows, columns), &count, sums, rows + 1, &last));
    assert_int_equal(count, rows * columns);
    assert_int_equal(last.index, rows - 1);
    assert_rows(sums, rows, (double)columns / 4);
}

TEST(each_replay_of_a_graph_adds_again_in_order)
{
    const rq_index rows = 50, columns = 400;
    double *sums = device_array(double, rows + 1), *copy = device_array(double, rows + 1);
    int64_t *count = device_array(int64_t, 1);
    rq_loc_i64 *last = device_array(rq_loc_i64, 1);
    assert_ok(rq_graph_begin(queue));
    assert_ok(spread_rows_launch(queue, rq_range2(rows, columns), count, sums, rows + 1, last));
    assert_ok(rq_copy_async(queue, copy, sums, (size_t)(rows + 1) * sizeof *sums));
    rq_graph *graph = end_graph(queue);
    assert_rows(sums, rows, 0);
    for (int replay = 1; replay <= 3; replay++) {
        assert_ok(rq_graph_launch(graph, queue));
        assert_rows(copy, rows, replay * (double)columns / 4);
    }
}

TEST(a_block_kernel_sums_beside_its_own_shared_memory)
{
    const int32_t blocks = quick ? 41 : 20001;
    FOR_EACH_BLOCK_SIZE(size)
    {
        const rq_launch_args grid = grid_for(&count_by_thread_kernel, blocks, *size);
        int64_t *counts = device_array(int64_t, grid.threads_per_block);
        assert_ok(count_by_thread_launch(queue, grid, counts, grid.threads_per_block, grid.threads_per_block));
        assert_line(download(counts, grid.threads_per_block), grid.threads_per_block, blocks, blocks);
    }
}

static int64_t *contended;

static void count_on_own_queue(int thread)
{
    (void)thread;
    rq_queue *own = new_queue();
    for (int k = 0; k < 10; k++) {
        assert_ok(count_by_thread_launch(own, rq_blocks(30, 32), contended, 32, 32));
    }
    assert_ok(rq_queue_barrier(own));
}

TEST(queues_may_add_to_one_array_at_once)
{
    contended = device_array(int64_t, 32);
    run_on_threads(4, count_on_own_queue);
    assert_line(download(contended, 32), 32, 1200, 1200);
}

TEST(zeros_denormals_and_nans_add_as_in_c_and_two_sums_may_overlap)
{
    const float terms[] = {-0.0F, 0.0F, 0x1p-149F, NAN}, start[] = {-0.0F, -0.0F, 0, 1, -0.0F};
    for (rq_index n = 8; n <= 80000; n *= 100) {
        float *items = upload(start, 5);
        assert_ok(add_terms_launch(queue, rq_range1(n), upload(terms, 4), items, 4, items, 5));
        const float *sums = download(items, 5);
        assert_same(sums[0], -0.0);
        assert_same(sums[1], 0.0);
        assert_same(sums[2], 0x1p-149 * (double)n / 4);
        assert_same(sums[3], NAN);
        assert_same(sums[4], -0.0);
    }
}

TEST(a_wrong_array_or_length_is_refused)
{
    int64_t *counts = device_array(int64_t, 4);
    const rq_launch_args grid = rq_blocks(1, 4);
    const struct {
        int64_t *items;
        rq_index length;
        const char *reason;
    } wrong[] = {{counts, -1, "the array's length, -1, is negative"},
                 {counts, INT64_MAX, "more than any device has room for"},
                 {NULL, 4, "NULL"},
                 {counts, 5, "past the end"},
                 {(int64_t *)(void *)((char *)counts + 4), 2, "not aligned to 8 bytes"}};
    for (size_t k = 0; k < COUNT(wrong); k++) {
        assert_invalid(count_by_thread_launch(queue, grid, wrong[k].items, wrong[k].length, 4));
        assert_contains(rq_last_error(), "kernel count_by_thread: parameter counts: ");
        assert_contains(rq_last_error(), wrong[k].reason);
    }
    assert_ok(count_by_thread_launch(queue, rq_blocks(0, 4), NULL, 0, 4));
    assert_line(download(counts, 4), 4, 0, 0);
}
