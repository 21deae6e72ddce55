#define AREA "results"
#include "common.h"

#include "results.rq.h"

#include <math.h>

TEST(no_partial_is_lost_at_any_size)
{
    for (rq_index n = 1; n < 8 * large_size(); n += n / 3 + 1) {
        int64_t total = 0;
        assert_ok(add_indices_launch(queue, rq_range1(n), 1, &total));
        expect(total == triangle(n + 1), "the sum from 1 to %" PRId64 " is %" PRId64, n, total);
    }
}

TEST(a_result_in_ordinary_memory_comes_with_all_earlier_work_done)
{
    const rq_index sizes[] = {0, 10, 5000, large_size() / 10};
    int64_t *earlier = pinned_array(int64_t, 1000), *own = pinned_array(int64_t, large_size() / 10);
    for (int64_t round = 0; round < 12; round++) {
        const rq_index n = sizes[round % 4];
        int64_t total = -1;
        delay(queue);
        assert_ok(ramp_launch(queue, rq_range1(1000), round, earlier));
        assert_ok(write_and_add_launch(queue, rq_range1(n), round, own, &total));
        for (rq_index i = n - 1; i >= 0; i--) {
            expect(own[i] == round + i, "the kernel's own write %" PRId64 " of %" PRId64 " came late", i, n);
        }
        assert_line(earlier, 1000, round, 1);
        assert_int_equal(total, round * n + triangle(n));
    }
}

TEST(a_result_in_runq_memory_is_written_in_queue_order)
{
    const rq_index n = large_size() / 10;
    FOR_EACH_KIND(kind)
    {
        int64_t *slots = zeroed(kind, 4 * sizeof *slots);
        delay(queue);
        assert_ok(rq_fill_async(queue, slots, 0xff, 4 * sizeof *slots));
        assert_ok(add_indices_launch(queue, rq_range1(n), 0, &slots[1]));
        assert_ok(affine_launch(queue, rq_range1(1), 2, 0, &slots[1], &slots[2]));
        const int64_t wanted[] = {-1, triangle(n), 2 * triangle(n), -1};
        assert_memory_equal(download(slots, 4), wanted, sizeof wanted);
    }
}

TEST(one_launch_may_mix_host_and_device_results)
{
    const rq_index n = large_size() / 10;
    int64_t *x = device_array(int64_t, n);
    assert_ok(ramp_launch(queue, rq_range1(n), 0, x));
    for (int on_host = 0; on_host < 8; on_host++) {
        uint32_t *count = on_host & 1 ? host_array(uint32_t, 3) : device_array(uint32_t, 3);
        int64_t *total = on_host & 2 ? host_array(int64_t, 1) : pinned_array(int64_t, 1);
        rq_loc_i64 *most = on_host & 4 ? host_array(rq_loc_i64, 1) : device_array(rq_loc_i64, 1);
        assert_ok(count_and_add_launch(queue, rq_range1(n), count + 1, x, total, most));
        if (!on_host) {
            assert_ok(rq_queue_barrier(queue));
        }
        assert_int_equal(*total, triangle(n));
        const uint32_t counts[] = {0, (uint32_t)n, 0};
        const rq_loc_i64 last = {n - 1, n - 1};
        assert_memory_equal(download(count, 3), counts, sizeof counts);
        assert_memory_equal(download(most, 1), &last, sizeof last);
    }
}

TEST(a_result_may_alias_an_input)
{
    const rq_index sizes[] = {1, 300, large_size()};
    for (size_t k = 0; k < COUNT(sizes); k++) {
        const rq_index n = sizes[k];
        int64_t *x = device_array(int64_t, n), *scalar = device_array(int64_t, 1), wanted = 0;
        assert_ok(ramp_launch(queue, rq_range1(n), 1, x));
        assert_ok(add_up_launch(queue, rq_range1(n), x, &x[n - 1]));
        assert_line(download(&x[n - 1], 1), 1, triangle(n + 1), 0);

        for (int round = 0; round < 3; round++) {
            assert_ok(add_to_scalar_launch(queue, rq_range1(n), scalar, scalar));
            const int64_t before = wanted;
            wanted = 0;
            for (rq_index i = 0; i < n; i++) {
                wanted += (before + i) % 1000;
            }
        }
        assert_line(download(scalar, 1), 1, wanted, 0);
    }
}

