#include "program.h"

#include "series.rq.h"

#include <dlfcn.h>
#include <unistd.h>

rq_runner *runner;
rq_queue *queue, *other;

static const char *cache;
static bool is_faked;

void start_program(void)
{
    setenv("RUNQ_CACHE_DIR", cache, 1);
    setenv("ROCM_PATH", build_path(text("tests/shim/rocm-%d", under_test->rocm)), 1);
    if (is_faked && !fake) {
        open_fake_driver();
    }
    if (rq_runner_create(under_test->backend, &runner) == RQ_ERROR_UNAVAILABLE && !is_faked) {
        skip_child(rq_last_error());
    }
    assert_non_null(runner);
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &other));
}

void end_program(void)
{
    rq_queue_destroy(queue);
    rq_queue_destroy(other);
    rq_runner_destroy(runner);
}

int run_programs(const child_test *everywhere, const child_test *on_fake, const child_test *on_gpu)
{
    /* A process takes a second or so to start on a GPU, so one of the shim's three layouts will do. */
    const platform platforms[] = {fake_platforms[0], fake_platforms[fake_platforms[1].name ? 2 : 1], {0}};
    const child_test *const lists[] = {everywhere, on_fake, everywhere, on_gpu};
    int failed = 0;
    cache = scratch_folder();
    for (size_t k = 0; k < sizeof lists / sizeof *lists; k++) {
        is_faked = k < 2;
        failed |= lists[k] && run_in_children(lists[k], platforms);
    }
    return failed;
}

void *zeros(rq_memory_kind kind, size_t bytes)
{
    void *memory = rq_alloc(runner, kind, bytes);
    assert_non_null(memory);
    assert_ok(rq_fill(queue, memory, 0, bytes));
    return memory;
}

static volatile int *flag;
static long device_waits;

void hold_other_queue(void)
{
    flag = zeros(RQ_MEMORY_PINNED, sizeof *flag);
    assert_ok(await_flag_launch(other, rq_range1(1), flag));
    device_waits = fake ? fake->device_waits : 0;
    alarm(20);
}

void release_other_queue(void)
{
    assert_ok(rq_queue_barrier(queue));
    alarm(0);
    assert_int_equal(fake ? fake->device_waits : 0, device_waits);
    *flag = 1;
    assert_ok(rq_queue_barrier(other));
}

static void *driver_symbol(const char *name)
{
    void *symbol = dlsym(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), name);
    assert_non_null(symbol);
    return symbol;
}

/* Calls a function of the driver's, whose parameters have the listed types. */
#define CALL(name, types, ...) assert_int_equal(((int(*) types)driver_symbol(name))(__VA_ARGS__), 0)

/* The same in the first device's primary context. */
#define CALL_IN_CONTEXT(...)                                           \
    do {                                                               \
        void *context = NULL;                                          \
        CALL("cuDevicePrimaryCtxRetain", (void **, int), &context, 0); \
        CALL("cuCtxPushCurrent_v2", (void *), context);                \
        CALL(__VA_ARGS__);                                             \
        CALL("cuCtxPopCurrent_v2", (void **), &context);               \
    } while (0)

enum {
    NON_BLOCKING = 1,
    GLOBAL_MODE = 0
};

void *create_own_stream(void)
{
    void *stream = NULL;
    CALL_IN_CONTEXT("cuStreamCreateWithPriority", (void **, unsigned, int), &stream, NON_BLOCKING, 0);
    return stream;
}

void destroy_own_stream(void *stream)
{
    CALL_IN_CONTEXT("cuStreamDestroy_v2", (void *), stream);
}

void begin_capture(void *stream)
{
    CALL_IN_CONTEXT("cuStreamBeginCapture_v2", (void *, int), stream, GLOBAL_MODE);
}

void *end_capture(void *stream)
{
    void *captured = NULL, *graph = NULL;
    CALL_IN_CONTEXT("cuStreamEndCapture", (void *, void **), stream, &captured);
    CALL_IN_CONTEXT("cuGraphInstantiateWithFlags", (void **, void *, unsigned long long), &graph, captured, 0);
    CALL_IN_CONTEXT("cuGraphDestroy", (void *), captured);
    return graph;
}

void replay_capture(void *graph, void *stream)
{
    CALL_IN_CONTEXT("cuGraphLaunch", (void *, void *), graph, stream);
}

void wait_for_own_stream(void *stream)
{
    CALL_IN_CONTEXT("cuStreamSynchronize", (void *), stream);
}

void destroy_capture(void *graph)
{
    CALL_IN_CONTEXT("cuGraphExecDestroy", (void *), graph);
}
