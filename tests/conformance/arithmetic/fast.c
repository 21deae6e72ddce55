#define AREA "fast"
#include "conformance.h"

#include "fast.rq.h"
#include "fast_rules.rq.h"
#include "samples.h"

#include <runq/exact.h>

#include <complex.h>
#include <unistd.h>

/* Enough for whole vectors, blocks and a rest. */
#define ITEMS 5003

TEST(roots_quotients_and_sums_are_near)
{
    const int n = 301;
    float *x = host_array(float, n), *y = host_array(float, n), *pull = device_array(float, n);
    uint64_t seed = 1;
    for (rq_index i = 0; i < n; i++) {
        x[i] = (float)draw_number(&seed, -3, 3);
        y[i] = (float)draw_number(&seed, -3, 3);
    }
    assert_ok(attract_launch(queue, rq_range1(n), n, upload(x, n), upload(y, n), pull));
    const float *got = download(pull, n);
    for (rq_index i = 0; i < n; i++) {
        double wanted = 0;
        for (rq_index j = 0; j < n; j++) {
            wanted += fabsf(x[j] - x[i]) / pow(pow(x[j] - x[i], 2) + pow(y[j] - y[i], 2) + 0.01, 1.5);
        }
        expect(fabs(got[i] / wanted - 1) < 2e-5, "the pull is %g, not %g", got[i], wanted);
    }
}

static void assert_sums_are_exact(const double *x, rq_index n)
{
    const double factor = 1.1, *there = upload(x, n);
    rq_exact of_products = {0}, of_terms = {0}, got;
    for (rq_index i = 0; i < n; i++) {
        rq_exact_add(&of_products, x[i] * factor);
        rq_exact_add(&of_terms, x[i]);
    }
    assert_ok(add_exactly_launch(queue, rq_range1(n), there, factor, &got));
    assert_memory_equal(&got, &of_products, sizeof got);
    assert_ok(add_twice_exactly_launch(queue, rq_range1(n / 2), there, &got));
    assert_memory_equal(&got, &of_terms, sizeof got);
}

TEST(exact_sums_stay_exact)
{
    const rq_index n = quick ? 20002 : 600002;
    static const int spreads[] = {3, 40, 1000};
    double *x = host_array(double, n);
    for (size_t k = 0; k < COUNT(spreads); k++) {
        uint64_t seed = k;
        for (rq_index i = 0; i < n; i++) {
            x[i] = draw_number(&seed, -spreads[k], spreads[k]);
        }
        assert_sums_are_exact(x, n);
    }
    x[100] = -INFINITY;
    assert_sums_are_exact(x, n);
    x[1001] = NAN;
    assert_sums_are_exact(x, n);
}

TEST(sums_and_atomics_lose_no_term)
{
    float *x = host_array(float, ITEMS), *place = device_array(float, 1), total = 0, wanted = 0;
    for (int i = 0; i < ITEMS; i++) {
        wanted += x[i] = (float)(i % 7);
    }
    assert_ok(add_in_every_way_launch(queue, rq_range1(ITEMS), upload(x, ITEMS), place, &total));
    assert_same(total, wanted);
    assert_same(*(const float *)download(place, 1), wanted);
}

/* Of items that are all `usual`, but for one. */
static void assert_extremes(double usual, double odd, double least, double most)
{
    const rq_index odd_place = 1234;
    double *x = host_array(double, ITEMS), *extremes = upload(((double[]){INFINITY, -INFINITY}), 2);
    for (rq_index i = 0; i < ITEMS; i++) {
        x[i] = i == odd_place ? odd : usual;
    }
    double got_least = 7;
    float got_most = 7;
    rq_loc_f64 first_least;
    assert_ok(find_extremes_launch(queue, rq_range1(ITEMS), upload(x, ITEMS), &got_least, &got_most, &first_least));
    assert_same(got_least, least);
    assert_same(got_most, most);
    assert_same(first_least.value, least);
    assert_int_equal(first_least.index, same_number(usual, least) ? 0 : odd_place);

    assert_ok(find_extremes_atomically_launch(queue, rq_range1(ITEMS), upload(x, ITEMS), extremes));
    const double *got = download(extremes, 2);
    assert_same(got[0], least);
    assert_same(got[1], most);
}

TEST(minima_and_maxima_keep_their_rules)
{
    assert_extremes(2, -3, -3, 2);
    assert_extremes(0.0, -0.0, -0.0, 0.0);
    assert_extremes(-0.0, 0.0, -0.0, 0.0);
    assert_extremes(1, NAN, NAN, NAN);
    assert_extremes(INFINITY, -INFINITY, -INFINITY, INFINITY);
    assert_extremes(INFINITY, INFINITY, INFINITY, INFINITY);
}

