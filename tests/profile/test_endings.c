/* However a profiled program reaches exit, it ends, with a whole profile of all that it has waited for. */
#include "json_check.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

/* One runs each command inside its call, and the other later, under a lock and with the allocator. */
static const char *const backends[] = {"host", "check"};

static outcome run_profiled(const char *backend, const char *profile, const char *ending, int microseconds)
{
    const outcome result = run(text("RUNQ_BACKEND=%s", backend), text("RUNQ_PROFILE=%s", profile), "timeout", "-sKILL",
                               "60", build_path("tests/bin/profiled_program"), ending, text("%d", microseconds));
    assert_succeeds(result);
    return result;
}

static long fills_in_the_table(const char *backend, const char *ending, int microseconds)
{
    const char *table = run_profiled(backend, "1", ending, microseconds).err;
    assert_contains(table, "\nrq_fill_async ");
    assert_null(strstr(strstr(table, "runq profile") + 1, "runq profile"));
    return strtol(strstr(table, "\nrq_fill_async ") + strlen("\nrq_fill_async "), NULL, 10);
}

static long fills_in_the_timeline(const char *backend, const char *ending, int microseconds)
{
    const char *path = text("%s/run.json", scratch_folder());
    run_profiled(backend, path, ending, microseconds);
    const char *timeline = read_file(path, NULL);
    assert_true(json_is_valid(timeline));
    long fills = 0;
    for (const char *line = timeline; (line = strchr(line, '\n')); line++) {
        static const char fill[] = "\n{\"ph\":\"X\",\"name\":\"rq_fill_async\"";
        fills += strncmp(line, fill, strlen(fill)) == 0;
    }
    return fills;
}

static void check_ending(const char *ending, int runs, long most_fills)
{
    for (size_t k = 0; k < sizeof backends / sizeof *backends; k++) {
        for (int attempt = 0; attempt < runs; attempt++) {
            const int microseconds = 1 + 97 * attempt;
            assert_in_range(fills_in_the_table(backends[k], ending, microseconds), 5, most_fills);
            assert_in_range(fills_in_the_timeline(backends[k], ending, microseconds), 5, most_fills);
        }
    }
}

static void a_handler_may_exit_after_a_barrier(void **unused)
{
    (void)unused;
    check_ending("signal", 2, 5);
    assert_null(strstr(run_profiled("check", "1", "signal", 1).err, "warning"));
}

static void a_handler_may_exit_at_any_instant(void **unused)
{
    (void)unused;
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip_because("a sanitizer allocates in a handler that exits, or calls the handler later on its own");
#endif
    check_ending("signal-while-busy", 25, INT32_MAX);
}

static void a_handler_may_exit_while_the_program_is_exiting(void **unused)
{
    (void)unused;
    check_ending("signal-while-exiting", 1, 5);
}

static void clean_up_at_exit_does_not_wait_for_the_call_that_a_handler_interrupted(void **unused)
{
    (void)unused;
    check_ending("signal-then-clean-up", 1, 5);
}

static void another_thread_may_exit_at_any_instant(void **unused)
{
    (void)unused;
    check_ending("thread-while-busy", 10, INT32_MAX);
}

static void a_host_function_may_exit(void **unused)
{
    (void)unused;
    check_ending("host-function", 1, 5);
    assert_contains(run_profiled("check", "1", "host-function", 1).err, "warning: the profile lacks 1 interval ");
}

static void the_last_thread_may_just_end(void **unused)
{
    (void)unused;
#ifdef __SANITIZE_THREAD__
    skip_because("ThreadSanitizer's own thread never ends");
#endif
    check_ending("pthread-exit", 1, 5);
}

int main(void)
{
    setenv("LSAN_OPTIONS", "detect_leaks=0", 1); /* It takes what an ended thread leaves for leaks. */
    const char *options = getenv("TSAN_OPTIONS");
    setenv("TSAN_OPTIONS", text("%s:atexit_sleep_ms=0", options ? options : ""), 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_handler_may_exit_after_a_barrier),
        cmocka_unit_test(a_handler_may_exit_at_any_instant),
        cmocka_unit_test(a_handler_may_exit_while_the_program_is_exiting),
        cmocka_unit_test(clean_up_at_exit_does_not_wait_for_the_call_that_a_handler_interrupted),
        cmocka_unit_test(another_thread_may_exit_at_any_instant),
        cmocka_unit_test(a_host_function_may_exit),
        cmocka_unit_test(the_last_thread_may_just_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
