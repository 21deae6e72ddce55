/* The library and the CPU plugins when the C library fails them. tests/gpu does the same for vendors' calls. */
#include "campaign.h"
#include "scenario.h"

#include <stdlib.h>
#include <string.h>

#define SCENARIO build_path("tests/bin/fault_scenario")

static bool said(const trial *attempt, const char *part)
{
    return strstr(attempt->result.err, part) != NULL;
}

/* A plugin that dlopen refuses stays refused, and a device that could not run its queued work stays failed. */
static bool may_be_final(const trial *attempt)
{
    return said(attempt, "is refused: it does not load") || said(attempt, "runq: check: ");
}

static void judge_steps(const trial *attempt)
{
    const bool has_failed = said(attempt, SCENARIO_FAILURE) || said(attempt, SCENARIO_NO_MEMORY);
    if (!attempt->clean) {
        assert_trial(attempt, attempt->result.status == 0 && !has_failed && !said(attempt, "warning"));
        return;
    }
    assert_trial(attempt, !has_failed || names_the_cause(attempt));
    if (attempt->result.status == SCENARIO_STUCK && may_be_final(attempt)) {
        assert_trial(attempt, attempt->fault.allocations <= attempt->clean->fault.allocations);
        return;
    }
    assert_trial(attempt, attempt->result.status == 0);
    assert_trial(attempt, attempt->fault.kind != FAULT_ALLOCATION || !said(attempt, SCENARIO_FAILURE));
    assert_trial(attempt, attempt->fault.allocations == attempt->clean->fault.allocations);
    assert_trial(attempt, attempt->fault.files == attempt->clean->fault.files);
}

/* A module that falls back on its host code says so, and then lacks the file and the records of its watched code. */
static void judge_watched(const trial *attempt)
{
    if (!attempt->clean || !said(attempt, "cannot look for races")) {
        judge_steps(attempt);
        return;
    }
    assert_trial(attempt, attempt->result.status == 0 && !said(attempt, SCENARIO_FAILURE));
    assert_trial(attempt, attempt->fault.allocations <= attempt->clean->fault.allocations);
    assert_trial(attempt, attempt->fault.files <= attempt->clean->fault.files);
}

/* The timeline is whole, or absent with a warning, and no draft is left. */
static void judge_timeline(const trial *attempt)
{
    judge_steps(attempt);
    if (!file_exists("run.json")) {
        assert_trial(attempt, count_files(".") == 0);
        assert_trial(attempt, attempt->result.status == SCENARIO_STUCK || said(attempt, "cannot write the timeline"));
        return;
    }
    size_t size = 0;
    const char *timeline = read_file("run.json", &size);
    assert_trial(attempt, count_files(".") == 1 && size > 4 && strcmp(timeline + size - 4, "\n]}\n") == 0);
}

static void judge_table(const trial *attempt)
{
    judge_steps(attempt);
    assert_trial(attempt, attempt->result.status == SCENARIO_STUCK || said(attempt, "\ndescend "));
}

/* Every module has its entry, or one that has none is warned about, and no draft is left. */
static void judge_cache(const trial *attempt)
{
    judge_steps(attempt);
    if (attempt->clean && attempt->result.status == 0) {
        const bool has_warned = said(attempt, "cannot cache compiled kernels");
        assert_trial(attempt, count_files(".") == count_files(attempt->clean->folder) - has_warned);
        assert_trial(attempt, !has_warned || names_the_cause(attempt));
    }
}

static void run_scenario(const char *name, const char *settings, const char *variable, void (*judge)(const trial *))
{
    const char *file = text("%s/runq.conf", scratch_folder());
    write_file(file, settings);
    const char *const words[] = {text("RUNQ_CONFIG=%s", file), variable, SCENARIO, NULL};
    run_campaign(&(campaign){name, words, judge, 0});
}

static const char *jit_settings(void)
{
    return text("backend = mock\nplugin_path = %s\n", build_path("tests/cc/plugins"));
}

static void the_host_backend_survives_with_a_timeline(void **unused)
{
    (void)unused;
    run_scenario("host", "backend = host\nthreads = 3\n", "RUNQ_PROFILE=run.json", judge_timeline);
}

static void the_check_backend_survives(void **unused)
{
    (void)unused;
    run_scenario("check", "backend = check\njit = off\nlog = off\n", "RUNQ_PROFILE=0", judge_steps);
}

static void its_watched_code_survives(void **unused)
{
    (void)unused;
    const char *cache = text("RUNQ_CACHE_DIR=%s", scratch_folder());
    assert_succeeds(run(text("LD_PRELOAD=%s", build_path("tests/faults/libfault_injector.so")), "RUNQ_BACKEND=check",
                        cache, SCENARIO));
    run_scenario("watched", "backend = check\n", cache, judge_watched);
}

static void a_cold_cache_survives(void **unused)
{
    (void)unused;
    run_scenario("cold cache", jit_settings(), "RUNQ_CACHE_DIR=new/cache", judge_cache);
}

static void a_warm_cache_survives_with_a_profile(void **unused)
{
    (void)unused;
    const char *settings = text("%sprofile = on\n", jit_settings());
    run_scenario("warm cache", settings, text("RUNQ_CACHE_DIR=%s", scratch_folder()), judge_table);
}

/* With an argument, it runs the slow test instead. */
int main(int argc, char **argv)
{
    static const char *const settings[] = {"RUNQ_BACKEND", "RUNQ_PLUGIN_PATH", "RUNQ_THREADS",   "RUNQ_JIT",
                                           "RUNQ_LOG",     "RUNQ_PROFILE",     "RUNQ_CACHE_SIZE"};
    for (size_t k = 0; k < sizeof settings / sizeof *settings; k++) {
        unsetenv(settings[k]);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_backend_survives_with_a_timeline),
        cmocka_unit_test(the_check_backend_survives),
        cmocka_unit_test(a_cold_cache_survives),
        cmocka_unit_test(a_warm_cache_survives_with_a_profile),
    };
    const struct CMUnitTest slow[] = {cmocka_unit_test(its_watched_code_survives)};
    (void)argv;
    return argc > 1 ? cmocka_run_group_tests(slow, NULL, NULL) : cmocka_run_group_tests(tests, NULL, NULL);
}
