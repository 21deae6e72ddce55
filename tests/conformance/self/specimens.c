/* Tests that end in each possible way, to be linked with the driver in place of the real ones. */
#define AREA "queues"
#include "conformance.h"

#include <signal.h>
#include <unistd.h>

TEST(fails)
{
    assert_int_equal(6 * 7, 41);
}

static void fail_on_a_thread(int thread)
{
    expect(thread == 0, "thread %d objects", thread);
}

TEST(fails_on_a_thread)
{
    run_on_threads(2, fail_on_a_thread);
}

TEST(crashes)
{
    raise(SIGKILL);
}

TEST(hangs)
{
    pause();
}

TEST(exits_early)
{
    _exit(EXIT_SUCCESS);
}

TEST(skips)
{
    skip_because("it lacks a widget");
}

TEST(passes)
{
    assert_non_null(queue);
}

#undef AREA
#define AREA "process"

TEST_WITH(TEST_LARGE, passes_at_length)
{
    assert_false(quick);
}

TEST_WITH(TEST_OWN_PROCESS, makes_noise)
{
    assert_null(runner);
    fputs("a noise\n", stderr);
}

TEST_WITH(TEST_OWN_PROCESS, dies_at_exit)
{
    assert_int_equal(atexit(abort), 0);
}
