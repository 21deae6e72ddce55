/*
 * Fails each call of the driver in turn, and for cuda each host allocation too. Each failure must give a status and a
 * message, leak nothing, and leave the device usable.
 */
#include "harness.h"

#include <injector.h>

enum {
    OUT_OF_MEMORY = 2,
    UNKNOWN = 999,
    LAST_TURN = 10 /* A child's exit status when no call was left to fail. */
};

static rq_device *device;

/* What one tour of the plugin's entries has made so far. */
typedef struct belongings {
    void *memory[3];
    rq_stream *stream, *borrowed;
    rq_stream_event *event;
    rq_reduce_memory *reduce_memory;
    rq_stream_graph *graph;
    rq_device_kernel *kernel;
} belongings;

static rq_status open_things(belongings *made)
{
    rq_device *other = NULL;
    RQ_TRY(runtime->open_device(2, &other, &error));
    keep_for_good(other);

    const rq_image image = loadable_image();
    rq_device_module *module = NULL;
    RQ_TRY(runtime->load_module(device, &image, &module, &error));
    keep_for_good(module);
    RQ_TRY(runtime->find_kernel(module, &reducing_loop, &made->kernel, &error));
    keep_for_good(made->kernel);

    RQ_TRY(runtime->create_stream(device, 0, &made->stream, &error));
    return runtime->wrap_stream(device, runtime->stream->native(made->stream), &made->borrowed, &error);
}

static rq_status use_memory(belongings *made)
{
    static int ordinary;
    const IRunQueueStream *streams = runtime->stream;
    void **memory = made->memory;
    for (rq_memory_kind kind = RQ_MEMORY_DEVICE; kind <= RQ_MEMORY_UNIFIED; kind++) {
        RQ_TRY(runtime->allocate(device, kind, 64, &memory[kind], &error));
    }
    RQ_TRY(runtime->free_memory(device, &(uint64_t){0}, &error));
    RQ_TRY(runtime->advise(device, memory[RQ_MEMORY_UNIFIED], 64, RQ_ADVICE_MOSTLY_READ, 0, true, &error));
    RQ_TRY(streams->prefetch_memory(made->stream, memory[RQ_MEMORY_UNIFIED], 64, 0, &error));
    RQ_TRY(streams->fill_memory(made->stream, memory[RQ_MEMORY_DEVICE], 1, 64, &error));
    RQ_TRY(copy(made->stream, memory[RQ_MEMORY_DEVICE], &ordinary, sizeof ordinary));
    RQ_TRY(copy(made->stream, memory[RQ_MEMORY_PINNED], &ordinary, sizeof ordinary));
    const rq_memory_copy rows = {memory[RQ_MEMORY_PINNED], memory[RQ_MEMORY_DEVICE], 2, 3, 4, 5};
    RQ_TRY(streams->copy_memory(made->stream, &rows, &error));
    return streams->call(made->stream, increment, &ordinary, &error);
}

static rq_status use_events(belongings *made)
{
    const IRunQueueEvent *events = runtime->event;
    RQ_TRY(runtime->create_event(device, true, &made->event, &error));
    RQ_TRY(events->record(made->event, made->stream, &error));
    RQ_TRY(events->make_stream_wait(made->event, made->borrowed, &error));
    RQ_TRY(events->query(made->event, &(bool){false}, &error));
    RQ_TRY(events->wait(made->event, &error));
    return events->elapsed(made->event, made->event, &(double){0}, &error);
}

static rq_status use_kernels(belongings *made)
{
    static const char large_identity[5000];
    const IReduceMemory *reductions = runtime->reduce_memory;
    RQ_TRY(runtime->occupancy(made->kernel, 64, 60000, &(rq_occupancy){0}, &error));
    RQ_TRY(runtime->create_reduce_memory(made->stream, &made->reduce_memory, &error));
    RQ_TRY(reductions->allocate_data(made->reduce_memory, large_identity, sizeof large_identity, &error));
    RQ_TRY(reductions->set_grid_size_and_allocate(made->reduce_memory, 20, &error));

    rq_launch launch = plan(made->kernel, &reducing_loop, 5, 0);
    launch.host_waits = true;
    launch.cooperative = under_test->rocm != 5;
    RQ_TRY(attach(&launch, made->reduce_memory));
    RQ_TRY(runtime->stream->launch(made->stream, &launch, &error));
    return reductions->copy_value_from_device(made->reduce_memory, &error);
}

static rq_status use_graphs(belongings *made)
{
    const IRunQueueStream *streams = runtime->stream;
    const rq_launch launch = plan(made->kernel, &plain_blocks, 5, 64);
    RQ_TRY(streams->begin_graph(made->stream, &error));
    const rq_status recorded = streams->launch(made->stream, &launch, &error);
    RQ_TRY(streams->end_graph(made->stream, &made->graph, recorded == RQ_OK ? &error : NULL));
    RQ_TRY(recorded);
    return streams->launch_graph(made->stream, made->graph, &error);
}

