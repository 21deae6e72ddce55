/* Equal sums have equal bytes, so each result is compared with what a serial loop of rq_exact_add gives. */
#define AREA "exact"
#include "common.h"

#include "exact.rq.h"

#include <float.h>
#include <math.h>

/* Terms of both signs, with all their bits in use and exponents from `lowest` up to `lowest + spread`. */
static double *random_terms(rq_index n, int lowest, int spread)
{
    double *terms = host_array(double, n);
    uint64_t seed = (uint64_t)(n + spread);
    for (rq_index i = 0; i < n; i++) {
        terms[i] = ldexp((double)(int64_t)next_random(&seed), lowest - 63 + (int)random_below(&seed, spread + 1));
    }
    return terms;
}

static rq_exact add_serially(const double *terms, rq_index first, rq_index end, rq_index step)
{
    rq_exact sum = {{0}, 0, 0, 0, 0};
    for (rq_index i = first; i < end; i += step) {
        rq_exact_deposit(&sum, terms[i]);
    }
    rq_exact_normalize(&sum);
    return sum;
}

static void assert_exact(const rq_exact *got, rq_exact wanted, const char *what)
{
    expect(memcmp(got, &wanted, sizeof wanted) == 0, "%s: the bytes differ; the sum rounds to %a, and should to %a",
           what, rq_exact_value(got), rq_exact_value(&wanted));
}

static rq_exact assert_adds(const double *terms, rq_index n, int32_t threads)
{
    rq_exact got;
    memset(&got, 0x5a, sizeof got);
    assert_ok(add_exactly_launch(queue, (rq_range){1, threads, {0}, {n}, {0}}, upload(terms, n), &got));
    assert_exact(&got, add_serially(terms, 0, n, 1), text("%" PRId64 " terms with a hint of %d threads", n, threads));
    return got;
}

TEST(known_sums_hold_side_by_side_and_far_apart)
{
    static const double cases[][4] = {{1e100, 1, -1e100, 1},
                                      {DBL_MAX, DBL_MAX, -DBL_MAX, DBL_MAX},
                                      {DBL_MAX, DBL_TRUE_MIN, -DBL_MAX, DBL_TRUE_MIN},
                                      {DBL_MAX, DBL_MAX, 0, INFINITY},
                                      {-DBL_MAX, -0x1p970, 0, -INFINITY},
                                      {1, 0x1p-53, 0, 1},
                                      {1, 0x1p-53, DBL_TRUE_MIN, 1 + DBL_EPSILON},
                                      {-0.0, -0.0, -0.0, 0},
                                      {INFINITY, -DBL_MAX, 1, INFINITY},
                                      {1, -INFINITY, -INFINITY, -INFINITY},
                                      {INFINITY, 1, -INFINITY, NAN},
                                      {1, NAN, INFINITY, NAN}};
    /* Apart by these distances, terms meet in one worker, one wave, one block, or only at the end. */
    static const rq_index distances[] = {1, 16, 256, 10007};
    for (size_t k = 0; k < COUNT(cases); k++) {
        for (size_t d = 0; d < COUNT(distances); d++) {
            double *terms = host_array(double, 2 * distances[d] + 1);
            for (rq_index t = 0; t < 3; t++) {
                terms[t * distances[d]] = cases[k][t];
            }
            const rq_exact sum = assert_adds(terms, 2 * distances[d] + 1, 0);
            assert_same(rq_exact_value(&sum), cases[k][3]);
        }
    }
}

TEST(sums_are_exact_for_any_size_and_spread)
{
    const rq_index sizes[] = {0, 1, 17, 1000, 33333, large_size() / 3};
    static const int spreads[][2] = {{0, 0}, {-30, 60}, {-300, 600}, {-1074, 2097}, {-1074, 60}, {940, 83}};
    for (size_t k = 0; k < COUNT(sizes); k++) {
        for (size_t s = 0; s < COUNT(spreads); s++) {
            assert_adds(random_terms(sizes[k], spreads[s][0], spreads[s][1]), sizes[k], 0);
        }
    }
}

TEST(sums_are_exact_for_any_block_size)
{
    const rq_index n = large_size() / 30;
    const double *terms = random_terms(n, -200, 400);
    FOR_EACH_BLOCK_SIZE(size)
    {
        assert_adds(terms, n, *size);
    }
}

TEST(everything_but_one_small_term_may_cancel)
{
    const rq_index half = large_size() / 10;
    double *terms = random_terms(2 * half + 1, -1000, 2020);
    for (rq_index i = 0; i < half; i++) {
        terms[2 * half - i] = -terms[i];
    }
    terms[half] = -3 * DBL_TRUE_MIN;
    const rq_exact sum = assert_adds(terms, 2 * half + 1, 0);
    assert_same(rq_exact_value(&sum), -3 * DBL_TRUE_MIN);
}

