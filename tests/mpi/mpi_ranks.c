/* <runq/mpi.h>, as each rank of a job on one machine sees it. */
#include "support.h"

#include <runq/mpi.h>

#include <math.h>

static int rank, rank_count;

static void exact_sums_cancel_across_ranks(void **state)
{
    (void)state;
    rq_exact sum = {0}, expected = {0};
    rq_exact_add(&sum, rank == 0 ? 1e100 : 0);
    rq_exact_add(&sum, rank == rank_count - 1 ? -1e100 : 0);
    rq_exact_add(&sum, -0.25);
    assert_ok(rq_mpi_allreduce_exact(&sum, MPI_COMM_WORLD));
    assert_true(rq_exact_value(&sum) == -0.25 * rank_count);
    rq_exact_add(&expected, -0.25 * rank_count);
    assert_memory_equal(&sum, &expected, sizeof sum);
}

static void infinities_reach_every_rank(void **state)
{
    (void)state;
    rq_exact sum = {0};
    rq_exact_add(&sum, INFINITY);
    assert_ok(rq_mpi_allreduce_exact(&sum, MPI_COMM_WORLD));
    assert_int_equal(sum.positive_infinity, 1);
    rq_exact_add(&sum, rank == rank_count - 1 ? -INFINITY : 1);
    assert_ok(rq_mpi_allreduce_exact(&sum, MPI_COMM_WORLD));
    assert_true(isnan(rq_exact_value(&sum)));
}

static void the_local_rank_is_the_communicators_and_not_the_launchers(void **state)
{
    (void)state;
    MPI_Comm reversed;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
    int local_rank = -1;
    assert_ok(rq_mpi_local_rank(reversed, &local_rank));
    assert_int_equal(local_rank, rank_count - 1 - rank);
    MPI_Comm_free(&reversed);
}

static void only_memory_that_the_host_can_read_goes_straight_to_mpi(void **state)
{
    (void)state;
    rq_runner *runner = NULL;
    assert_ok(rq_mpi_runner_create(rank == 0 ? "host" : "check", MPI_COMM_WORLD, &runner));
    assert_string_equal(rq_runner_backend(runner), rank == 0 ? "host" : "check");
    assert_int_equal(rq_mpi_takes_device_pointers(runner), rank == 0);
    rq_runner_destroy(runner);
}

static void one_rank_without_a_runner_fails_all_with_its_reason(void **state)
{
    (void)state;
    rq_runner *runner = NULL;
    assert_int_not_equal(rq_mpi_runner_create(rank == 1 ? "host:7" : "host", MPI_COMM_WORLD, &runner), RQ_OK);
    assert_null(runner);
    assert_contains(rq_last_error(), "rank 1: ");
    assert_contains(rq_last_error(), "7");
}

static void bad_arguments_are_errors_and_not_aborts(void **state)
{
    (void)state;
    rq_exact sum = {0};
    assert_int_equal(rq_mpi_allreduce_exact(&sum, MPI_COMM_NULL), RQ_ERROR_INVALID_ARGUMENT);
    assert_int_equal(rq_mpi_allreduce_exact(NULL, MPI_COMM_WORLD), RQ_ERROR_INVALID_ARGUMENT);
    assert_int_equal(rq_mpi_runner_create("host", MPI_COMM_WORLD, NULL), RQ_ERROR_INVALID_ARGUMENT);
}

static void a_call_before_mpi_starts_says_so(void **state)
{
    (void)state;
    rq_runner *runner = NULL;
    assert_int_equal(rq_mpi_runner_create("host", MPI_COMM_WORLD, &runner), RQ_ERROR_INVALID_ARGUMENT);
    assert_contains(rq_last_error(), "MPI_Init");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest early_tests[] = {cmocka_unit_test(a_call_before_mpi_starts_says_so)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_sums_cancel_across_ranks),
        cmocka_unit_test(infinities_reach_every_rank),
        cmocka_unit_test(the_local_rank_is_the_communicators_and_not_the_launchers),
        cmocka_unit_test(only_memory_that_the_host_can_read_goes_straight_to_mpi),
        cmocka_unit_test(one_rank_without_a_runner_fails_all_with_its_reason),
        cmocka_unit_test(bad_arguments_are_errors_and_not_aborts),
    };
    int failures = cmocka_run_group_tests(early_tests, NULL, NULL);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    failures += cmocka_run_group_tests(tests, NULL, NULL);
    MPI_Finalize();
    return failures;
}
