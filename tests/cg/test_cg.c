/* runq-cg, run as a user would run it. */
#include <runq/host_plugin.h> /* Before the macro `run`, which is also a name in it. */

#include "report.h"

#include <math.h>

#define cg(setting, ...) run("RUNQ_BACKEND=host", setting, program_path("runq-cg"), __VA_ARGS__)
#define HOST "RUNQ_BACKEND=host"
#define CHECK "RUNQ_BACKEND=check"
#define EXACT_RUN "--exact", "--size", "48", "--iterations", "60"

/* A size that fits no vector width. */
#define SIDE 11
#define POINTS (SIDE * SIDE * SIDE)

static double dot(const double *left, const double *right)
{
    double sum = 0;
    for (int at = 0; at < POINTS; at++) {
        sum += left[at] * right[at];
    }
    return sum;
}

/* The textbook method, with a branch for each boundary. Gives r.r before each of `count` iterations. */
static void solve_plainly(int count, double *r_dot_r)
{
    static double r[POINTS], p[POINTS], ap[POINTS];
    for (int at = 0; at < POINTS; at++) {
        r[at] = p[at] = 1;
    }
    for (int k = 0; k < count; k++) {
        r_dot_r[k] = dot(r, r);
        for (int at = 0; at < POINTS; at++) {
            ap[at] = 6 * p[at];
            for (int stride = 1; stride < POINTS; stride *= SIDE) {
                ap[at] -= at / stride % SIDE > 0 ? p[at - stride] : 0;
                ap[at] -= at / stride % SIDE < SIDE - 1 ? p[at + stride] : 0;
            }
        }
        const double alpha = r_dot_r[k] / dot(p, ap);
        for (int at = 0; at < POINTS; at++) {
            r[at] -= alpha * ap[at];
        }
        const double beta = dot(r, r) / r_dot_r[k];
        for (int at = 0; at < POINTS; at++) {
            p[at] = r[at] + beta * p[at];
        }
    }
}

static void gives_the_known_value_on_host_and_check(void **state)
{
    (void)state;
    const outcome host = cg(HOST, "--size", "64", "--iterations", "50");
    const outcome check = cg(CHECK, "--size=64", "--iterations=50");
    assert_known_value(host);
    assert_string_equal(field(host, "backend"), "host");
    assert_true(number(host, "time per iteration") > 0 && number(host, "bandwidth") >= 0);
    assert_string_equal(host.err, "");
    assert_known_value(check);
    assert_string_equal(field(check, "backend"), "check");
}

static void follows_the_textbook_method_on_either_side_of_a_batch(void **state)
{
    (void)state;
    static const int counts[] = {0, 1, 2, 15, 16, 17};
    double expected[18];
    solve_plainly(18, expected);
    for (size_t k = 0; k < sizeof counts / sizeof *counts; k++) {
        const char *size = text("--size=%d", SIDE), *count = text("%d", counts[k]);
        const outcome plain = cg(HOST, size, "--iterations", count);
        const outcome exact = cg(HOST, size, "--iterations", count, "--exact");
        assert_string_equal(field(plain, "iterations"), count);
        assert_true(fabs(number(plain, "r.r") / expected[counts[k]] - 1) < 1e-7);
        assert_true(fabs(number(exact, "r.r") / expected[counts[k]] - 1) < 1e-7);
    }
}

static void stops_at_the_first_iteration_within_the_tolerance(void **state)
{
    (void)state;
    double expected[32];
    solve_plainly(32, expected);
    int first = 0;
    while (first < 31 && expected[first] > 1e-12 * POINTS) {
        first++;
    }
    const outcome result = cg(HOST, text("--size=%d", SIDE), "--tolerance", "1e-6", "--exact");
    assert_same_bits(result, cg(HOST, text("--size=%d", SIDE), text("--iterations=%d", first), "--exact"));
    assert_true(number(result, "true residual") <= 1e-6);
    assert_string_equal(field(cg(CHECK, text("--size=%d", SIDE), "--tolerance=1e-6"), "iterations"), text("%d", first));
}

static void stays_finite_when_asked_for_more_iterations_than_it_needs(void **state)
{
    (void)state;
    const outcome point = cg(HOST, "--size=1", "--iterations=100");
    assert_string_equal(field(point, "iterations"), "1");
    assert_string_equal(field(point, "r.r"), "0");
    for (int size = 2; size <= 6; size++) {
        const outcome result = cg(HOST, text("--size=%d", size), "--iterations=100000");
        assert_true(number(result, "r.r") < 1e-100 && number(result, "true residual") < 1e-13);
    }
}

