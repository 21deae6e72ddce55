/* What the hip plugin does about AMD's devices and runtimes, on the shim over the fake driver. */
#include "harness.h"

#include <runq/backend.h>

#include <dlfcn.h>

static rq_device *open_amd_device(const char *target)
{
    setenv("SHIM_TARGET", target, 1);
    open_fake_driver();
    open_plugin();
    return open_device(0);
}

static int32_t cooperative_blocks_on(const char *target, int32_t threads, int32_t shared_memory_size)
{
    rq_occupancy limits;
    rq_device_kernel *kernel = find_kernel(open_amd_device(target), &plain_blocks);
    assert_works(runtime->occupancy(kernel, threads, shared_memory_size, &limits, &error));
    return limits.max_cooperative_blocks / FAKE_MULTIPROCESSORS;
}

/* The driver says 2048 threads fit. A block of 160 has five of the shim's waves. */
static void a_cooperative_grid_on_gfx9_has_at_most_24_waves_for_each_unit(void)
{
    assert_int_equal(cooperative_blocks_on("gfx942", 160, 0), 4);
}

static void later_chips_have_as_many_as_the_driver_says(void)
{
    assert_int_equal(cooperative_blocks_on("gfx1100", 160, 0), 12);
}

/* With the kernel's own 1024 bytes a block has 13100, five times in 65536. Rounded up to 13312, it fits four times. */
static void a_blocks_shared_memory_counts_in_whole_granules(void)
{
    assert_int_equal(cooperative_blocks_on("gfx90a", 32, 13100 - 1024), 4);
}

/* How many of a pinned and a unified allocation, and a reduction's buffers, the device caches. */
static int count_coarse_allocations(void)
{
    rq_device *device = open_amd_device("gfx942");
    rq_reduce_memory *memory = NULL;
    keep_for_good(allocate(device, RQ_MEMORY_PINNED, 8));
    keep_for_good(allocate(device, RQ_MEMORY_UNIFIED, 8));
    assert_works(runtime->create_reduce_memory(create_stream(device), &memory, &error));
    keep_for_good(memory);
    void *shim = dlopen(text("libamdhip64.so.%d", under_test->rocm), RTLD_NOW | RTLD_NOLOAD);
    return *(int *)dlsym(shim, "shim_coarse_allocations");
}

static void host_memory_is_coherent_if_the_link_has_atomics(void)
{
    assert_int_equal(count_coarse_allocations(), 0);
}

static void otherwise_the_device_does_the_atomics_in_its_cache(void)
{
    setenv("SHIM_LACKS_HOST_ATOMICS", "1", 1);
    assert_int_equal(count_coarse_allocations(), 2);
}

static void an_event_is_not_timed_once_its_borrowed_stream_may_be_gone(void)
{
    rq_device *device = open_amd_device("gfx942");
    rq_stream *own = create_stream(device), *borrowed = NULL;
    rq_stream_event *event = NULL;
    double seconds = 0;
    assert_works(runtime->wrap_stream(device, runtime->stream->native(own), &borrowed, &error));
    assert_works(runtime->create_event(device, true, &event, &error));
    assert_works(runtime->event->record(event, borrowed, &error));
    assert_works(runtime->event->elapsed(event, event, &seconds, &error));

    runtime->stream->destroy(borrowed);
    assert_status(runtime->event->elapsed(event, event, &seconds, &error), RQ_ERROR_UNSUPPORTED);
    assert_contains(error.message, "before rq_queue_destroy");
    runtime->event->destroy(event);
    runtime->stream->destroy(own);
}

static void rocm_is_another_name_for_hip(void)
{
    const rq_backend *backend = NULL;
    assert_ok(rq_backend_find(" ROCm ", &backend));
    assert_string_equal(backend->name, "hip");
}

int main(void)
{
    static const child_test tests[] = {
        CHILD_TEST(a_cooperative_grid_on_gfx9_has_at_most_24_waves_for_each_unit),
        CHILD_TEST(later_chips_have_as_many_as_the_driver_says),
        CHILD_TEST(a_blocks_shared_memory_counts_in_whole_granules),
        CHILD_TEST(host_memory_is_coherent_if_the_link_has_atomics),
        CHILD_TEST(otherwise_the_device_does_the_atomics_in_its_cache),
        CHILD_TEST(an_event_is_not_timed_once_its_borrowed_stream_may_be_gone),
        CHILD_TEST(rocm_is_another_name_for_hip),
        {0},
    };
    return run_in_children(tests, &fake_platforms[2]); /* ROCm 6 and 7. */
}
