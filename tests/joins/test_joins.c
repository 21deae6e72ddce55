/* Which launches a graph joins, by its log. That the results hold is for the conformance suite's area `joins`. */
#include "joins.rq.h"
#include "support.h"

#include <injector.h>
#include <stdlib.h>
#include <string.h>

enum {
    N = 10000
};

/* ---- In a child: graphs by name ---- */

static rq_queue *queue;
static double *a, *b, *c, *scalars;

static void pointwise(rq_range all)
{
    RQ_CHECK(shrink_launch(queue, all, 0.5, a, b));
    RQ_CHECK(average_launch(queue, all, a, b, c));
    RQ_CHECK(inner_launch(queue, all, b, c, scalars));
}

/* As an iteration of conjugate gradients does, it reads a stencil, reduces, and uses the result. */
static void solver(rq_range all)
{
    RQ_CHECK(smooth_launch(queue, all, a, b));
    RQ_CHECK(inner_launch(queue, all, a, b, scalars));
    RQ_CHECK(offset_launch(queue, all, scalars, c));
    RQ_CHECK(offset_launch(queue, all, scalars, b));
    RQ_CHECK(inner_launch(queue, all, b, b, scalars + 1));
}

static void obstacles(rq_range all)
{
    RQ_CHECK(shrink_launch(queue, all, 0.5, a, b));
    RQ_CHECK(ahead_launch(queue, all, b, c));
    RQ_CHECK(mirror_launch(queue, all, N - 1, a, b));
    RQ_CHECK(through_struct_launch(queue, all, (hidden_views){a, c}));
    RQ_CHECK(shrink_launch(queue, rq_range1(N - 1), 0.5, a, b));
    RQ_CHECK(rq_fill_async(queue, c, 0, sizeof *c));
    RQ_CHECK(shrink_launch(queue, rq_range1(N - 1), 0.5, a, b));
}

static void shifted_back(rq_range all)
{
    RQ_CHECK(shrink_launch(queue, all, 0.5, a, b));
    RQ_CHECK(ahead_launch(queue, all, b - 1, c));
}

static void with_a_sine(rq_range all)
{
    RQ_CHECK(shrink_launch(queue, all, 0.5, a, b));
    RQ_CHECK(wave_launch(queue, all, b));
}

static void very_long(rq_range all)
{
    (void)all;
    for (int k = 0; k < 100000; k++) {
        RQ_CHECK(shrink_launch(queue, rq_range1(1), 0.5, a, b));
    }
}

/* That many of the core's own calls of the C library later, one fails. */
static long calls_to_failure;

static bool is_the_cores_call_due(fault_kind kind, const char *function, const void *caller)
{
    (void)kind;
    if (!injector_is_called_by(caller, "librunq.so") || --calls_to_failure != 0) {
        return false;
    }
    fprintf(stderr, "%s is made to fail\n", function);
    return true;
}

