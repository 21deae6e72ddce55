#define AREA "variants"
#include "common.h"

#include "variants.rq.h"

static int64_t power_of(int64_t base, int order)
{
    return order > 0 ? base * power_of(base, order - 1) : 1;
}

static void assert_powers(const int64_t *on_device, rq_index n, int order, int64_t total)
{
    const int64_t *x = download(on_device, n);
    for (rq_index i = 0; i < n; i++) {
        expect(x[i] == power_of(i % 7, order), "item %" PRId64 " is %" PRId64 " for order %d", i, x[i], order);
        total -= x[i];
    }
    assert_int_equal(total, 0);
}

static void run_powers(rq_queue *on, rq_index n, int order)
{
    int64_t *x = device_array(int64_t, n), total = 0;
    assert_ok(add_powers_launch(on, rq_range1(n), order, x, &total));
    assert_powers(x, n, order, total);
}

TEST(listed_values_and_others_give_the_same_as_the_general_code)
{
    static const int orders[] = {2, 5, 3, 2, 3, 5};
    for (size_t k = 0; k < COUNT(orders); k++) {
        run_powers(queue, large_size(), orders[k]);
    }
}

TEST_WITH(TEST_LARGE, any_number_of_values_may_be_used)
{
    for (int order = -30; order < 10; order++) {
        run_powers(queue, 100, order);
    }
}

static void run_powers_on_own_queue(int thread)
{
    run_powers(new_queue(), 1000, 4 + thread % 2);
}

TEST(threads_may_ask_for_a_new_value_at_once)
{
    run_on_threads(6, run_powers_on_own_queue);
}

TEST(several_parameters_keep_their_signs_and_widths)
{
    static const int64_t rows[][5] = {{-1, 2, -1, 1, INT64_MIN}, {3, 4, 0, 1, INT64_MIN}, {-128, 6, INT64_MIN, 0, -7}};
    int64_t *out = device_array(int64_t, 5);
    for (size_t k = 0; k < COUNT(rows); k++) {
        const int64_t *row = rows[k];
        assert_ok(report_launch(queue, rq_range1(5), (signed char)row[0], (double)row[1], (uint64_t)row[2], row[3],
                                row[4], out));
        assert_memory_equal(download(out, 5), row, sizeof *rows);
    }
}

TEST(a_graph_keeps_the_variant_of_each_launch)
{
    enum {
        BLOCKS = 45
    };
    int64_t *x[] = {device_array(int64_t, BLOCKS * 16), device_array(int64_t, BLOCKS * 16)};
    int64_t *firsts = device_array(int64_t, 16), wanted[16] = {[15] = BLOCKS, [14] = BLOCKS};
    assert_ok(rq_graph_begin(queue));
    for (unsigned by = 1; by <= 2; by++) {
        assert_ok(rotate_launch(queue, rq_blocks(BLOCKS, 16), by, x[by - 1], firsts, 16));
    }
    assert_ok(rq_graph_launch(end_graph(queue), queue));
    for (rq_index by = 1; by <= 2; by++) {
        const int64_t *seen = download(x[by - 1], BLOCKS * 16);
        for (rq_index i = 0; i < (rq_index)BLOCKS * 16; i++) {
            assert_int_equal(seen[i], (i + 16 - by) % 16);
        }
    }
    assert_memory_equal(download(firsts, 16), wanted, sizeof wanted);
}
