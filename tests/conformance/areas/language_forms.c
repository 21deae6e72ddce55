#define AREA "language"
#include "common.h"

#include "language_forms.rq.h"

#include <complex.h>

/* Every part is a small whole number, so that sums and products are exact in any order. */
static double complex *small_complex_numbers(rq_index n)
{
    double complex *z = host_array(double complex, n);
    for (rq_index i = 0; i < n; i++) {
        z[i] = (double)(i % 7 - 2) + (double)(i % 5 - 3) * I;
    }
    return z;
}

static void assert_complex(double complex got, double complex wanted)
{
    expect(got == wanted, "the kernel has %g%+gi, not %g%+gi", creal(got), cimag(got), creal(wanted), cimag(wanted));
}

TEST(complex_numbers_are_arguments_and_in_memory)
{
    const rq_index n = 1001;
    const float complex gain = 2 - I;
    const double complex carrier = 3 + 0.5 * I, *z = small_complex_numbers(n);
    const signal_sample bias = {1, 4 * I};
    signal_sample *in = host_array(signal_sample, n);
    for (rq_index i = 0; i < n; i++) {
        in[i].value = (float complex)z[n - 1 - i];
    }
    double complex *out = upload(z, n);
    assert_ok(modulate_launch(queue, rq_range1(n), 7, gain, carrier, bias, upload(in, n), out));
    const double complex *got = download(out, n);
    for (rq_index i = 0; i < n; i++) {
        assert_complex(got[i], z[i] + (in[i].value * gain + bias.value) * carrier + 7);
    }
}

static double complex sum_of(const double complex *z, rq_index n)
{
    double complex sum = 0;
    for (rq_index i = 0; i < n; i++) {
        sum += z[i];
    }
    return sum;
}

TEST(complex_sums_add_both_parts)
{
    const rq_index most = large_size(), sizes[] = {0, 1, 33, 1025, most};
    const double complex *z = small_complex_numbers(most), *on_device = upload(z, most);
    for (const rq_index *n = sizes; n < sizes + COUNT(sizes); n++) {
        float complex single = -1;
        double complex *wide = upload(z, 1);
        assert_ok(add_complex_launch(queue, rq_range1(*n), on_device, &single, wide));
        assert_complex(single, sum_of(z, *n));
        assert_complex(*(double complex *)download(wide, 1), sum_of(z, *n) * I + (double)*n);
    }
}

TEST(a_block_kernel_shares_and_sums_complex_numbers)
{
    const rq_launch_args grid = grid_for(&add_complex_in_blocks_kernel, 5, 100);
    const rq_index n = threads_in(grid);
    const double complex *z = small_complex_numbers(n);
    double complex total = -1;
    assert_ok(add_complex_in_blocks_launch(queue, grid, upload(z, n), &total, grid.threads_per_block));
    assert_complex(total, conj(sum_of(z, n)));
}

TEST(a_kernel_takes_rows_of_any_length)
{
    const int n = 37;
    const int64_t m = 53;
    double *from = host_array(double, m *n), *to = device_array(double, m *(n + 1));
    for (int k = 0; k < n * m; k++) {
        from[k] = k;
    }
    assert_ok(transpose_rows_launch(queue, rq_range2(n, m), n, m, upload(from, n * m), to));
    const double *got = download(to, m * (n + 1));
    for (int j = 0; j < m; j++) {
        for (int i = 0; i < n; i++) {
            assert_same(got[j * (n + 1) + i], from[i * m + j] + (double)(m * sizeof(double)));
        }
        assert_same(got[j * (n + 1) + n], 0);
    }
}

/* values[place][i] is what iteration i captured, and values[place][n] what was left. */
static void assert_pragmas_held(double *const values[OMP_PLACES], rq_index n, const char *type)
{
    const double updated[] = {
        [OMP_ADDED] = 3.0 * (double)n, [OMP_SUBTRACTED] = 5, [OMP_MIRRORED] = 9, [OMP_DOUBLED] = 1 << 20};
    for (size_t place = 0; place < COUNT(updated); place++) {
        expect(values[place][n] == updated[place], "on %s, update %zu left %g, not %g", type, place, values[place][n],
               updated[place]);
    }
    for (rq_index i = 0; i <= n; i++) {
        assert_in_range((rq_index)values[OMP_WRITTEN][i], 1, n);
    }
    assert_permutation(values[OMP_POST_INCREMENTED], n + 1, 0, text("v = x++ on %s", type));
    assert_permutation(values[OMP_GROWN], n, 1, text("v = x += 1 on %s", type));
    assert_permutation(values[OMP_READ_THEN_GROWN], n + 1, 0, text("{ v = x; x += 1; } on %s", type));
    assert_permutation(values[OMP_GROWN_THEN_READ], n, 1, text("{ ++x; v = x; } on %s", type));
    assert_permutation(values[OMP_SWAPPED], n + 1, 0, text("{ v = x; x = e; } on %s", type));
}

TEST(omp_atomic_loses_nothing_in_any_form)
{
    /* On a GPU, all but one of the threads that compare and exchange at once must try again. */
    const rq_index n = device_is_a_cpu() ? 20001 : 3001;
    omp_places *all = host_array(omp_places, n + 1);
#define PREPARE(S, type) all[n].S[OMP_SUBTRACTED] = (type)(n + 5), all[n].S[OMP_DOUBLED] = 1;
    OMP_TYPES(PREPARE)
    all[n].cleared = UINT32_MAX;
    all = upload(all, n + 1);
    assert_ok(contend_by_pragma_launch(queue, rq_range1(n), &all[n], all));
    all = download(all, n + 1);

    double *values[OMP_PLACES];
#define JUDGE(S, type)                                  \
    for (int place = 0; place < OMP_PLACES; place++) {  \
        values[place] = host_array(double, n + 1);      \
        for (rq_index i = 0; i <= n; i++) {             \
            values[place][i] = (double)all[i].S[place]; \
        }                                               \
    }                                                   \
    assert_pragmas_held(values, n, #type);
    OMP_TYPES(JUDGE)

    uint64_t flipped = 0;
    for (rq_index i = 0; i < n; i++) {
        flipped ^= (uint64_t)i << 30;
    }
    assert_int_equal(all[n].set, INT32_MAX);
    assert_int_equal(all[n].cleared, 1U << 31);
    assert_int_equal(all[n].flipped, flipped);
    assert_int_equal(all[n].truncated, n);
}

TEST(a_thread_loop_waits_for_those_who_still_read_what_it_overwrites)
{
    const int rounds = 20;
    int64_t wanted = 0;
    for (int round = 0; round < rounds; round++) {
        wanted += (round + wanted) % 1000;
    }
    const rq_launch_args grid = grid_for(&add_the_first_kernel, 3, 1024);
    int64_t *x = device_array(int64_t, threads_in(grid));
    assert_ok(add_the_first_launch(queue, grid, rounds, x, grid.threads_per_block));
    assert_line(download(x, threads_in(grid)), threads_in(grid), wanted, 0);
}
