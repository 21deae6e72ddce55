#include "fixture.h"

#include <dlfcn.h>
#include <unistd.h>

struct fixture the;
int calls_to_failure;

int reset_environment(void **unused)
{
    (void)unused;
    static const char *const prefixes[] = {"RUNQ_", "MOCK_", "OMPI_", "MV2_",  "MPI_",
                                           "PALS_", "PMI_",  "FLUX_", "SLURM_"};
    for (char **variable = environ; *variable;) {
        bool unwanted = false;
        for (size_t k = 0; k < sizeof prefixes / sizeof *prefixes; k++) {
            unwanted = unwanted || strncmp(*variable, prefixes[k], strlen(prefixes[k])) == 0;
        }
        if (unwanted) {
            unsetenv(text("%.*s", (int)strcspn(*variable, "="), *variable));
        }
        variable = unwanted ? environ : variable + 1;
    }
    return setenv("RUNQ_PLUGIN_PATH", build_path("tests/core/plugins"), 1);
}

mock *mock_named(const char *name)
{
    const rq_backend *backend = NULL;
    assert_ok(rq_backend_find(name, &backend));
    return dlsym(dlopen(backend->path, RTLD_NOW), "mock_state");
}

bool is_the_call_due(fault_kind kind, const char *function, const void *caller)
{
    return calls_to_failure > 0 && --calls_to_failure == 0;
}

module_contents sample_contents(const char *source)
{
    static const rq_parameter_info total[] = {{"total", RQ_PARAMETER_REDUCER, 0, 8, 8, 8, 8, 0, 0}};
    static const rq_parameter_info tiles[] = {{"tag", RQ_PARAMETER_VALUE, 0, 1, 1, 0, 0, 0, 0},
                                              {"flags", RQ_PARAMETER_LOCAL, 8, 8, 8, 1, 1, 0, 0},
                                              {"values", RQ_PARAMETER_LOCAL, 16, 8, 8, 8, 8, 0, 0}};
    static rq_kernel_info kernels[KERNELS] = {{"count", KERNEL_COUNT, 1, 0, 8, 8, 1, total},
                                              {"plain", KERNEL_PLAIN, 2, 0, 0, 0, 0, NULL},
                                              {"tiles", KERNEL_TILES, 0, 0, 24, 0, 3, tiles},
                                              {"meet", KERNEL_MEET, 0, RQ_KERNEL_USES_GRID_BARRIER, 0, 0, 0, NULL}};
    static rq_image images[4] = {{"host", "baseline", RQ_HOST_LAYOUT_VERSION, NULL, 0}};
    return (module_contents){"sample", source, RQ_SOURCE_VERSION, 0, KERNELS, 1, kernels, .images = images};
}

static void zero(void *values)
{
    *(int64_t *)values = 0;
}

rq_module *make_module(const module_contents *contents)
{
    static const rq_host_kernel code[KERNELS] = {{.identity = zero}};
    static const rq_host_kernel *const host_code[] = {code};
    static rq_module modules[1024];
    static size_t count;
    assert_true(count < sizeof modules / sizeof *modules);

    unsigned char *bytes = NULL;
    size_t size = 0;
    assert_int_equal(module_write(contents, &bytes, &size, NULL), RQ_OK);
    modules[count] = (rq_module){RQ_MODULE_VERSION, (uint32_t)size, bytes, host_code, NULL};
    return &modules[count++];
}

rq_status launch_count(rq_queue *queue, rq_module *module, rq_index n, int64_t *total)
{
    const rq_range range = rq_range1(n);
    return rq_launch_loop(queue, &(rq_kernel){module, KERNEL_COUNT}, &range, (const void *[]){&total});
}

int open_fixture(void **unused)
{
    (void)unused;
    module_contents contents = sample_contents("source");
    contents.images[contents.image_count++] = (rq_image){"mock", "m1", 1, "embedded", 8};
    the.module = make_module(&contents);
    the.mock = mock_named("mock");
    *the.mock = (mock){.core = the.mock->core};
    assert_ok(rq_runner_create("mock", &the.runner));
    assert_ok(rq_queue_create(the.runner, RQ_PRIORITY_DEFAULT, &the.queue));
    assert_ok(rq_queue_create(the.runner, RQ_PRIORITY_DEFAULT, &the.other));
    return 0;
}

int close_fixture(void **unused)
{
    rq_runner_destroy(the.runner);
    rq_queue_destroy(the.queue);
    rq_queue_destroy(the.other);
    assert_int_equal(the.mock->live_objects, 0);
    assert_int_equal(the.mock->live_bytes, 0);
    return reset_environment(unused);
}