static rq_status use_everything(belongings *made)
{
    RQ_TRY(open_things(made));
    RQ_TRY(use_memory(made));
    RQ_TRY(use_events(made));
    RQ_TRY(use_kernels(made));
    RQ_TRY(under_test->rocm == 5 ? RQ_OK : use_graphs(made));
    return runtime->stream->barrier(made->stream, &error);
}

static void give_back(const belongings *made)
{
    if (made->graph) {
        runtime->stream->destroy_graph(made->graph);
    }
    if (made->event) {
        runtime->event->destroy(made->event);
    }
    if (made->reduce_memory) {
        runtime->reduce_memory->release(made->reduce_memory);
    }
    if (made->borrowed) {
        runtime->stream->destroy(made->borrowed);
    }
    if (made->stream) {
        runtime->stream->destroy(made->stream);
    }
    for (rq_memory_kind kind = RQ_MEMORY_DEVICE; kind <= RQ_MEMORY_UNIFIED; kind++) {
        if (made->memory[kind]) {
            runtime->deallocate(device, kind, made->memory[kind], 64);
        }
    }
}

static rq_status tour(long good_calls, int failure)
{
    belongings made = {0};
    error.message[0] = '\0';
    fake->failed_call = NULL;
    fake->failure = failure;
    fake->calls_before_failure = good_calls;
    fake->only_releases_fail = false;
    const rq_status status = use_everything(&made);
    fake->only_releases_fail = true; /* An object cannot be freed if its device cannot be reached. */
    give_back(&made);
    return status;
}

/* Nothing can be done about a call that fails to give something back. */
static bool gives_back(const char *call)
{
    return strstr(call, "Free") || strstr(call, "Destroy") || strstr(call, "Pop");
}

static void check_report(rq_status status, int failure)
{
    const char *call = fake->failed_call;
    const bool is_host = strncmp(call, "cu", 2) != 0;
    if (gives_back(call)) {
        assert_works(status);
    } else if (under_test->rocm && strstr(error.message, "borrow")) {
        assert_int_not_equal(status, RQ_OK); /* HIP does not tell why it could not name a stream's device. */
    } else {
        assert_status(status, is_host || failure == OUT_OF_MEMORY ? RQ_ERROR_OUT_OF_MEMORY : RQ_ERROR_DEVICE);
        assert_contains(error.message, is_host ? "out of memory" : text("FAKE_ERROR_%d", failure));
    }
}

/* The plugin's own allocations take their turn with the driver's calls. */
static bool is_the_plugins_allocation_due(fault_kind kind, const char *function, const void *caller)
{
    return kind == FAULT_ALLOCATION && injector_is_called_by(caller, "librunq_cuda.so") && fake->fails(function);
}

static void fail_each_call(int failure)
{
    open_fake_driver();
    open_plugin();
    if (under_test->rocm) {
        fake->contexts_never_fail = true; /* Those calls are the shim's own business. */
    } else {
        injector_ask(is_the_plugins_allocation_due);
    }
    device = open_device(1);
    long turn = 0;
    for (;; turn++) {
        const rq_status status = tour(turn, failure);
        if (!fake->failed_call) {
            assert_works(status);
            break;
        }
        check_report(status, failure);
        assert_works(tour(-1, 0));
        assert_int_equal(fake->live_objects, 0);
        assert_int_equal(fake->context_depth, 0);
    }
    assert_true(turn > 50);
    printf("%ld calls failed in turn\n", turn);
}

static void each_failed_call_is_reported_and_leaks_nothing(void)
{
    fail_each_call(UNKNOWN);
}

static void each_call_that_runs_out_of_memory_says_so(void)
{
    fail_each_call(OUT_OF_MEMORY);
}

static long start_turn;

static void fail_a_call_of_the_start(void)
{
    open_fake_driver();
    open_plugin();
    fake->failure = UNKNOWN;
    fake->calls_before_failure = start_turn;
    const rq_status status = runtime->count_devices(&(int32_t){0}, &error);
    if (!fake->failed_call) {
        assert_works(status);
        exit(LAST_TURN);
    }
    assert_status(status, RQ_ERROR_DEVICE);
    assert_contains(error.message, "FAKE_ERROR_999");
}

static void each_failed_call_of_the_start_means_a_broken_driver(void)
{
    int status = 0;
    while ((status = in_child(fail_a_call_of_the_start)) == 0) {
        start_turn++;
    }
    assert_int_equal(status, LAST_TURN);
    assert_true(start_turn >= 2);
}

int main(void)
{
    static const child_test tests[] = {
        CHILD_TEST(each_failed_call_is_reported_and_leaks_nothing),
        CHILD_TEST(each_call_that_runs_out_of_memory_says_so),
        CHILD_TEST(each_failed_call_of_the_start_means_a_broken_driver),
        {0},
    };
    return run_in_children(tests, fake_platforms);
}
