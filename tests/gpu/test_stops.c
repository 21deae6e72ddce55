/* What both plugins do for kernels that stop or recurse: on the fake driver, with the tests in the kernel's role. */
#include "harness.h"

#include <dlfcn.h>

enum {
    ILLEGAL_ADDRESS = 700,
    OWN_FRAME = 400
};

static rq_device *device;
static const IRunQueueStream *streams;
static int warnings;

static void count_warning(rq_log_level level, const char *format, ...)
{
    (void)format;
    warnings += level == RQ_LOG_WARNING;
}

static rq_stream *start(void)
{
    static const rq_core_services core = {.log = count_warning};
    open_fake_driver();
    open_plugin();
    void *plugin = dlopen(library_path(text("runq/librunq_%s.so", under_test->backend)), RTLD_NOW);
    __typeof__(rq_plugin_create) *create = dlsym(plugin, "rq_plugin_create");
    streams = create(&core)->stream;
    fake->stack_size = OWN_FRAME;
    device = open_device(1);
    return create_stream(device);
}

static rq_launch plan_with(const rq_kernel_info *base, uint32_t flags)
{
    static rq_kernel_info kernels[8]; /* A plugin keeps them. */
    static size_t count;
    rq_kernel_info *info = &kernels[count++];
    *info = *base;
    info->flags = flags;
    return plan(find_kernel(device, info), info, 100000, 32);
}

static void launch_with(rq_stream *stream, uint32_t flags)
{
    const rq_launch launch = plan_with(&plain_blocks, flags);
    assert_works(streams->launch(stream, &launch, &error));
}

/* Does what the last kernel would do to stop. */
static void stop_last_launch(const char *message)
{
    const rq_gpu_guard *guard = &fake->last_launch.guard;
    if (guard->record->written == guard->record->read) {
        guard->record->kernel = guard->kernel;
        snprintf(guard->record->message, sizeof guard->record->message, "%s", message);
        guard->record->written++;
    }
}

static void assert_reports_once(rq_stream *stream, const char *message)
{
    assert_status(streams->barrier(stream, &error), RQ_ERROR_DEVICE);
    assert_string_equal(error.message, message);
    assert_works(streams->barrier(stream, &error));
}

static void skip_without_a_limit(void)
{
    if (under_test->rocm == 5) {
        skip_child("the compiler of ROCm 5 fixes the stack");
    }
}

/* ---- Stops ---- */

static void other_kernels_get_no_guard(void)
{
    launch_with(start(), 0);
    assert_false(fake->last_launch.description.is_guarded);
    assert_int_equal(fake->count("cuMemHostAlloc"), 0);
}

static void the_first_stop_is_reported_once(void)
{
    rq_stream *stream = start();
    launch_with(stream, RQ_KERNEL_STOPS);
    stop_last_launch("first");
    launch_with(stream, RQ_KERNEL_STOPS);
    stop_last_launch("second");
    assert_reports_once(stream, "kernel 'tile' stopped: first");
}

static void streams_that_stop_at_the_same_time_both_fail(void)
{
    rq_stream *left = start(), *right = create_stream(device), *plain = create_stream(device);
    launch_with(plain, 0);
    launch_with(left, RQ_KERNEL_STOPS);
    launch_with(right, RQ_KERNEL_STOPS);
    stop_last_launch("both");
    assert_works(streams->barrier(plain, &error));
    assert_reports_once(left, "kernel 'tile' stopped: both");
    assert_reports_once(right, "kernel 'tile' stopped: both");
}

static void a_stream_that_begins_after_a_stop_does_not_take_it(void)
{
    rq_stream *early = start(), *late = create_stream(device);
    launch_with(early, RQ_KERNEL_STOPS);
    stop_last_launch("early");
    launch_with(late, RQ_KERNEL_STOPS);
    assert_works(streams->barrier(late, &error));
    assert_reports_once(early, "kernel 'tile' stopped: early");
}

