/* Kernels with variables up to the stated limits give their results on the CPU, whatever stack their caller has. */
#include "support.h"

static const char *const backends[] = {"host", "check"};

/* With `address_space` as `ulimit -v` takes it, or "" to leave that alone. */
static outcome play(const char *backend, int threads, const char *address_space, const char *scene)
{
    const outcome result = run(text("RUNQ_BACKEND=%s", backend), text("RUNQ_THREADS=%d", threads), "sh", "-ec",
                               "[ -z \"$1\" ] || ulimit -v \"$1\"; exec \"$0\" \"$2\"",
                               build_path("tests/bin/host_large_probe"), address_space, scene);
    assert_succeeds(result);
    return result;
}

static void assert_scene_prints(const char *scene, const char *expected)
{
    for (size_t k = 0; k < sizeof backends / sizeof *backends; k++) {
        const outcome result = play(backends[k], 3, "", scene);
        assert_string_equal(result.out, expected);
        assert_string_equal(result.err, "");
    }
}

static void skip_under_a_sanitizer(void)
{
#ifdef SANITIZED
    skip_because("a sanitizer needs more address space than the test allows");
#endif
}

/* b blocks of n threads add up to b n (n - 1) / 2 + n b (b - 1) / 2. */
#define COLUMN_SUMS "6\n2310\n2101248\n"

static void a_reducer_may_take_a_whole_mebibyte(void **state)
{
    (void)state;
    assert_scene_prints("reducer", "even 1190 odd 1225\n");
}

static void large_reducers_and_hooks_replay_in_a_block_kernel(void **state)
{
    (void)state;
    assert_scene_prints("graph", "indices 45 sizes 70 calls 20\n");
}

static void each_thread_of_any_block_may_keep_512_kib(void **state)
{
    (void)state;
    assert_scene_prints("private", COLUMN_SUMS);
    assert_scene_prints("cooperative", "1683\n");
}

static void a_helper_may_have_a_large_array(void **state)
{
    (void)state;
    assert_scene_prints("helper", "12019900\n"); /* 200 * 60000 + 199 * 200 / 2 */
}

static void a_stack_that_cannot_be_had_is_an_error_that_names_the_kernel(void **state)
{
    (void)state;
    skip_under_a_sanitizer();
    for (size_t k = 0; k < sizeof backends / sizeof *backends; k++) {
        assert_contains(play(backends[k], 3, "400000", "private").out, "kernel 'keep_columns' needs 1 thread with ");
        assert_contains(play(backends[k], 3, "1400000", "cooperative").out,
                        "kernel 'keep_columns' needs 3 threads with ");
    }
}

static void deep_stacks_take_what_address_space_there_is_and_give_it_back(void **state)
{
    (void)state;
    skip_under_a_sanitizer();
    assert_string_equal(play("host", 256, "1500000", "afterwards").out,
                        COLUMN_SUMS "a GiB is free, and the peak was under 128 MiB\n");
}

static void a_team_of_256_starts_in_a_gibibyte(void **state)
{
    (void)state;
    skip_under_a_sanitizer();
    const outcome result = play("host", 256, "1048576", "helper");
    assert_string_equal(result.out, "12019900\n");
    assert_string_equal(result.err, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reducer_may_take_a_whole_mebibyte),
        cmocka_unit_test(large_reducers_and_hooks_replay_in_a_block_kernel),
        cmocka_unit_test(each_thread_of_any_block_may_keep_512_kib),
        cmocka_unit_test(a_helper_may_have_a_large_array),
        cmocka_unit_test(a_stack_that_cannot_be_had_is_an_error_that_names_the_kernel),
        cmocka_unit_test(deep_stacks_take_what_address_space_there_is_and_give_it_back),
        cmocka_unit_test(a_team_of_256_starts_in_a_gibibyte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