TEST(an_empty_range_gives_the_identities)
{
    double least = 0;
    float most = 0;
    rq_loc_f64 first_least;
    assert_ok(find_extremes_launch(queue, rq_range1(0), NULL, &least, &most, &first_least));
    assert_same(least, INFINITY);
    assert_same(most, -INFINITY);
    assert_int_equal(first_least.index, -1);
}

TEST(tests_for_nan_and_infinity_hold)
{
    static const double numbers[] = {1, NAN, INFINITY, -INFINITY, 0};
    static const int classes[] = {0, 1 + 2, 4 + 8, 4, 0};
    double *x = host_array(double, ITEMS);
    int *there = device_array(int, ITEMS);
    for (size_t i = 0; i < ITEMS; i++) {
        x[i] = numbers[i % COUNT(numbers)];
    }
    assert_ok(classify_launch(queue, rq_range1(ITEMS), upload(x, ITEMS), there));
    const int *got = download(there, ITEMS);
    for (size_t i = 0; i < ITEMS; i++) {
        assert_int_equal(got[i], classes[i % COUNT(classes)]);
    }
}

TEST(a_nan_stays_one_and_the_root_of_a_denormal_is_small)
{
    float *x = host_array(float, ITEMS), *larger = device_array(float, ITEMS), *roots = device_array(float, ITEMS);
    int *is_lost = device_array(int, ITEMS);
    for (size_t i = 0; i < ITEMS; i++) {
        x[i] = i % 2 ? NAN : 1e-40F;
    }
    assert_ok(go_to_the_edges_launch(queue, rq_range1(ITEMS), upload(x, ITEMS), larger, roots, is_lost));
    larger = download(larger, ITEMS);
    roots = download(roots, ITEMS);
    is_lost = download(is_lost, ITEMS);
    for (size_t i = 0; i < ITEMS; i++) {
        assert_same(larger[i], 1);
        assert_int_equal(is_lost[i], i % 2);
        assert_true(i % 2 ? isnan(roots[i]) : roots[i] >= 0 && roots[i] < 2e-20F);
    }
}

TEST(zero_times_a_nan_or_an_infinity_is_a_nan)
{
    static const float numbers[] = {NAN, INFINITY, -3};
    float *x = host_array(float, ITEMS), *products = device_array(float, ITEMS);
    for (size_t i = 0; i < ITEMS; i++) {
        x[i] = numbers[i % COUNT(numbers)];
    }
    assert_ok(multiply_by_zero_launch(queue, rq_range1(ITEMS), upload(x, ITEMS), products));
    products = download(products, ITEMS);
    for (size_t i = 0; i < ITEMS; i++) {
        assert_true(isfinite(x[i]) ? products[i] == 0 : isnan(products[i]));
    }
}

TEST(complex_products_and_quotients_keep_their_range_and_their_infinities)
{
    /* Four numbers are two operands, and then their product and their quotient. */
    static const double parts[] = {3, 4, 1, 2, INFINITY, NAN, 1, 1, 0x1p1000, 0x1p1000, 0x1p999, 0x1p999, 1, 1, 0, 0};
    double *results = device_array(double, COUNT(parts));
    assert_ok(
        multiply_and_divide_launch(queue, rq_range1(COUNT(parts) / 4), upload(parts, COUNT(parts)), (void *)results));
    const double complex *got = download(results, COUNT(parts));
    assert_true(cabs(got[0] - (-5 + 10 * I)) < 1e-14 && cabs(got[1] - (2.2 - 0.4 * I)) < 1e-14);
    assert_true(isinf(cabs(got[2])) && isinf(cabs(got[3])));
    assert_true(isinf(cabs(got[4])) && cabs(got[5] - 2) < 1e-14);
    assert_true(got[6] == 0 && isinf(cabs(got[7])));
}

TEST(printf_converts_exactly)
{
    static const char format[] = "%.20g %a %f %g\n";
    static const double numbers[] = {0.1, 0x1p-1074, -INFINITY, -0.0};
    begin_capture(STDOUT_FILENO);
    assert_ok(print_in_a_format_launch(queue, rq_range1(1), upload(format, sizeof format), upload(numbers, 4)));
    assert_ok(rq_queue_barrier(queue));
    const char *printed = end_capture();
    assert_string_equal(printed, text(format, numbers[0], numbers[1], numbers[2], numbers[3]));
}
