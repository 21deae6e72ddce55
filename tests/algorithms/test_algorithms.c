#include "support.h"

#include <runq/algorithms.h>

#include <inttypes.h>
#include <string.h>

/* Runs the algorithms' conformance tests whose names hold `only`, on the host with a stand-in for a vendor. */
static outcome conform_with_stand_in(const char *mode, const char *only)
{
    return run(text("RUNQ_PLUGIN_PATH=%s", build_path("tests/plugins/tuned")), text("TUNED_MODE=%s", mode),
               program_path("runq-conformance"), "--quick", "--area", "algorithms", "--only", only, "tuned");
}

static void the_vendors_route_gives_the_right_results(void **state)
{
    (void)state;
    assert_succeeds(conform_with_stand_in("work", "_"));
}

static void a_declined_call_takes_the_portable_route(void **state)
{
    (void)state;
    assert_succeeds(conform_with_stand_in("decline", "a_graph_of_algorithms"));
}

static void a_vendors_failure_reaches_the_caller(void **state)
{
    (void)state;
    const outcome result = conform_with_stand_in("fail", "a_sort_of_known_doubles");
    assert_int_not_equal(result.status, 0);
    assert_contains(result.out, "rq_sort_f64: ");
    assert_contains(result.out, "the stand-in was told to fail");
}

static void a_sort_with_no_room_for_the_vendors_scratch_takes_the_portable_route(void **state)
{
    (void)state;
    assert_succeeds(conform_with_stand_in("greedy", "a_sort_of_known_doubles"));
}

static void a_lack_of_scratch_names_the_call_and_the_cause(void **state)
{
    (void)state;
    const outcome result = conform_with_stand_in("greedy", "buffers_that_only_touch");
    assert_int_not_equal(result.status, 0);
    assert_contains(result.out, "rq_inclusive_scan_i32: taking scratch memory: ");
}

/* What this program does with --hash: prints a hash of a scan and a sum whose bits depend on their order. */
static int print_hash(void)
{
    const rq_index n = 300007;
    rq_runner *runner;
    rq_queue *queue;
    RQ_CHECK(rq_runner_create("host", &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    double *items = rq_alloc(runner, RQ_MEMORY_PINNED, (size_t)(n + 1) * sizeof *items);
    RQ_CHECK(items ? RQ_OK : rq_last_status());
    for (rq_index i = 0; i < n; i++) {
        items[i] = 1.0 / (double)(1 + i * 7919 % 1009);
    }
    RQ_CHECK(rq_reduce_f64(queue, RQ_OP_SUM, items, n, &items[n]));
    RQ_CHECK(rq_inclusive_scan_f64(queue, RQ_OP_SUM, items, items, n));
    RQ_CHECK(rq_queue_barrier(queue));
    uint64_t hash = 0, bits;
    for (rq_index i = 0; i <= n; i++) {
        memcpy(&bits, &items[i], sizeof bits);
        hash = hash * 0x100000001b3 + bits;
    }
    printf("hash %" PRIx64 "\n", hash);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    return 0;
}

static const char *hash_with(const char *setting)
{
    const outcome result = run(setting, build_path("tests/bin/test_algorithms"), "--hash");
    assert_succeeds(result);
    assert_contains(result.out, "hash ");
    return result.out;
}

static void host_sums_have_the_same_bits_for_any_threads_and_instruction_set(void **state)
{
    (void)state;
    const char *first = hash_with("RUNQ_THREADS=1");
    assert_string_equal(hash_with("RUNQ_THREADS=2"), first);
    assert_string_equal(hash_with("RUNQ_THREADS=7"), first);
    assert_string_equal(hash_with("RUNQ_ISA=baseline"), first);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--hash") == 0) {
        return print_hash();
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vendors_route_gives_the_right_results),
        cmocka_unit_test(a_declined_call_takes_the_portable_route),
        cmocka_unit_test(a_vendors_failure_reaches_the_caller),
        cmocka_unit_test(a_sort_with_no_room_for_the_vendors_scratch_takes_the_portable_route),
        cmocka_unit_test(a_lack_of_scratch_names_the_call_and_the_cause),
        cmocka_unit_test(host_sums_have_the_same_bits_for_any_threads_and_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
