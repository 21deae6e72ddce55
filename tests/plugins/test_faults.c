/* runq-conformance can fail: it catches each fault of planted/, and passes the same plugin without one. */
#include "common.h"

#include <string.h>

static outcome run_suite(const char *backend, const char *areas, const char *timeout)
{
    return run(text("RUNQ_PLUGIN_PATH=%s", plant(scratch_folder(), backend)), program_path("runq-conformance"),
               "--quick", "--area", areas, "--timeout", timeout, backend);
}

/* The suite fails a test of that area, and still gets to its summary. */
static outcome assert_caught(const char *backend, const char *area, const char *timeout)
{
    const outcome result = run_suite(backend, area, timeout);
    assert_contains(result.out, text("FAILED   %s/", area));
    assert_contains(result.out, " skipped\n");
    assert_int_equal(result.status, 1);
    return result;
}

static void the_plugin_passes_with_no_fault_planted(void **state)
{
    (void)state;
    assert_succeeds(run_suite("faultless", "queues,results,events,copies", "120"));
}

static void a_barrier_that_does_not_wait_is_caught(void **state)
{
    (void)state;
    assert_caught("hastybarrier", "queues", "120");
}

static void a_dropped_partial_is_caught(void **state)
{
    (void)state;
    assert_caught("droppedpartial", "results", "120");
}

static void an_ignored_event_is_caught(void **state)
{
    (void)state;
    assert_caught("ignoredevent", "events", "120");
}

static void a_short_copy_is_caught(void **state)
{
    (void)state;
    assert_caught("shortcopy", "copies", "120");
}

static void a_crash_fails_only_the_tests_that_meet_it(void **state)
{
    (void)state;
    assert_null(strstr(assert_caught("crash", "queues", "120").out, "\n0 passed"));
}

static void a_hang_fails_only_the_tests_that_meet_it(void **state)
{
    (void)state;
    assert_null(strstr(assert_caught("hang", "queues", "1").out, "\n0 passed"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_plugin_passes_with_no_fault_planted),
        cmocka_unit_test(a_barrier_that_does_not_wait_is_caught),
        cmocka_unit_test(a_dropped_partial_is_caught),
        cmocka_unit_test(an_ignored_event_is_caught),
        cmocka_unit_test(a_short_copy_is_caught),
        cmocka_unit_test(a_crash_fails_only_the_tests_that_meet_it),
        cmocka_unit_test(a_hang_fails_only_the_tests_that_meet_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
