/* The opencl plugin when its driver or the allocator fails it. The program takes each step that fails once more. */
#include "scenario.h"
#include "support.h"

#include <runq/runq.h>
#include <string.h>

/* With OpenCL's own memory, since Intel's functions for it pass no layer. */
static outcome run_sabotaged(int way)
{
    const char *saboteur = build_path("tests/opencl/libopencl_saboteur.so");
    return run(text("SABOTAGE=%d", way), "DISGUISE=no-unified", "RUNQ_BACKEND=opencl", text("LD_PRELOAD=%s", saboteur),
               text("OPENCL_LAYERS=%s:%s", saboteur, build_path("tests/opencl/libopencl_disguise.so")),
               build_path("tests/bin/fault_scenario"));
}

static void each_failure_is_survived_and_leaves_no_object_behind(void **state)
{
    (void)state;
    assert_succeeds(run_sabotaged(0)); /* It fills the cache. */
    const outcome clean = run_sabotaged(0);
    assert_succeeds(clean);
    int way = 1;
    for (outcome result; result = run_sabotaged(way), strstr(result.err, "is made to fail"); way++) {
        /* What a device says of itself is asked once. */
        if (result.status != SCENARIO_STUCK || !strstr(result.err, "clGetDeviceInfo is made")) {
            assert_succeeds(result);
            assert_string_equal(text("way %d: %s", way, result.out), text("way %d: %s", way, clean.out));
        }
    }
    print_message("%d calls failed in turn\n", way - 1);
    assert_true(way > 50);
}

int main(void)
{
    rq_runner *runner = NULL;
    if (rq_runner_create("opencl", &runner) != RQ_OK) {
        print_message("skipped: %s\n", rq_last_error());
        return EXIT_SKIPPED;
    }
    rq_runner_destroy(runner);
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_failure_is_survived_and_leaves_no_object_behind)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
