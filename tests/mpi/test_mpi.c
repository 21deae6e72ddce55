/* Jobs of several ranks, all on this machine. */
#include "../cg/report.h"

#include <stdlib.h>
#include <string.h>

#define job(...) run("timeout", "200", MPIEXEC, __VA_ARGS__)
#define ranks(count, backend) "-n", count, "env", text("RUNQ_BACKEND=%s", backend), program_path("runq-cg-mpi")
#define alone(...) run("RUNQ_BACKEND=host", program_path("runq-cg"), __VA_ARGS__)
#define EXACT_RUN "--exact", "--size", "48", "--iterations", "60"
#define SMALL_RUN "--exact", "--size=13", "--tolerance=1e-9"

static int keep_jobs_on_this_machine(void **state)
{
    (void)state;
    static const char *const settings[][2] = {
        {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
        {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
        {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
        {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"},
        {"OMPI_MCA_mpi_yield_when_idle", "1"},
        {"OMPI_MCA_odls_base_sigkill_timeout", "0"},
        {"OMPI_MCA_plm", "isolated"}, /* Needs no ssh. */
        {"OMPI_MCA_oob_tcp_if_include", "lo"},
        {"OMPI_MCA_pml", "ob1"},
        {"OMPI_MCA_btl", "self,vader"},                       /* Shared memory alone ... */
        {"OMPI_MCA_btl_vader_single_copy_mechanism", "none"}, /* ... in the way that containers allow. */
        {"LSAN_OPTIONS", "detect_leaks=0"},                   /* MPI's own leaks are many, and in unloaded libraries. */
    };
    for (size_t k = 0; k < sizeof settings / sizeof *settings; k++) {
        if (setenv(settings[k][0], settings[k][1], 1) != 0) {
            return -1;
        }
    }
    return 0;
}

static void the_header_works_on_three_ranks(void **state)
{
    (void)state;
    assert_succeeds(job("-n", "3", build_path("tests/bin/mpi_ranks")));
}

static void any_number_of_ranks_gives_the_bits_of_one_process(void **state)
{
    (void)state;
    const outcome expected = alone(EXACT_RUN);
    static const char *const counts[] = {"1", "2", "3", "5"};
    for (size_t k = 0; k < sizeof counts / sizeof *counts; k++) {
        const outcome result = job(ranks(counts[k], "host"), EXACT_RUN);
        assert_string_equal(field(result, "ranks"), counts[k]);
        assert_same_bits(result, expected);
    }
}

static void plain_sums_give_the_known_value(void **state)
{
    (void)state;
    assert_known_value(job(ranks("3", "host"), "--size=64", "--iterations=50"));
}

/* The check backend's memory is closed to MPI, and its work runs late, so a missing copy or barrier shows. */
static void ranks_that_stage_their_planes_mix_with_those_that_do_not(void **state)
{
    (void)state;
    assert_same_bits(job(ranks("1", "host"), SMALL_RUN, ":", ranks("2", "check"), SMALL_RUN), alone(SMALL_RUN));
}

static void ranks_beyond_the_planes_sit_out(void **state)
{
    (void)state;
    const outcome result = job(ranks("5", "host"), "--exact", "--size=3");
    assert_string_equal(field(result, "ranks"), "3");
    assert_same_bits(result, alone("--exact", "--size=3"));
}

static void one_rank_with_no_backend_ends_the_job(void **state)
{
    (void)state;
    const outcome result = job(ranks("2", "host"), SMALL_RUN, ":", ranks("1", "cdua"), SMALL_RUN);
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "rank 2: ");
    assert_contains(result.err, "cdua");
}

static void one_rank_out_of_memory_ends_the_job(void **state)
{
    (void)state;
    const outcome result = job(ranks("1", "host"), "--size=8", ":", "-n", "1", "env", "RUNQ_BACKEND=host",
                               "ASAN_OPTIONS=allocator_may_return_null=1", program_path("runq-cg-mpi"), "--size=32768");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "memory");
}

static void a_bad_flag_is_explained_once(void **state)
{
    (void)state;
    const outcome result = job(ranks("2", "host"), "--size=many");
    assert_int_equal(result.status, 2);
    assert_contains(result.err, "'many'");
    assert_null(strstr(strstr(result.err, "'many'") + 1, "'many'"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_header_works_on_three_ranks),
        cmocka_unit_test(any_number_of_ranks_gives_the_bits_of_one_process),
        cmocka_unit_test(plain_sums_give_the_known_value),
        cmocka_unit_test(ranks_that_stage_their_planes_mix_with_those_that_do_not),
        cmocka_unit_test(ranks_beyond_the_planes_sit_out),
        cmocka_unit_test(one_rank_with_no_backend_ends_the_job),
        cmocka_unit_test(one_rank_out_of_memory_ends_the_job),
        cmocka_unit_test(a_bad_flag_is_explained_once),
    };
    return cmocka_run_group_tests(tests, keep_jobs_on_this_machine, NULL);
}
