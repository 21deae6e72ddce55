#include "fixture.h"

#include <math.h>

/* As UTF-8: too long a form, a surrogate, a code point past Unicode's last, and a character that is cut short. */
#define MALFORMED "\xc0\xaf\xed\xa0\x80\xf4\x90\x80\x80\xe2\x82"

static void nothing_is_timed_unless_it_is_asked_for(void **unused)
{
    const outcome result = run(SELF, "launch", "step");
    assert_succeeds(result);
    assert_contains(result.out, "records 2,"); /* The end of each of the graph's replays. */
    assert_string_equal(result.err, "");
}

static void the_table_has_every_launch_with_its_device_time(void **unused)
{
    const outcome result = run("RUNQ_PROFILE=1", SELF, "launch", "step");
    assert_succeeds(result);
    assert_contains(result.err, "\ncount                  2003       4006.000       2000.000  mock, sample\n");
    assert_contains(result.err, "\nstep                      1 ");
    assert_int_equal(occurrences(result.err, "runq profile"), 1);
    assert_contains(result.out, "objects 2052\n"); /* Two streams, their anchors, and one full ring of events. */
}

static void exit_gives_up_on_commands_that_never_finish(void **unused)
{
    const outcome result = run("RUNQ_PROFILE=1", "MOCK_STUCK=1", SELF, "launch", "step");
    assert_succeeds(result);
    assert_contains(result.err, "\ncount                   979 ");
    assert_contains(result.err, "warning: the profile lacks 1024 intervals");
}

static void the_table_puts_the_longest_first_however_many_there_are(void **unused)
{
    const outcome result = run("RUNQ_PROFILE=1", SELF, "nest");
    assert_succeeds(result);
    assert_int_equal(occurrences(result.err, "\nregion "), 1);
    assert_int_equal(occurrences(result.err, "\nouter "), 1);
    assert_int_equal(occurrences(result.err, "\ninner "), 5000);
    const char *line = strstr(result.err, "\ninner ");
    assert_true(strstr(result.err, "\nouter ") < line);
    for (double longer = INFINITY; line; line = strstr(line + 1, "\ninner ")) {
        char *rest = NULL;
        assert_int_equal(strtol(line + strlen("\ninner 0000"), &rest, 10), 2);
        const double milliseconds = strtod(rest, NULL);
        assert_true(milliseconds <= longer);
        longer = milliseconds;
    }
}

static void the_timeline_has_a_track_for_each_queue_and_escaped_names(void **unused)
{
    const char *folder = scratch_folder(), *name = "a\"b\\c\n\xff\xc3\xa9" MALFORMED;
    const outcome result = run(text("RUNQ_PROFILE=%s/run.json", folder), "SLURM_PROCID=7", SELF, "launch", name);
    assert_succeeds(result);
    assert_string_equal(result.err, "");
    assert_string_equal(run("ls", folder).out, "run.7.json\n");

    size_t size = 0;
    const char *trace = read_file(text("%s/run.7.json", folder), &size);
    assert_int_equal(occurrences(trace, "\"name\":\"count\",\"cat\":\"kernel\",\"pid\":7,\"tid\":1,"), 2002);
    assert_int_equal(occurrences(trace, "\"name\":\"count\",\"cat\":\"kernel\",\"pid\":7,\"tid\":2,"), 1);
    assert_int_equal(occurrences(trace, "\"dur\":2000.000,"), 2003);
    assert_contains(trace, "\"mock:0 queue 2\"");
    assert_contains(trace, "\"a\\\"b\\\\c\\u000a\\ufffd\xc3\xa9\\ufffd");
    assert_int_equal(occurrences(trace, "\\ufffd"), 1 + strlen(MALFORMED));
    assert_string_equal(trace + size - 5, "}\n]}\n");
}

static void a_timeline_may_have_the_longest_name_that_a_file_can(void **unused)
{
    const char *folder = scratch_folder(), *name = text("%0250d.json", 0);
    assert_succeeds(run(text("RUNQ_PROFILE=%s/%s", folder, name), SELF, "nest"));
    assert_string_equal(run("ls", "-A", folder).out, text("%s\n", name));
}

static void a_timeline_that_cannot_be_written_is_refused_at_the_start(void **unused)
{
    rq_runner *runner = NULL;
    setenv("RUNQ_PROFILE", text("%s/missing/run.json", scratch_folder()), 1);
    assert_invalid(rq_runner_create("mock", &runner), "RUNQ_PROFILE: cannot write the timeline");
}

static void regions_reach_the_vendors_profiler_in_pairs(void **unused)
{
    for (int k = 0; k < 100; k++) {
        rq_region_begin(the.runner, "nested");
    }
    assert_int_equal(the.mock->ranges, 100);
    for (int k = 0; k < 101; k++) {
        rq_region_end(the.runner);
    }
    assert_int_equal(the.mock->ranges, 0);
    assert_invalid(rq_last_status(), "no open region");
}

int test_profile(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(nothing_is_timed_unless_it_is_asked_for),
        FIXTURE_TEST(the_table_has_every_launch_with_its_device_time),
        FIXTURE_TEST(exit_gives_up_on_commands_that_never_finish),
        FIXTURE_TEST(the_table_puts_the_longest_first_however_many_there_are),
        FIXTURE_TEST(the_timeline_has_a_track_for_each_queue_and_escaped_names),
        FIXTURE_TEST(a_timeline_may_have_the_longest_name_that_a_file_can),
        FIXTURE_TEST(a_timeline_that_cannot_be_written_is_refused_at_the_start),
        FIXTURE_TEST(regions_reach_the_vendors_profiler_in_pairs),
    };
    return cmocka_run_group_tests_name("profile", tests, NULL, NULL);
}
