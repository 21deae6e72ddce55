#define AREA "language"
#include "conformance.h"

#include "language.rq.h"

#include <string.h>
#include <unistd.h>

enum {
    N = 3000
};

static void assert_means_the_same(int phrase, double (*function)(int64_t))
{
    double *out = device_array(double, (rq_index)N *PHRASE_COUNT);
    assert_ok(say_phrases_launch(queue, rq_blocks(N, 1), out));
    const double *got = download(out, (rq_index)N * PHRASE_COUNT);
    for (int i = 0; i < N; i++) {
        const double said = got[i * PHRASE_COUNT + phrase];
        expect(same_number(said, function(i)), "for %d the kernel has %.17g, and C has %.17g", i, said, function(i));
    }
}

#define TEST_PHRASE(function)                               \
    TEST(kernels_##function##_as_c_does)                    \
    {                                                       \
        assert_means_the_same(PHRASE_##function, function); \
    }
PHRASES(TEST_PHRASE)

TEST(neighbouring_iterations_do_not_share_a_local_array)
{
    double *out = device_array(double, N), total = 0, wanted = 0;
    assert_ok(count_locally_launch(queue, rq_range1(N), out, &total));
    const double *got = download(out, N);
    for (int i = 0; i < N; i++) {
        assert_same(got[i], count_in_a_local_array(i));
        wanted += got[i];
    }
    assert_same(total, wanted);
}

TEST(a_local_array_that_is_only_indexed_by_data_is_not_shared_either)
{
    int64_t *choices = host_array(int64_t, N);
    double *x = host_array(double, N), *out = device_array(double, N), total = 0, wanted = 0;
    for (int i = 0; i < N; i++) {
        choices[i] = i % 4;
        x[i] = i;
    }
    assert_ok(pick_locally_launch(queue, rq_range1(N), upload(choices, N), upload(x, N), out));
    assert_ok(pick_and_sum_launch(queue, rq_range1(N), upload(choices, N), upload(x, N), &total));
    const double *got = download(out, N);
    for (int i = 0; i < N; i++) {
        assert_same(got[i], i % 4 == 0 || i % 4 == 3 ? x[i] : -x[i]);
        wanted += got[i];
    }
    assert_same(total, wanted);
}

#define SPELL_CALL(call) #call,
static const char *const math_calls[] = {MATH_CALLS(SPELL_CALL, FOR_DOUBLE)};

static void assert_close(const double *got, const double *wanted, double epsilon, point at)
{
    for (size_t k = 0; k < COUNT(math_calls); k++) {
        expect(fabs(got[k] - wanted[k]) <= 8 * epsilon * fabs(wanted[k]),
               "with x = %g, y = %g and an epsilon of %g, %s is %.17g, not %.17g", at.x, at.y, epsilon, math_calls[k],
               got[k], wanted[k]);
    }
}

TEST(math_functions_agree_with_the_c_library)
{
    enum {
        POINTS = 89,
        CALLS = COUNT(math_calls)
    };
    point in[POINTS];
    for (int i = 0; i < POINTS; i++) {
        in[i] = (point){0.1 + 0.009 * i, 1.1 + 0.1 * i};
    }
    double(*doubles)[CALLS] = zeroed(RQ_MEMORY_PINNED, POINTS * sizeof *doubles);
    double(*floats)[CALLS] = zeroed(RQ_MEMORY_PINNED, POINTS * sizeof *floats);
    assert_ok(call_math_launch(queue, rq_blocks(POINTS, 1), CALLS, upload(in, POINTS), *doubles, *floats));
    assert_ok(rq_queue_barrier(queue));
    for (int i = 0; i < POINTS; i++) {
        double wanted[CALLS];
        call_double_math(in[i].x, in[i].y, wanted);
        assert_close(doubles[i], wanted, DBL_EPSILON, in[i]);
        call_float_math((float)in[i].x, (float)in[i].y, wanted);
        assert_close(floats[i], wanted, FLT_EPSILON, in[i]);
    }
}

TEST(a_macro_may_define_kernels)
{
    uint8_t *bytes = upload(((uint8_t[]){1, 100, 7}), 3);
    float *floats = upload(((float[]){1, FLT_MIN, 7}), 3);
    assert_ok(scale_bytes_launch(queue, rq_range1(2), 3, bytes));
    assert_ok(scale_floats_launch(queue, rq_range1(2), 0.5F, floats));
    assert_memory_equal(download(bytes, 3), ((uint8_t[]){3, 44, 7}), 3);
    assert_memory_equal(download(floats, 3), ((float[]){0.5F, FLT_MIN / 2, 7}), 3 * sizeof(float));
}

TEST(pointers_without_restrict_may_be_the_same)
{
    const int n = quick ? N : 1000003;
    int32_t *x = device_array(int32_t, n);
    assert_ok(alias_launch(queue, rq_range1(n), x, x));
    const int32_t *got = download(x, n);
    for (int i = 0; i < n; i++) {
        assert_int_equal(got[i], 2 * i);
    }
}

TEST(a_kernel_may_share_its_name_with_another_files_or_a_cplusplus_keyword)
{
    int32_t *x = device_array(int32_t, 4);
    assert_ok(ramp_launch(queue, rq_range1(4), x));
    assert_ok(delete_launch(queue, rq_range1(2), 9, x));
    assert_memory_equal(download(x, 4), ((int32_t[]){9, 9, -2, -3}), 4 * sizeof *x);
}

/* A backend for CPUs that brings its own compiler may count as a device. */
TEST(a_kernel_knows_whether_it_is_on_a_device)
{
    int32_t *out = pinned_array(int32_t, 1);
    assert_ok(locate_launch(queue, rq_range1(1), out));
    assert_ok(rq_queue_barrier(queue));
    const int32_t lowest = strcmp(rq_runner_backend(runner), "host") == 0 ? 2 : 1;
    assert_in_range(*out, lowest, device_is_a_cpu() ? 2 : 1);
}

TEST(printf_reaches_stdout_by_the_next_barrier)
{
    begin_capture(STDOUT_FILENO);
    const rq_status launched = print_launch(queue, rq_range1(3), 1.5F), waited = rq_queue_barrier(queue);
    const char *printed = end_capture();
    assert_ok(launched);
    assert_ok(waited);
    for (int i = 0; i < 3; i++) {
        assert_contains(printed, text("line %d: 1.50 text 1099511627776%%\n", i));
    }
    assert_int_equal(strlen(printed), 3 * strlen("line 0: 1.50 text 1099511627776%\n"));
}