static void a_stop_comes_before_the_fault_that_follows_it(void)
{
    rq_stream *stream = start();
    launch_with(stream, RQ_KERNEL_STOPS);
    stop_last_launch("cause");
    fake->kernel_result = ILLEGAL_ADDRESS;
    assert_status(streams->barrier(stream, &error), RQ_ERROR_DEVICE);
    assert_contains(error.message, "cause");
    assert_status(streams->barrier(stream, &error), RQ_ERROR_DEVICE);
    assert_contains(error.message, "faulted");
}

static void a_result_reports_its_stop_though_the_stream_stays_busy(void)
{
    rq_stream *stream = start();
    rq_reduce_memory *memory = NULL;
    assert_works(runtime->create_reduce_memory(stream, &memory, &error));
    rq_launch launch = plan_with(&reducing_loop, RQ_KERNEL_STOPS);
    launch.host_waits = fake->loses_signals = true;
    fake->busy_time = INT32_MAX;
    assert_works(attach(&launch, memory));
    assert_works(streams->launch(stream, &launch, &error));
    stop_last_launch("no sum");

    assert_status(runtime->reduce_memory->copy_value_from_device(memory, &error), RQ_ERROR_DEVICE);
    assert_string_equal(error.message, "kernel 'sum' stopped: no sum");
    assert_works(streams->barrier(stream, &error));
    assert_int_equal(fake->count("cuMemsetD8Async"), 2); /* The ticket, when it is new and after the launch. */
    runtime->reduce_memory->release(memory);
}

/* ---- The stack ---- */

static void only_recursion_raises_the_limit_and_only_once(void)
{
    skip_without_a_limit();
    rq_stream *stream = start();
    launch_with(stream, RQ_KERNEL_STOPS);
    assert_int_equal(fake->count("cuCtxSetLimit"), 0);
    launch_with(stream, RQ_KERNEL_RECURSES);
    launch_with(stream, RQ_KERNEL_RECURSES);
    assert_int_equal(fake->count("cuCtxSetLimit"), 1);
    assert_int_equal(fake->stack_limit, OWN_FRAME + 16384);
    assert_int_equal(fake->last_launch.guard.stack_room, 12288);
}

static void recursion_follows_the_programs_own_limit(void)
{
    skip_without_a_limit();
    rq_stream *stream = start();
    fake->stack_limit = OWN_FRAME + 50000;
    const rq_launch launch = plan_with(&plain_blocks, RQ_KERNEL_RECURSES);
    assert_works(streams->launch(stream, &launch, &error));
    assert_int_equal(fake->last_launch.guard.stack_room, 50000 - 4096);

    fake->stack_limit = OWN_FRAME + 1000;
    assert_works(streams->launch(stream, &launch, &error));
    assert_int_equal(fake->last_launch.guard.stack_room, 750);
    assert_int_equal(fake->count("cuCtxSetLimit"), 0);
}

static void with_little_memory_recursion_gets_less_and_a_warning(void)
{
    skip_without_a_limit();
    rq_stream *stream = start();
    fake->most_stack_limit = 5000;
    launch_with(stream, RQ_KERNEL_RECURSES);
    assert_int_equal(fake->last_launch.guard.stack_room, 3072);
    assert_int_equal(warnings, 1);
}

int main(void)
{
    const child_test tests[] = {
        CHILD_TEST(other_kernels_get_no_guard),
        CHILD_TEST(the_first_stop_is_reported_once),
        CHILD_TEST(streams_that_stop_at_the_same_time_both_fail),
        CHILD_TEST(a_stream_that_begins_after_a_stop_does_not_take_it),
        CHILD_TEST(a_stop_comes_before_the_fault_that_follows_it),
        CHILD_TEST(a_result_reports_its_stop_though_the_stream_stays_busy),
        CHILD_TEST(only_recursion_raises_the_limit_and_only_once),
        CHILD_TEST(recursion_follows_the_programs_own_limit),
        CHILD_TEST(with_little_memory_recursion_gets_less_and_a_warning),
        {0},
    };
    return run_in_children(tests, fake_platforms);
}