TEST(several_exact_sums_share_a_kernel_with_other_reducers)
{
    const rq_index shapes[][2] = {{0, 0}, {1, 1}, {37, 41}, {large_size() / 5000, 999}};
    for (size_t k = 0; k < COUNT(shapes); k++) {
        const rq_index n = shapes[k][0] * shapes[k][1];
        const double *terms = random_terms(n, -150, 300);
        uint32_t count = 1;
        int64_t last = 1;
        rq_exact thrice, *odd = device_array(rq_exact, 1);
        assert_ok(add_several_launch(queue, rq_range2(shapes[k][0], shapes[k][1]), shapes[k][1], upload(terms, n),
                                     &count, &thrice, &last, odd));
        assert_int_equal(count, n);
        assert_int_equal(last, n ? n - 1 : INT64_MIN);

        const rq_exact once = add_serially(terms, 0, n, 1);
        rq_exact wanted = once;
        rq_exact_merge(&wanted, &once);
        rq_exact_merge(&wanted, &once);
        assert_exact(&thrice, wanted, "three terms in each iteration");
        assert_exact(download(odd, 1), add_serially(terms, 1, n, 2), "a term in every other iteration");
    }
}

TEST(exact_sums_work_in_block_kernels)
{
    const rq_index n = large_size() / 30;
    const double *terms = random_terms(n, -1074, 2097), *x = upload(terms, n);
    const rq_exact wanted = add_serially(terms, 0, n, 1);
    FOR_EACH_BLOCK_SIZE(size)
    {
        rq_exact got;
        const rq_launch_args grid = grid_for(&add_in_blocks_kernel, *size % 2 ? 3 : 301, *size);
        assert_ok(add_in_blocks_launch(queue, grid, n, x, &got));
        assert_exact(&got, wanted, text("blocks of %d", *size));
    }
}

TEST(a_product_is_rounded_before_it_is_added)
{
    const rq_index n = large_size() / 10;
    double *terms = random_terms(n, -5, 10);
    rq_exact got;
    assert_ok(add_squares_launch(queue, rq_range1(n), upload(terms, n), &got));
    for (rq_index i = 0; i < n; i++) {
        terms[i] *= terms[i];
    }
    assert_exact(&got, add_serially(terms, 0, n, 1), "squares");
}

TEST(a_graph_adds_merges_and_rounds_on_the_device)
{
    const rq_index n = 20001;
    double *x = device_array(double, n), *rounded = pinned_array(double, 1);
    rq_exact *parts = device_array(rq_exact, 2);
    assert_ok(rq_graph_begin(queue));
    assert_ok(add_exactly_launch(queue, rq_range1(777), x, &parts[0]));
    assert_ok(add_exactly_launch(queue, rq_range1(n - 777), x + 777, &parts[1]));
    assert_ok(merge_and_round_launch(queue, rq_range1(1), parts, rounded));
    rq_graph *graph = end_graph(queue);

    for (int spread = 0; spread <= 2000; spread += 400) {
        double *terms = random_terms(n, -1070, spread);
        terms[5] = spread == 400 ? NAN : terms[5];
        assert_ok(rq_copy(queue, x, terms, (size_t)n * sizeof *x));
        assert_ok(rq_graph_launch(graph, queue));
        assert_ok(rq_queue_barrier(queue));
        const rq_exact wanted = add_serially(terms, 0, n, 1);
        assert_same(*rounded, rq_exact_value(&wanted));
    }
}

TEST(partial_sums_may_pass_the_largest_double)
{
    const rq_index n = large_size() / 10;
    rq_exact up, down;
    assert_ok(add_copies_launch(queue, rq_range1(n + 1), DBL_MAX, &up));
    assert_ok(add_copies_launch(queue, rq_range1(n), -DBL_MAX, &down));
    assert_same(rq_exact_value(&up), INFINITY);
    assert_same(rq_exact_value(&down), -INFINITY);
    rq_exact_merge(&up, &down);
    assert_same(rq_exact_value(&up), DBL_MAX);
}

TEST_WITH(TEST_LARGE, a_sum_may_have_more_than_2_to_the_32_terms)
{
    const double term = -0x1.fffffffffffffp-3, parts[] = {0x1p32 * term, 4 * term, term};
    rq_exact got;
    assert_ok(add_copies_launch(queue, rq_range1(((rq_index)1 << 32) + 5), term, &got));
    assert_exact(&got, add_serially(parts, 0, COUNT(parts), 1), "2^32 + 5 terms");
}