static int replay(const char *name)
{
    const struct {
        const char *name;
        void (*record)(rq_range all);
    } graphs[] = {{"pointwise", pointwise},       {"solver", solver},           {"obstacles", obstacles},
                  {"shifted_back", shifted_back}, {"with_a_sine", with_a_sine}, {"very_long", very_long}};
    rq_runner *runner = NULL;
    rq_graph *graph = NULL;
    RQ_CHECK(rq_runner_create(NULL, &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    scalars = rq_alloc(runner, RQ_MEMORY_DEVICE, (size_t)4 * N * sizeof(double));
    RQ_CHECK(rq_fill(queue, scalars, 0, (size_t)4 * N * sizeof(double)));
    a = scalars + 8, b = a + N + 8, c = b + N + 8;
    RQ_CHECK(rq_graph_begin(queue));
    for (size_t k = 0; k < sizeof graphs / sizeof *graphs; k++) {
        if (strcmp(graphs[k].name, name) == 0) {
            graphs[k].record(rq_range1(N));
        }
    }
    injector_ask(calls_to_failure > 0 ? is_the_cores_call_due : NULL);
    const rq_status ended = rq_graph_end(queue, &graph);
    injector_ask(NULL);
    if (ended == RQ_ERROR_OUT_OF_MEMORY) {
        RQ_CHECK(rq_graph_begin(queue));
        pointwise(rq_range1(N));
    }
    RQ_CHECK(ended == RQ_ERROR_OUT_OF_MEMORY ? rq_graph_end(queue, &graph) : ended);
    RQ_CHECK(rq_graph_launch(graph, queue));
    RQ_CHECK(rq_queue_barrier(queue));
    rq_graph_destroy(graph);
    rq_free(runner, scalars);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    return 0;
}

/* ---- The tests ---- */

static const char *log_of(const char *name, const char *setting)
{
    const outcome result =
        run("RUNQ_BACKEND=host", "RUNQ_LOG=debug", setting, build_path("tests/bin/test_joins"), name);
    assert_succeeds(result);
    return result.err;
}

static void loops_over_their_own_items_are_joined(void **state)
{
    (void)state;
    assert_contains(log_of("pointwise", "RUNQ_FUSE="), "from command 1 on, shrink + average + inner are joined");
    assert_contains(log_of("shifted_back", "RUNQ_FUSE=on"), "shrink + ahead are joined");
    assert_contains(log_of("with_a_sine", "RUNQ_JIT=off"), "shrink + wave are joined");
}

static void a_result_ends_a_run_for_those_who_read_it_later(void **state)
{
    (void)state;
    const char *log = log_of("solver", "RUNQ_FUSE=");
    assert_contains(log, "from command 1 on, smooth + inner are joined");
    assert_contains(log,
                    "command 3, offset, joins none before it: its scalars may touch what another iteration of inner "
                    "does through its total");
    assert_contains(log, "from command 3 on, offset + offset + inner are joined");
}

static void the_log_says_why_the_rest_is_not(void **state)
{
    (void)state;
    const char *log = log_of("obstacles", "RUNQ_FUSE=");
    assert_contains(log, "command 2, ahead, joins none before it: its in may touch");
    assert_contains(log, "command 3, mirror, joins none before it: its out may touch");
    assert_contains(log, "command 4, through_struct, joins none before it: its stored pointer may touch");
    assert_contains(log, "command 5, shrink, joins none before it: it has another range");
    assert_null(strstr(log, "are joined"));
}

static void the_setting_turns_it_off(void **state)
{
    (void)state;
    assert_null(strstr(log_of("pointwise", "RUNQ_FUSE=off"), "joined"));
}

static void a_profile_names_the_parts(void **state)
{
    (void)state;
    const outcome result = run("RUNQ_BACKEND=host", "RUNQ_PROFILE=1", build_path("tests/bin/test_joins"), "pointwise");
    assert_contains(result.err, "shrink + average + inner");
}

static void a_long_graph_is_joined_eight_at_a_time(void **state)
{
    (void)state;
    assert_contains(log_of("very_long", "RUNQ_FUSE="), "from command 99993 on, shrink + shrink + shrink + shrink + "
                                                       "shrink + shrink + shrink + shrink are joined");
}

/* With the real NVRTC, on the fake driver. */
static const char *log_on_cuda(const char *name, const char *cache, int failing_call)
{
    const char *driver = build_path("tests/fake/libcuda.so.1");
    if (!file_exists(driver)) {
        skip_because("the cuda plugin is not built");
    }
    const outcome result =
        run("RUNQ_BACKEND=cuda", "RUNQ_LOG=debug", text("LD_LIBRARY_PATH=%s", build_path("tests/fake")),
            text("RUNQ_CACHE_DIR=%s", cache), build_path("tests/bin/test_joins"), name, text("%d", failing_call));
    assert_succeeds(result);
    return result.err;
}

static void a_gpu_compiles_a_join_once_and_only_if_it_rounds_alike(void **state)
{
    (void)state;
    const char *cache = scratch_folder(), *first = log_on_cuda("pointwise", cache, 0);
    assert_contains(first, "module shrink + average + inner: compiled for");
    assert_contains(first, "shrink + average + inner are joined");
    assert_null(strstr(first, "the compiler says"));

    const char *second = log_on_cuda("pointwise", cache, 0);
    assert_contains(second, "shrink + average + inner are joined");
    assert_null(strstr(second, "compiled for"));
    assert_contains(log_on_cuda("with_a_sine", cache, 0), "wave, joins none before it: compiled anew, it might round");
}

static void any_call_may_fail_while_a_gpus_join_is_made(void **state)
{
    (void)state;
    const char *cache = scratch_folder();
    log_on_cuda("pointwise", cache, 0);
    int turn = 1;
    while (strstr(log_on_cuda("pointwise", cache, turn), "is made to fail")) {
        turn++;
    }
    assert_true(turn > 5);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_over_their_own_items_are_joined),
        cmocka_unit_test(a_result_ends_a_run_for_those_who_read_it_later),
        cmocka_unit_test(the_log_says_why_the_rest_is_not),
        cmocka_unit_test(the_setting_turns_it_off),
        cmocka_unit_test(a_profile_names_the_parts),
        cmocka_unit_test(a_long_graph_is_joined_eight_at_a_time),
        cmocka_unit_test(a_gpu_compiles_a_join_once_and_only_if_it_rounds_alike),
        cmocka_unit_test(any_call_may_fail_while_a_gpus_join_is_made),
    };
    calls_to_failure = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    return argc > 1 ? replay(argv[1]) : cmocka_run_group_tests(tests, NULL, NULL);
}