static void warns_of_a_tolerance_that_rounding_forbids(void **state)
{
    (void)state;
    const outcome result = cg(HOST, "--size=9", "--tolerance=1e-300");
    assert_true(number(result, "true residual") < 1e-13);
    assert_contains(result.err, "above the tolerance");
}

static void exact_runs_agree_for_any_threads_instruction_set_and_backend(void **state)
{
    (void)state;
    const outcome expected = cg("RUNQ_THREADS=1", EXACT_RUN);
    assert_same_bits(cg("RUNQ_THREADS=2", EXACT_RUN), expected);
    assert_same_bits(cg("RUNQ_THREADS=3", EXACT_RUN), expected);
    assert_same_bits(cg(CHECK, EXACT_RUN), expected);

    static const char *const targets[] = {"baseline", "avx2", "avx512"};
    for (size_t k = 0; k < sizeof targets / sizeof *targets; k++) {
        if (rq_host_target_level(targets[k]) > rq_host_target_level(rq_host_best_target())) {
            print_message("skipped %s: this processor lacks it\n", targets[k]);
            continue;
        }
        const outcome result = cg(text("RUNQ_ISA=%s", targets[k]), EXACT_RUN);
        assert_contains(field(result, "device"), targets[k]);
        assert_same_bits(result, expected);
    }
}

static void the_checksum_follows_the_solution(void **state)
{
    (void)state;
    assert_string_not_equal(field(cg(HOST, "--exact", "--size=8", "--iterations=5"), "checksum"),
                            field(cg(HOST, "--exact", "--size=8", "--iterations=6"), "checksum"));
}

static void assert_refused(outcome result, int status, const char *cause)
{
    assert_contains(result.err, cause);
    assert_int_equal(result.status, status);
    assert_string_equal(result.out, "");
}

static void bad_flags_are_named(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        {"--size", "0"},         {"--size", "-4"},       {"--size", "64x"},
        {"--size", ""},          {"--size", "3000000"},  {"--iterations", "99999999999999999999"},
        {"--iterations", "1.5"}, {"--iterations", "-1"}, {"--tolerance", "0"},
        {"--tolerance", "nan"},  {"--tolerance", "inf"}, {"--tolerance", "small"},
    };
    for (size_t k = 0; k < sizeof mistakes / sizeof *mistakes; k++) {
        const outcome result = cg(HOST, mistakes[k][0], mistakes[k][1]);
        assert_refused(result, 2, mistakes[k][0]);
        assert_contains(result.err, text("'%s'", mistakes[k][1]));
    }
    assert_refused(cg(HOST, "--exact", "--sise=4"), 2, "unknown option '--sise=4'");
    assert_refused(cg(HOST, "--size"), 2, "--size needs a value");
    assert_refused(cg(HOST, "64"), 2, "unexpected argument '64'");
    assert_refused(cg(HOST, "--iterations=5", "--tolerance=1e-3"), 2, "not both");
    assert_contains(cg(HOST, "--help").out, "--tolerance T");
}

static void a_backend_that_cannot_run_gives_its_cause(void **state)
{
    (void)state;
    const outcome misspelt = cg("RUNQ_BACKEND=cdua", "--size=4");
    assert_refused(misspelt, 1, "cdua");
    assert_contains(misspelt.err, "host");

    /* The mask takes the device away where there is a driver. */
    const outcome cuda = run("RUNQ_BACKEND=cuda", "CUDA_VISIBLE_DEVICES=-1", program_path("runq-cg"), "--size=4");
    assert_refused(cuda, 1, "cuda");
    if (file_exists(library_path("runq/librunq_cuda.so"))) {
        assert_true(strstr(cuda.err, "libcuda") || strstr(cuda.err, "CUDA_VISIBLE_DEVICES"));
    }
}

static void a_problem_too_large_for_memory_is_an_error(void **state)
{
    (void)state;
    const outcome result = cg("ASAN_OPTIONS=allocator_may_return_null=1:detect_leaks=0", "--size=32768");
    assert_refused(result, 1, "memory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_known_value_on_host_and_check),
        cmocka_unit_test(follows_the_textbook_method_on_either_side_of_a_batch),
        cmocka_unit_test(stops_at_the_first_iteration_within_the_tolerance),
        cmocka_unit_test(stays_finite_when_asked_for_more_iterations_than_it_needs),
        cmocka_unit_test(warns_of_a_tolerance_that_rounding_forbids),
        cmocka_unit_test(exact_runs_agree_for_any_threads_instruction_set_and_backend),
        cmocka_unit_test(the_checksum_follows_the_solution),
        cmocka_unit_test(bad_flags_are_named),
        cmocka_unit_test(a_backend_that_cannot_run_gives_its_cause),
        cmocka_unit_test(a_problem_too_large_for_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
