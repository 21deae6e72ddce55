/* Recursion on the CPU has its stated room, and stops before the stack ends, whatever stack its caller has. */
#include "support.h"

static const char *const backends[] = {"host", "check", NULL};

/* With `stack` as `ulimit -s` takes it, and `thread` "small" or "". */
static const char *recurse(const char *backend, const char *stack, const char *depth, const char *thread)
{
    const outcome result =
        run(text("RUNQ_BACKEND=%s", backend), "RUNQ_THREADS=3", text("RUNQ_PLUGIN_PATH=%s", build_path("tests/abi")),
            "sh", "-ec", "ulimit -S -s $1; exec \"$0\" $2 $3", build_path("tests/bin/host_recursion_probe"), stack,
            depth, thread);
    assert_succeeds(result);
    return result.out;
}

/* Even a sanitizer's frames of that function take less than a 3000th of a MiB. */
static void there_is_room_for_a_mebibyte_of_frames(void **state)
{
    (void)state;
    for (const char *const *backend = backends; *backend; backend++) {
        assert_string_equal(recurse(*backend, "8192", "3000", ""), "40 right\n");
        assert_string_equal(recurse(*backend, "8192", "3000", "small"), "40 right\n");
    }
}

static void endless_recursion_stops_on_any_thread(void **state)
{
    (void)state;
    for (const char *const *backend = backends; *backend; backend++) {
        assert_contains(recurse(*backend, "8192", "-1", ""), "out of stack");
        assert_contains(recurse(*backend, "8192", "-1", "small"), "out of stack");
        assert_contains(recurse(*backend, "512", "-1", ""), "out of stack");
    }
}

static void a_plugin_of_the_first_release_runs_it_unguarded(void **state)
{
    (void)state;
    assert_string_equal(recurse("frozen", "8192", "3000", ""), "40 right\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(there_is_room_for_a_mebibyte_of_frames),
        cmocka_unit_test(endless_recursion_stops_on_any_thread),
        cmocka_unit_test(a_plugin_of_the_first_release_runs_it_unguarded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
