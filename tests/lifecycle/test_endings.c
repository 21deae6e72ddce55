/* runq's threads never keep a process from ending. */
#include "support.h"

#include <signal.h>

/* A process that hangs may have every signal blocked but SIGKILL. */
static outcome play(const char *backend, const char *scene)
{
    return run(text("RUNQ_BACKEND=%s", backend), "RUNQ_THREADS=3", "timeout", "--foreground", "--signal=KILL", "60",
               build_path("tests/bin/lifecycle_endings"), scene);
}

static void assert_ends(const char *scene, int status, const char *output)
{
    static const char *const backends[] = {"host", "check"};
    for (size_t k = 0; k < sizeof backends / sizeof *backends; k++) {
        const outcome result = play(backends[k], scene);
        assert_int_equal(result.status, status);
        assert_string_equal(result.out, output);
    }
}

static void a_main_that_ends_its_thread_ends_the_process(void **state)
{
    (void)state;
    assert_ends("destroyed", 0, "");
    assert_ends("alive", 0, "");
}

static void a_thread_that_outlives_main_launches_and_then_ends_the_process(void **state)
{
    (void)state;
    assert_ends("outlived", 0, "2\n");
}

static void sigterm_is_obeyed_after_main_has_ended(void **state)
{
    (void)state;
    assert_ends("terminated", 128 + SIGTERM, "");
}

static void exit_ends_a_process_that_is_launching(void **state)
{
    (void)state;
    assert_ends("exit", 3, "");
    assert_ends("handler", 4, "");
}

static void the_team_outlasts_a_thread_that_used_it(void **state)
{
    (void)state;
    assert_string_equal(play("host", "passing").out, "3 on the same threads\n");
}

int main(void)
{
#ifdef __SANITIZE_THREAD__
    print_message("skipped: ThreadSanitizer's own thread keeps a process alive\n");
    return EXIT_SKIPPED;
#endif
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_main_that_ends_its_thread_ends_the_process),
        cmocka_unit_test(a_thread_that_outlives_main_launches_and_then_ends_the_process),
        cmocka_unit_test(sigterm_is_obeyed_after_main_has_ended),
        cmocka_unit_test(exit_ends_a_process_that_is_launching),
        cmocka_unit_test(the_team_outlasts_a_thread_that_used_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
