/* The host backend's threads, seen from outside: how many, where they run, and that they change no result. */
#include "support.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#define PROBE build_path("tests/bin/host_probe")

static const char *output_of(outcome result)
{
    assert_succeeds(result);
    return result.out;
}

static cpu_set_t own_cpus(void)
{
    cpu_set_t mask;
    assert_int_equal(sched_getaffinity(0, sizeof mask, &mask), 0);
    return mask;
}

static void the_setting_beats_openmp_s_variable(void **state)
{
    (void)state;
    assert_contains(output_of(run("RUNQ_THREADS=3", "OMP_NUM_THREADS=5", PROBE)), "threads=3 blocks=3 ");
    assert_contains(output_of(run("OMP_NUM_THREADS=5,2", PROBE)), "threads=5 blocks=5 ");
}

static void a_bad_openmp_variable_is_passed_over_with_a_warning(void **state)
{
    (void)state;
    const outcome result = run("OMP_NUM_THREADS=lots", PROBE);
    assert_succeeds(result);
    assert_contains(result.err, "ignoring OMP_NUM_THREADS=lots");
}

static void an_affinity_mask_bounds_the_threads(void **state)
{
    (void)state;
    assert_contains(output_of(run("taskset", "-c", text("%d", sched_getcpu()), PROBE)), "threads=1 ");
}

static void unbound_ranks_share_the_node(void **state)
{
    (void)state;
    const outcome result = run("OMPI_COMM_WORLD_LOCAL_RANK=0", "OMPI_COMM_WORLD_LOCAL_SIZE=4096", PROBE);
    assert_contains(output_of(result), "threads=1 ");
}

static void a_sum_has_the_same_bits_on_any_number_of_threads(void **state)
{
    (void)state;
    const char *alone = strstr(output_of(run("RUNQ_THREADS=1", PROBE)), "sum=");
    assert_non_null(alone);
    assert_contains(alone, "visits=10000,10000\n");
    for (int threads = 2; threads <= 17; threads += threads - 1) {
        const char *shared = output_of(run(text("RUNQ_THREADS=%d", threads), PROBE));
        assert_contains(shared, text("%.*s\n", (int)strcspn(alone, "\n"), alone));
    }
}

static void idle_threads_sleep(void **state)
{
    (void)state;
    assert_contains(output_of(run("RUNQ_THREADS=2", PROBE)), "team=1 awake=0 ");
    assert_contains(output_of(run("RUNQ_THREADS=9", PROBE)), "team=8 awake=0 ");
}

static void openmp_s_binding_leaves_the_team_all_its_cpus(void **state)
{
    (void)state;
    const char *unbound = output_of(run(PROBE, "--openmp"));
    if (!strstr(unbound, "openmp")) {
        skip_because("the probe was built without OpenMP");
    }
    const char *bound = output_of(run("OMP_PROC_BIND=true", "OMP_PLACES=threads", PROBE, "--openmp"));
    assert_contains(bound, "openmp differing=0\n");
    assert_string_equal(bound, unbound);

    const cpu_set_t mask = own_cpus();
    assert_contains(output_of(run("OMP_PROC_BIND=true", "RUNQ_THREADS=2", PROBE, "--openmp")),
                    text(" cpus=%d\n", CPU_COUNT(&mask)));
}

int main(void)
{
    unsetenv("RUNQ_THREADS");
    unsetenv("OMP_NUM_THREADS");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_setting_beats_openmp_s_variable),
        cmocka_unit_test(a_bad_openmp_variable_is_passed_over_with_a_warning),
        cmocka_unit_test(an_affinity_mask_bounds_the_threads),
        cmocka_unit_test(unbound_ranks_share_the_node),
        cmocka_unit_test(a_sum_has_the_same_bits_on_any_number_of_threads),
        cmocka_unit_test(idle_threads_sleep),
        cmocka_unit_test(openmp_s_binding_leaves_the_team_all_its_cpus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
