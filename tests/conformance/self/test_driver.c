/* runq-conformance's driver as its user sees it, with specimens.c for tests. */
#include "support.h"

#include <string.h>

#define specimens(...) run("RUNQ_TEST_BACKENDS=", build_path("tests/bin/conformance_specimens"), __VA_ARGS__)

static void assert_ends_with(outcome result, int status, const char *line)
{
    assert_contains(result.out, line);
    assert_string_equal(result.out + strlen(result.out) - strlen(line), line);
    assert_int_equal(result.status, status);
}

static void every_ending_is_told_apart_and_the_run_goes_on(void **state)
{
    (void)state;
    const outcome result = specimens("host", "--only", "fails,crashes,exit,skips,passes,noise");
    assert_contains(result.out, "FAILED   queues/fails: stopped at a failed check");
    assert_contains(result.out, "specimens.c:10");
    assert_contains(result.out, "| thread 1 objects");
    assert_contains(result.out, "FAILED   queues/crashes: crashed: Killed");
    assert_contains(result.out, "FAILED   queues/exits_early: its process exited with status 0");
    assert_contains(result.out, "skipped  queues/skips: it lacks a widget");
    assert_contains(result.out, "1 passed, 4 failed, 1 skipped\n");
    assert_contains(result.out, "FAILED   process/makes_noise: its process was not silent");
    assert_contains(result.out, "FAILED   process/dies_at_exit");
    assert_ends_with(result, 1, "\n2 passed, 6 failed, 1 skipped\n");
}

static void a_hang_costs_one_test(void **state)
{
    (void)state;
    const outcome result = specimens("host", "--timeout=3", "--area=queues", "--only=hangs,passes");
    assert_contains(result.out, "FAILED   queues/hangs: timed out");
    assert_ends_with(result, 1, "\n1 passed, 1 failed, 0 skipped\n");
}

static void a_quick_run_says_what_it_left_out(void **state)
{
    (void)state;
    const outcome result = specimens("--quick", "--only", "PASSES, skips", "host");
    assert_contains(result.out, "skipped  process/passes_at_length: --quick");
    assert_ends_with(result, 0, "\n1 passed, 0 failed, 2 skipped\n");
    assert_ends_with(specimens("--in-process", "--only=passes", "host"), 0, "\n2 passed, 0 failed, 0 skipped\n");
}

static void a_list_needs_no_backend(void **state)
{
    (void)state;
    const outcome result = specimens("--list", "--area", "process", "nosuchbackend");
    assert_ends_with(result, 0, "\n  passes_at_length\n  makes_noise\n  dies_at_exit\n");
    assert_null(strstr(result.out, "queues"));
}

static void a_missing_backend_fails_unless_it_may_be_absent(void **state)
{
    (void)state;
    const outcome missing = specimens("nosuchbackend");
    assert_int_equal(missing.status, 1);
    assert_contains(missing.err, "nosuchbackend");

    const outcome absent = specimens("--skip-if-absent", "nosuchbackend");
    assert_int_equal(absent.status, EXIT_SKIPPED);
    assert_contains(absent.out, "skipped: ");

    const char *program = build_path("tests/bin/conformance_specimens");
    assert_int_equal(run("RUNQ_TEST_BACKENDS=cuda, NoSuchBackend", program, "--skip-if-absent", "nosuchbackend").status,
                     1);
}

static void a_mistyped_command_line_runs_nothing(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {{"--area=queues,qeues", "qeues"}, {"--only=passes,pases", "pases"},
                                              {"--only=", "no test"},           {"--timeout=soon", "soon"},
                                              {"--timeout=0", "positive"},      {"--fast", "--fast"},
                                              {"check", "one backend"}};
    for (size_t k = 0; k < sizeof mistakes / sizeof *mistakes; k++) {
        const outcome result = specimens("host", mistakes[k][0]);
        assert_int_equal(result.status, 2);
        assert_contains(result.err, mistakes[k][1]);
        assert_string_equal(result.out, "");
    }
    assert_contains(specimens("--help").out, "usage: runq-conformance");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_ending_is_told_apart_and_the_run_goes_on),
        cmocka_unit_test(a_hang_costs_one_test),
        cmocka_unit_test(a_quick_run_says_what_it_left_out),
        cmocka_unit_test(a_list_needs_no_backend),
        cmocka_unit_test(a_missing_backend_fails_unless_it_may_be_absent),
        cmocka_unit_test(a_mistyped_command_line_runs_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