TEST(an_empty_range_writes_the_identity_to_the_device)
{
    int64_t *total = device_array(int64_t, 1);
    assert_ok(rq_fill_async(queue, total, 0xff, sizeof *total));
    assert_ok(add_up_launch(queue, rq_range1(0), NULL, total));
    assert_line(download(total, 1), 1, 0, 0);
}

TEST(queued_reductions_of_changing_size_and_type_do_not_disturb_each_other)
{
    enum {
        ROUNDS = 60
    };
    const rq_index most = large_size() / 4;
    int64_t *x = device_array(int64_t, most), *totals = pinned_array(int64_t, ROUNDS), wanted[ROUNDS];
    uint32_t *count = device_array(uint32_t, 1);
    rq_loc_i64 *best = device_array(rq_loc_i64, 1);
    uint64_t seed = 3;
    assert_ok(ramp_launch(queue, rq_range1(most), 0, x));
    delay(queue);
    for (int k = 0; k < ROUNDS; k++) {
        const rq_range range = rq_range1(random_below(&seed, (most >> (ROUNDS - 1 - k) / 4) + 1));
        wanted[k] = triangle(range.end[0]);
        assert_ok(k % 3 ? add_up_launch(queue, range, x, &totals[k])
                        : count_and_add_launch(queue, range, count, x, &totals[k], best));
    }
    assert_ok(rq_queue_barrier(queue));
    assert_memory_equal(totals, wanted, sizeof wanted);
}

TEST(large_tiny_empty_and_refused_launches_follow_each_other)
{
    const rq_index sizes[] = {large_size(), 1, 0, -1};
    for (size_t k = 0; k < 3 * COUNT(sizes); k++) {
        const rq_index n = sizes[k % COUNT(sizes)];
        int64_t total = -1;
        if (n < 0) {
            assert_invalid(add_indices_launch(queue, rq_range2(9, 9), 1, &total));
        } else {
            assert_ok(add_indices_launch(queue, rq_range1(n), 1, &total));
        }
        assert_int_equal(total, n < 0 ? -1 : triangle(n + 1));
    }
}

TEST(a_result_is_never_that_of_the_launch_before)
{
    for (int64_t round = 0; round < (quick ? 500 : 20000); round++) {
        const rq_index n = round % 7 ? 10 : 5000;
        int64_t total = -1;
        assert_ok(add_indices_launch(queue, rq_range1(n), round, &total));
        assert_int_equal(total, triangle(n) + round * n);
    }
}

TEST(reductions_on_several_queues_keep_their_own_partials)
{
    const rq_index n = large_size() / 10;
    rq_queue *const queues[] = {queue, new_queue(), new_queue(), new_queue()};
    int64_t *totals = pinned_array(int64_t, 100);
    for (int64_t k = 0; k < 100; k++) {
        assert_ok(add_indices_launch(queues[k % 4], rq_range1(n), k, &totals[k]));
    }
    assert_ok(rq_runner_barrier(runner));
    assert_line(totals, 100, triangle(n), n);
}

TEST(the_same_launch_gives_the_same_bits)
{
    const rq_index sizes[] = {1000, 70001, large_size()};
    double *terms = host_array(double, large_size()), *queued = pinned_array(double, 1);
    float *queued_narrow = pinned_array(float, 1);
    uint64_t seed = 4;
    for (rq_index i = 0; i < large_size(); i++) {
        terms[i] = ldexp((double)(int64_t)next_random(&seed), (int)random_below(&seed, 30) - 80);
    }
    const double *x = upload(terms, large_size());
    for (size_t k = 0; k < COUNT(sizes); k++) {
        const rq_range range = rq_range1(sizes[k]);
        double first = 0, again = 0;
        float first_narrow = 0, again_narrow = 0;
        assert_ok(add_roughly_launch(queue, range, x, &first, &first_narrow));
        assert_ok(rq_graph_begin(queue));
        assert_ok(add_roughly_launch(queue, range, x, queued, queued_narrow));
        rq_graph *graph = end_graph(queue);
        for (int round = 0; round < 8; round++) {
            assert_ok(rq_graph_launch(graph, queue));
            assert_ok(add_roughly_launch(round % 2 ? queue : new_queue(), range, x, &again, &again_narrow));
            assert_ok(rq_queue_barrier(queue));
            assert_same(again, first);
            assert_same(*queued, first);
            assert_same(again_narrow, first_narrow);
            assert_same(*queued_narrow, first_narrow);
        }
    }
}
