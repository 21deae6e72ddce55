/* Today's modules on plugins that were built against release 0.1: `frozen` runs host code, and `elder` compiles. */
#include "newer.rq.h"
#include "probe.rq.h"
#include "support.h"

#include <module_format.h>
#include <runq/runq.h>
#include <string.h>

/* Runs `dot` of this module over three twos, and gives what launching its `fill` then says. */
static rq_status run_both_kernels(const char *backend, rq_module *module)
{
    rq_runner *runner = NULL;
    rq_queue *queue = NULL;
    assert_ok(rq_runner_create(backend, &runner));
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    double *x = rq_alloc(runner, RQ_MEMORY_PINNED, 3 * sizeof *x);
    assert_non_null(x);
    x[0] = x[1] = x[2] = 2;

    const rq_range range = rq_range1(3);
    double total = 0, *total_place = &total;
    int32_t on_device = -1, *on_device_place = &on_device;
    assert_ok(rq_launch_loop(queue, &(rq_kernel){module, dot_kernel.index}, &range,
                             (const void *[]){&x, &x, &total_place, &on_device_place}));
    assert_true(total == 12);
    assert_int_equal(on_device, strcmp(backend, "elder") == 0);

    const rq_status status =
        rq_launch_loop(queue, &(rq_kernel){module, fill_kernel.index}, &range, (const void *[]){&total, &x});
    assert_ok(rq_queue_barrier(queue));
    assert_true(x[2] == (status == RQ_OK ? 12 : 2));
    rq_free(runner, x);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    return status;
}

static void a_module_that_uses_nothing_new_runs(void **backend)
{
    assert_int_equal(dot_kernel.module->version, 2);
    assert_ok(run_both_kernels(*backend, dot_kernel.module));
}

/* The same module, as if `fill` had an assertion. */
static rq_module *module_with_a_stop(void)
{
    static rq_module changed;
    if (changed.data) {
        return &changed;
    }
    const rq_module *built = dot_kernel.module;
    module_contents contents;
    assert_int_equal(module_read(built->data, built->size, &contents, NULL), RQ_OK);
    contents.details[fill_kernel.index].features = RQ_FEATURE_STOP;
    contents.source = text("%s\nint checked(int n) { return n > 0 ? n : (rq_stop(\"n > 0\"), 0); }\n", contents.source);
    unsigned char *bytes = NULL;
    size_t size = 0;
    assert_int_equal(module_write(&contents, &bytes, &size, NULL), RQ_OK);
    module_contents_free(&contents);
    changed = (rq_module){RQ_MODULE_VERSION, (uint32_t)size, bytes, built->host_code, NULL};
    return &changed;
}

static void a_kernel_that_stops_is_refused_and_its_neighbour_runs(void **backend)
{
    assert_int_equal(run_both_kernels(*backend, module_with_a_stop()), RQ_ERROR_UNSUPPORTED);
    assert_contains(rq_last_error(), "the kernel fill of probe: it needs the feature \"stop\"");
}

static void assert_needs(rq_status status, const char *feature)
{
    assert_int_equal(status, RQ_ERROR_UNSUPPORTED);
    assert_contains(rq_last_error(), text("it needs the feature \"%s\"", feature));
}

static void each_feature_is_refused_by_name_and_what_needs_none_runs(void **backend)
{
    rq_runner *runner = NULL;
    rq_queue *queue = NULL;
    assert_ok(rq_runner_create(*backend, &runner));
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    int64_t *x = rq_alloc(runner, RQ_MEMORY_PINNED, 4 * sizeof *x);
    assert_needs(collect_launch(queue, rq_blocks(1, 4), x), "collectives");
    assert_needs(mask_launch(queue, rq_range1(4), x), "bit_atomics");
    assert_needs(publish_launch(queue, rq_range1(4), x), "fence");
    assert_needs(tally_launch(queue, rq_range1(4), x, 4), "array_sums");
    for (int scale = 10; scale <= 11; scale++) {
        assert_ok(reverse_launch(queue, rq_blocks(1, 4), scale, x));
        assert_ok(rq_queue_barrier(queue));
        assert_memory_equal(x, ((int64_t[]){3L * scale, 2L * scale, scale, 0}), 4 * sizeof *x);
    }
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
}

#define ON(backend, test)                               \
    {                                                   \
#test "_on_" backend, test, NULL, NULL, backend \
    }

int main(void)
{
    setenv("RUNQ_PLUGIN_PATH", build_path("tests/abi"), 1);
    setenv("RUNQ_CACHE_DIR", scratch_folder(), 1);
    const struct CMUnitTest tests[] = {
        ON("frozen", a_module_that_uses_nothing_new_runs),
        ON("elder", a_module_that_uses_nothing_new_runs),
        ON("frozen", a_kernel_that_stops_is_refused_and_its_neighbour_runs),
        ON("elder", a_kernel_that_stops_is_refused_and_its_neighbour_runs),
        ON("frozen", each_feature_is_refused_by_name_and_what_needs_none_runs),
        ON("elder", each_feature_is_refused_by_name_and_what_needs_none_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
