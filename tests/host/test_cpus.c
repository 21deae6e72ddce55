/* The host backend's reading of control groups, and its arithmetic of shares. */
#include "groups.h"

#include "cgroup.h"
#include "cpus.h"

static int32_t quota_under(const char *root)
{
    return cgroup_cpu_quota(text("%s/membership", root), root);
}

#define QUOTA(...) quota_under(GROUPS(__VA_ARGS__))

static void the_tightest_quota_above_the_process_holds(void **state)
{
    (void)state;
    assert_int_equal(QUOTA("0::/job/step\n", "job/cpu.max", "400000 100000\n", "job/step/cpu.max", "max 100000\n"), 4);
    assert_int_equal(QUOTA("0::/job/step\n", "job/cpu.max", "400000 100000\n", "job/step/cpu.max", "2500 1000\n"), 2);
    assert_int_equal(QUOTA("0::/job\n", "job/cpu.max", "max 100000\n", "other/cpu.max", "1 1\n"), INT32_MAX);
}

static void a_fraction_of_a_cpu_is_one_thread(void **state)
{
    (void)state;
    assert_int_equal(QUOTA("0::/\n", "cpu.max", "50000 100000\n"), 1);
}

static void a_container_sees_its_group_at_the_mount(void **state)
{
    (void)state;
    assert_int_equal(QUOTA("0::/docker/4f2a", "cpu.max", "300000 100000"), 3);
}

static void version_1_groups_have_quotas_too(void **state)
{
    (void)state;
    const char *membership = "5:cpuset:/other\n4:cpu,cpuacct:/job\n";
    assert_int_equal(QUOTA(membership, "cpu/job/cpu.cfs_quota_us", "600000\n", "cpu/job/cpu.cfs_period_us", "100000\n"),
                     6);
    assert_int_equal(QUOTA(membership, "cpu/job/cpu.cfs_quota_us", "-1\n", "cpu/job/cpu.cfs_period_us", "100000\n"),
                     INT32_MAX);
}

static void files_that_make_no_sense_set_no_quota(void **state)
{
    (void)state;
    assert_int_equal(QUOTA("nonsense\n0::/\n", "cpu.max", "100000 0\n"), INT32_MAX);
    assert_int_equal(QUOTA("0::/\n", "cpu.max", ""), INT32_MAX);
    assert_int_equal(cgroup_cpu_quota("/nowhere", "/nowhere"), INT32_MAX);
}

static void ranks_divide_the_node_however_they_are_bound(void **state)
{
    (void)state;
    assert_int_equal(cpus_for_each_rank(64, 64, INT32_MAX, 8), 8); /* Unbound. */
    assert_int_equal(cpus_for_each_rank(32, 64, INT32_MAX, 8), 8); /* Bound to sockets. */
    assert_int_equal(cpus_for_each_rank(8, 64, INT32_MAX, 8), 8);  /* Each to its own cores. */
    assert_int_equal(cpus_for_each_rank(1, 64, INT32_MAX, 2), 1);  /* Each to one core. */
    assert_int_equal(cpus_for_each_rank(64, 64, 16, 4), 4);        /* In a container. */
    assert_int_equal(cpus_for_each_rank(2, 2, INT32_MAX, 5), 1);   /* More ranks than CPUs. */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_quota_above_the_process_holds),
        cmocka_unit_test(a_fraction_of_a_cpu_is_one_thread),
        cmocka_unit_test(a_container_sees_its_group_at_the_mount),
        cmocka_unit_test(version_1_groups_have_quotas_too),
        cmocka_unit_test(files_that_make_no_sense_set_no_quota),
        cmocka_unit_test(ranks_divide_the_node_however_they_are_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
