/* The memory that control groups leave to a process. */
#include "groups.h"

#include "cgroup.h"

#define GIB ((uint64_t)1 << 30)

/* On a machine with 64 GiB, of which 48 are free. */
static void check_budget(uint64_t total, uint64_t free, const char *root)
{
    const memory_budget budget = cgroup_memory(text("%s/membership", root), root, (memory_budget){64 * GIB, 48 * GIB});
    assert_int_equal(budget.total, total);
    assert_int_equal(budget.free, free);
}

static const char *gib(int count)
{
    return text("%llu\n", (unsigned long long)count * GIB);
}

static void with_no_limit_the_machine_s_memory_holds(void **state)
{
    (void)state;
    check_budget(64 * GIB, 48 * GIB, GROUPS("0::/job\n", "job/memory.max", "max\n", "job/memory.current", gib(9)));
    check_budget(64 * GIB, 48 * GIB, GROUPS("4:memory:/\n", "memory/memory.limit_in_bytes", "9223372036854771712\n"));
    check_budget(64 * GIB, 48 * GIB, GROUPS("0::/job\n", "job/memory.max", gib(100), "other/memory.max", gib(1)));
    check_budget(64 * GIB, 48 * GIB, GROUPS("nonsense\n0::/\n", "memory.max", "", "memory.high", "-5"));
}

static void the_lower_of_the_hard_and_the_throttling_limit_holds(void **state)
{
    (void)state;
    check_budget(8 * GIB, 5 * GIB,
                 GROUPS("0::/\n", "memory.max", gib(8), "memory.high", "max\n", "memory.current", gib(3)));
    check_budget(6 * GIB, 3 * GIB,
                 GROUPS("0::/\n", "memory.max", gib(8), "memory.high", gib(6), "memory.current", gib(3)));
    check_budget(2 * GIB, 0, GROUPS("0::/\n", "memory.high", gib(2), "memory.current", gib(3)));
}

static void a_group_above_counts_what_its_other_members_use(void **state)
{
    (void)state;
    check_budget(4 * GIB, 1 * GIB,
                 GROUPS("0::/job/step/task\n", "job/memory.max", gib(16), "job/memory.current", gib(15),
                        "job/step/memory.max", gib(4), "job/step/memory.current", gib(1)));
}

static void the_file_cache_is_free_but_shared_memory_is_not(void **state)
{
    (void)state;
    const char *counts = text("file %sshmem %sinactive_file %sactive_file %s", gib(7), gib(2), gib(4), gib(1));
    check_budget(8 * GIB, 5 * GIB,
                 GROUPS("0::/\n", "memory.max", gib(8), "memory.current", gib(8), "memory.stat", counts));
}

static void version_1_groups_limit_memory_too(void **state)
{
    (void)state;
    const char *counts = text("inactive_file 0\ntotal_inactive_file %stotal_active_file %s", gib(2), gib(1));
    check_budget(8 * GIB, 4 * GIB,
                 GROUPS("5:cpu:/other\n4:memory:/job/step\n0::/\n", "memory/job/memory.limit_in_bytes", gib(8),
                        "memory/job/memory.usage_in_bytes", gib(7), "memory/job/memory.stat", counts));
    check_budget(3 * GIB, 3 * GIB,
                 GROUPS("4:memory:/pod/4f2a\n", "memory/memory.stat", text("hierarchical_memory_limit %s", gib(3))));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_limit_the_machine_s_memory_holds),
        cmocka_unit_test(the_lower_of_the_hard_and_the_throttling_limit_holds),
        cmocka_unit_test(a_group_above_counts_what_its_other_members_use),
        cmocka_unit_test(the_file_cache_is_free_but_shared_memory_is_not),
        cmocka_unit_test(version_1_groups_limit_memory_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
