/* What both plugins ask of a driver for memory, copies, launches, reductions and graphs: on the fake one. */
#include "harness.h"

#include <dlfcn.h>
#include <sys/resource.h>

enum {
    INVALID_VALUE = 1,
    ILLEGAL_ADDRESS = 700
};

static rq_device *device;
static rq_stream *stream;
static const IRunQueueStream *streams;
static const IReduceMemory *reductions;

/* The fake driver must be open. */
static void open_a_stream(void)
{
    open_plugin();
    streams = runtime->stream;
    reductions = runtime->reduce_memory;
    device = open_device(1);
    stream = create_stream(device);
}

static void start(void)
{
    open_fake_driver();
    open_a_stream();
}

static void *memory_of(rq_memory_kind kind, size_t bytes)
{
    void *pointer = kind == RQ_MEMORY_ORDINARY ? malloc(bytes) : allocate(device, kind, bytes);
    keep_for_good(pointer);
    return memset(pointer, 0, bytes);
}

#define EACH_KIND(kind) for (rq_memory_kind kind = RQ_MEMORY_DEVICE; kind <= RQ_MEMORY_ORDINARY; kind++)

/* ---- Memory ---- */

static void each_kind_of_memory_is_told_apart(void)
{
    start();
    EACH_KIND(kind)
    {
        assert_int_equal(runtime->pointer_kind(device, (char *)memory_of(kind, 100) + 99), kind);
    }
}

static void sizes_that_cannot_fit_are_out_of_memory(void)
{
    start();
    const size_t sizes[] = {FAKE_MEMORY + 1, (size_t)1 << 60, SIZE_MAX};
    for (rq_memory_kind kind = RQ_MEMORY_DEVICE; kind <= RQ_MEMORY_UNIFIED; kind++) {
        for (size_t k = 0; k < 3; k++) {
            assert_status(runtime->allocate(device, kind, sizes[k], &(void *){NULL}, &error), RQ_ERROR_OUT_OF_MEMORY);
            assert_contains(error.message, text("%zu bytes", sizes[k]));
        }
    }
}

static void hint_at_each_kind(void)
{
    EACH_KIND(kind)
    {
        void *pointer = memory_of(kind, 8);
        assert_works(streams->prefetch_memory(stream, pointer, 8, 2, &error));
        assert_works(runtime->advise(device, pointer, 8, RQ_ADVICE_ACCESSED_BY, RQ_HOST, false, &error));
    }
}

static void hints_reach_only_unified_memory(void)
{
    start();
    hint_at_each_kind();
    assert_int_equal(fake->count("cuMemPrefetchAsync"), 1);
    assert_int_equal(fake->count("cuMemAdvise"), 1);
    assert_int_equal(fake->last_advice, 6); /* UNSET_ACCESSED_BY */
    assert_int_equal(fake->last_place, -1);

    fake->concurrent_unified = 0;
    device = open_device(2);
    stream = create_stream(device);
    hint_at_each_kind();
    assert_int_equal(fake->count("cuMemPrefetchAsync") + fake->count("cuMemAdvise"), 2);
}

static void copies_and_fills_keep_their_place_between_host_functions(void)
{
    start();
    EACH_KIND(to_kind)
    {
        EACH_KIND(from_kind)
        {
            int *to = memory_of(to_kind, sizeof *to), *from = memory_of(from_kind, sizeof *from);
            assert_works(streams->call(stream, increment, from, &error));
            assert_works(streams->fill_memory(stream, from, 0x10, sizeof *from, &error));
            assert_works(streams->call(stream, increment, from, &error));
            assert_works(streams->call(stream, increment, to, &error));
            assert_works(copy(stream, to, from, sizeof *to));
            assert_works(streams->call(stream, increment, from, &error));
            assert_works(streams->barrier(stream, &error));
            assert_int_equal(*to, 0x10101011);
        }
    }
}

static void copies_with_pinned_memory_do_not_wait(void)
{
    start();
    void *pinned = memory_of(RQ_MEMORY_PINNED, 8), *remote = memory_of(RQ_MEMORY_DEVICE, 8);
    assert_works(copy(stream, remote, pinned, 8));
    assert_works(copy(stream, pinned, remote, 8));
    assert_works(streams->fill_memory(stream, pinned, 1, 8, &error));
    assert_int_equal(fake->count("cuStreamSynchronize"), 0);
}

static void check_rows(rq_memory_kind kind, size_t pitch)
{
    char *to = memory_of(kind, 3 * pitch);
    assert_works(streams->copy_memory(stream, &(rq_memory_copy){to, "ab-cd-ef", 2, 3, pitch, 3}, &error));
    assert_works(streams->barrier(stream, &error));
    assert_string_equal(text("%s %s %s", to, to + pitch, to + 2 * pitch), "ab cd ef");
}

static void rows_are_copied_whatever_their_pitch(void)
{
    open_fake_driver();
    fake->max_pitch = 100;
    open_a_stream();
    check_rows(RQ_MEMORY_DEVICE, 100);
    assert_int_equal(fake->count("cuMemcpyAsync"), 0);
    check_rows(RQ_MEMORY_DEVICE, 101);
    check_rows(RQ_MEMORY_PINNED, 7);
    fake->rows_result = INVALID_VALUE;
    check_rows(RQ_MEMORY_DEVICE, 7);
}

static void a_refusal_that_the_plugin_gets_past_is_not_left_for_the_user(void)
{
    start();
    fake->rows_result = INVALID_VALUE;
    check_rows(RQ_MEMORY_DEVICE, 7);
    if (!is_cuda()) {
        void *hip = dlopen(text("libamdhip64.so.%d", under_test->rocm), RTLD_NOW | RTLD_NOLOAD);
        int (*last_error)(void) = dlsym(hip, "hipGetLastError");
        assert_int_equal(last_error(), 0);
    }
}

/* ---- Launches ---- */

static void a_launch_passes_its_grid_and_arguments_in_one_call(void)
{
    start();
    fake->reads_arguments = true;
    rq_launch launch = plan(find_kernel(device, &plain_blocks), &plain_blocks, 7, 33);
    launch.shared_memory_size = 96;
    const long calls = fake->calls;
    assert_works(streams->launch(stream, &launch, &error));
    assert_int_equal(fake->calls - calls, 4); /* With a look at the context, a push and a pop. */

    const fake_launch *seen = &fake->last_launch;
    assert_true(seen->blocks == 7 && seen->threads == 33 && seen->shared_memory == 96 && !seen->cooperative);
    assert_true(seen->arguments[0] == 111 && seen->arguments[1] == 222);
    assert_null(seen->description.signal);
}

static bool overlaps(int compiled_for, uint32_t layout_version)
{
    rq_image image = loadable_image();
    rq_device_module *module = NULL;
    rq_device_kernel *kernel = NULL;
    fake->compiled_for = compiled_for;
    image.layout_version = layout_version;
    assert_works(runtime->load_module(device, &image, &module, &error));
    assert_works(runtime->find_kernel(module, &plain_blocks, &kernel, &error));
    keep_for_good(module);
    keep_for_good(kernel);
    const rq_launch launch = plan(kernel, &plain_blocks, 7, 32);
    assert_works(streams->launch(stream, &launch, &error));
    return fake->last_launch.overlaps;
}

static void only_code_that_waits_for_the_kernel_before_it_starts_early(void)
{
    start();
    assert_int_equal(overlaps(90, RQ_GPU_LAYOUT_VERSION), is_cuda());
    assert_false(overlaps(80, RQ_GPU_LAYOUT_VERSION));
    assert_false(overlaps(90, 1));
}

static bool goes_backwards(const rq_kernel_info *info, rq_index count)
{
    const rq_launch launch = plan(find_kernel(device, info), info, count, 0);
    assert_works(streams->launch(stream, &launch, &error));
    return fake->last_launch.description.is_backwards;
}

static void long_light_loops_with_no_workers_take_turns_to_go_backwards(void)
{
    start();
    static const rq_kernel_info light = {"light", .rank = 1}, heavy = {"heavy", .rank = 1, .flags = RQ_KERNEL_IS_HEAVY},
                                hooked = {"hooked", .rank = 1, .flags = RQ_KERNEL_HAS_HOOKS};
    for (int k = 0; k < 4; k++) {
        assert_int_equal(goes_backwards(&light, 1 << 22), k % 2 == 0);
    }
    assert_false(goes_backwards(&light, 1000));
    assert_false(goes_backwards(&heavy, 1 << 22));
    assert_false(goes_backwards(&hooked, 1 << 22));
}

static void a_brief_loop_has_slots_if_they_keep_the_device_busy(void)
{
    static const rq_gpu_limits limits = {
        .multiprocessors = 10, .max_threads_per_block = 1024, .resident_threads = 1024};
    static const struct {
        uint32_t flags;
        rq_index rows, workers;
    } cases[] = {
        {RQ_KERNEL_IS_HEAVY | RQ_KERNEL_IS_BRIEF, 400, 102400},
        {RQ_KERNEL_IS_HEAVY | RQ_KERNEL_IS_BRIEF, 20, 20480},
        {RQ_KERNEL_IS_HEAVY, 400, 409600},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        const rq_kernel_info info = {"sweep", .rank = 2, .flags = cases[k].flags};
        rq_launch launch = {.info = &info, .extent = {cases[k].rows, 1024}, .count = cases[k].rows * 1024};
        launch.grid = rq_gpu_plan_launch(&launch, &limits);
        assert_int_equal(launch.grid.workers, cases[k].workers);
        assert_int_equal(rq_gpu_describe_launch(&launch).slots, cases[k].workers);
    }
}

static rq_occupancy occupancy(rq_device_kernel *kernel, int32_t threads, int32_t shared_memory_size)
{
    rq_occupancy out;
    assert_works(runtime->occupancy(kernel, threads, shared_memory_size, &out, &error));
    return out;
}

static void occupancy_is_asked_for_once_and_is_zero_past_the_limits(void)
{
    start();
    rq_device_kernel *kernel = find_kernel(device, &plain_blocks);
    const rq_occupancy first = occupancy(kernel, 128, 0);
    assert_int_equal(first.blocks_per_multiprocessor, 16);
    assert_int_equal(first.max_cooperative_blocks, under_test->rocm == 5 ? 0 : 16 * FAKE_MULTIPROCESSORS);
    assert_int_equal(first.max_threads_per_block, FAKE_KERNEL_THREADS);
    assert_int_equal(first.max_shared_memory, (under_test->rocm ? 65536 : FAKE_SHARED_MEMORY) - 1024);

    const long calls = fake->calls;
    assert_int_equal(occupancy(kernel, 128, 0).blocks_per_multiprocessor, 16);
    assert_int_equal(occupancy(kernel, FAKE_KERNEL_THREADS + 1, 0).blocks_per_multiprocessor, 0);
    assert_int_equal(occupancy(kernel, 128, first.max_shared_memory + 1).blocks_per_multiprocessor, 0);
    assert_int_equal(fake->calls, calls);

    for (int32_t threads = 1; threads <= FAKE_KERNEL_THREADS; threads++) {
        const int32_t blocks = occupancy(kernel, threads, 9000).blocks_per_multiprocessor;
        assert_int_equal(blocks, threads <= 204 ? 10 : 2048 / threads);
    }
    assert_int_equal(occupancy(kernel, 128, first.max_shared_memory).blocks_per_multiprocessor, 1);
}

static void shared_memory_past_48_kib_is_opted_into_once(void)
{
    start();
    rq_launch launch = plan(find_kernel(device, &plain_blocks), &plain_blocks, 1, 64);
    const long before = fake->count("cuFuncSetAttribute");
    const int32_t most_by_default = 48 * 1024 - FAKE_STATIC_SHARED_MEMORY;
    for (int32_t extra = 0; extra < 3; extra++) {
        launch.shared_memory_size = most_by_default + extra;
        assert_works(streams->launch(stream, &launch, &error));
        assert_int_equal(fake->count("cuFuncSetAttribute") - before, extra > 0 && !under_test->rocm);
    }
}

static void a_cooperative_launch_uses_the_drivers_own(void)
{
    start();
    rq_launch launch = plan(find_kernel(device, &plain_blocks), &plain_blocks, 20, 64);
    launch.cooperative = true;
    assert_status(streams->launch(stream, &launch, &error), under_test->rocm == 5 ? RQ_ERROR_UNSUPPORTED : RQ_OK);
    assert_int_equal(fake->last_launch.cooperative, under_test->rocm != 5);
}

static void an_amd_grid_stays_under_2_to_the_32_threads(void)
{
    start();
    rq_device_kernel *kernel = find_kernel(device, &plain_blocks);
    rq_launch launch = plan(kernel, &plain_blocks, (1 << 24) - 1, 256);
    assert_works(streams->launch(stream, &launch, &error));
    launch = plan(kernel, &plain_blocks, 1 << 24, 256);
    assert_status(streams->launch(stream, &launch, &error), under_test->rocm ? RQ_ERROR_UNSUPPORTED : RQ_OK);

    const rq_kernel_info loop = {.name = "loop", .rank = 1};
    launch = plan(kernel, &loop, (rq_index)1 << 40, 0);
    assert_works(streams->launch(stream, &launch, &error));
}

/* ---- Reductions ---- */

static rq_reduce_memory *create_memory(rq_stream *owner)
{
    rq_reduce_memory *memory = NULL;
    assert_works(runtime->create_reduce_memory(owner, &memory, &error));
    keep_for_good(memory);
    return memory;
}

static rq_status reduce(rq_reduce_memory *memory)
{
    rq_launch launch = plan(find_kernel(device, &reducing_loop), &reducing_loop, 1000000, 0);
    launch.host_waits = true;
    assert_works(attach(&launch, memory));
    assert_works(streams->launch(stream, &launch, &error));
    assert_ptr_equal(fake->last_launch.description.partials, launch.grid_memory.partials);
    assert_int_equal(*(uint64_t *)launch.grid_memory.host_value, 42);
    return reductions->copy_value_from_device(memory, &error);
}

static void results_are_polled_with_no_allocation_copy_or_wait(void)
{
    start();
    rq_reduce_memory *memory = create_memory(stream);
    for (int round = 0; round < 3; round++) {
        assert_works(reduce(memory));
        assert_int_equal(fake->count("cuStreamQuery"), round + 1); /* So no earlier signal was taken for this one. */
    }
    assert_int_equal(fake->count("cuMemAlloc_v2"), 1);
    assert_int_equal(fake->count("cuMemcpyAsync") + fake->count("cuStreamSynchronize"), 0);
}

static void a_long_wait_sleeps(void)
{
    start();
    rq_reduce_memory *memory = create_memory(stream);
    fake->busy_time = 200;
    struct rusage before, after;
    assert_int_equal(getrusage(RUSAGE_THREAD, &before), 0);
    assert_works(reduce(memory));
    assert_int_equal(getrusage(RUSAGE_THREAD, &after), 0);
    assert_true(after.ru_nvcsw > before.ru_nvcsw); /* Switches that the thread asked for. */
}

static void without_concurrent_unified_memory_results_wait_for_the_stream(void)
{
    open_fake_driver();
    fake->concurrent_unified = 0;
    open_a_stream();
    assert_works(reduce(create_memory(stream)));
    assert_int_equal(fake->count("cuEventSynchronize"), 1);
}

static void a_fault_ends_the_wait_and_clean_up_still_returns(void)
{
    start();
    rq_reduce_memory *memory = create_memory(stream);
    fake->kernel_result = ILLEGAL_ADDRESS;
    assert_status(reduce(memory), RQ_ERROR_DEVICE);
    assert_contains(error.message, "A kernel faulted");
    assert_status(streams->barrier(stream, NULL), RQ_ERROR_DEVICE);
    reductions->release(memory);
    streams->destroy(stream);
    assert_works(streams->barrier(create_stream(open_device(0)), &error));
}

static void a_launch_whose_stacks_do_not_fit_says_so(void)
{
    if (!is_cuda()) {
        skip_child("hipRTC itself refuses such a kernel");
    }
    start();
    fake->stack_size = 100000;
    rq_launch launch = plan(find_kernel(device, &plain_blocks), &plain_blocks, 1, 32);
    assert_status(streams->launch(stream, &launch, &error), RQ_ERROR_OUT_OF_MEMORY);
    assert_contains(error.message, "100000 bytes in each thread");

    fake->stack_size = 600000;
    launch = plan(find_kernel(device, &plain_blocks), &plain_blocks, 1, 32);
    assert_status(streams->launch(stream, &launch, &error), RQ_ERROR_UNSUPPORTED);
    assert_contains(error.message, "600000 bytes in each thread");
}

static void a_kernel_that_never_signals_is_an_error(void)
{
    start();
    fake->loses_signals = true;
    assert_status(reduce(create_memory(stream)), RQ_ERROR_DEVICE);
    assert_contains(error.message, "without storing");
}

static void buffers_grow_and_keep_a_zero_ticket(void)
{
    start();
    static const char identity[10000] = {[9999] = 7};
    rq_reduce_memory *memory = create_memory(stream);
    assert_works(reduce(memory));
    const long device_waits = fake->device_waits;
    assert_works(reductions->allocate_data(memory, identity, sizeof identity, &error));
    assert_int_equal(reductions->grid_size(memory), 0);
    assert_works(reductions->set_grid_size_and_allocate(memory, 100, &error));
    assert_int_equal(reductions->grid_size(memory), 100);

    const rq_grid_memory_info places = reductions->grid_memory_info(memory);
    assert_memory_equal(places.host_value, identity, sizeof identity);
    assert_int_equal((uintptr_t)places.partials % RQ_MAX_ALIGNMENT, 0);
    assert_int_equal(runtime->pointer_kind(device, (char *)places.partials + 100 * sizeof identity - 1),
                     RQ_MEMORY_DEVICE);
    assert_int_equal(fake->device_waits, device_waits);
    assert_works(reduce(memory));

    /* All four buffers go when the device is waited for anyway. */
    reductions->release(memory);
    assert_int_equal(fake->live_objects, 5);
    runtime->deallocate(device, RQ_MEMORY_DEVICE, allocate(device, RQ_MEMORY_DEVICE, 1), 1);
    assert_int_equal(fake->live_objects, 1);
}

static void a_thousand_queues_share_one_set_of_buffers(void)
{
    start();
    for (int round = 0; round < 1000; round++) {
        rq_stream *other = create_stream(device);
        rq_reduce_memory *memory = create_memory(other);
        assert_works(streams->barrier(other, &error));
        uint32_t *ticket = reductions->grid_memory_info(memory).ticket;
        assert_int_equal(ticket[RQ_TICKET_WORDS - 1]++, 0);
        reductions->release(memory);
        streams->destroy(other);
    }
    assert_int_equal(fake->count("cuMemAlloc_v2"), 1);
    assert_int_equal(fake->live_objects, 3);
}

/* ---- Events and graphs ---- */

static void events_order_streams_and_give_seconds(void)
{
    start();
    rq_stream_event *event = NULL;
    int count = 0;
    bool reached = true;
    double seconds = 0;
    assert_works(runtime->create_event(device, true, &event, &error));
    assert_works(streams->fill_memory(stream, memory_of(RQ_MEMORY_DEVICE, 1), 0, 1, &error));
    fake->busy_time = 1000000;
    assert_works(runtime->event->record(event, stream, &error));
    assert_works(runtime->event->query(event, &reached, &error));
    assert_false(reached);

    assert_works(streams->call(stream, increment, &count, &error));
    assert_works(runtime->event->record(event, stream, &error));
    assert_works(runtime->event->make_stream_wait(event, create_stream(device), &error));
    assert_works(runtime->event->query(event, &reached, &error));
    assert_true(reached && count == 1);
    assert_works(runtime->event->elapsed(event, event, &seconds, &error));
    assert_true(seconds == 0.25);
    runtime->event->destroy(event);
}

static void assert_reached(rq_stream_event *event)
{
    bool reached = false;
    assert_works(runtime->event->query(event, &reached, &error));
    assert_true(reached);
    assert_works(runtime->event->wait(event, &error));
    assert_works(runtime->event->make_stream_wait(event, stream, &error));
}

static void an_event_outlives_its_queue(void)
{
    start();
    const int objects = fake->live_objects;
    rq_stream_event *event = NULL;
    rq_stream *owner = NULL, *borrower = NULL;
    assert_works(runtime->create_event(device, false, &event, &error));
    assert_works(runtime->create_stream(device, 0, &owner, &error));
    assert_works(runtime->event->record(event, owner, &error));
    streams->destroy(owner);
    assert_reached(event);

    assert_works(runtime->create_stream(device, 0, &owner, &error));
    assert_works(runtime->wrap_stream(device, streams->native(owner), &borrower, &error));
    assert_works(runtime->event->record(event, borrower, &error));
    streams->destroy(borrower);
    streams->destroy(owner);
    assert_int_equal(fake->live_objects, objects + 1);
    assert_reached(event);

    runtime->event->destroy(event);
    assert_int_equal(fake->live_objects, objects);
}

static bool begin_graph(void)
{
    const bool is_native = under_test->rocm != 5;
    assert_status(streams->begin_graph(stream, &error), is_native ? RQ_OK : RQ_ERROR_UNSUPPORTED);
    return is_native;
}

static void a_graph_replays_on_another_stream(void)
{
    start();
    int *counter = memory_of(RQ_MEMORY_PINNED, sizeof(int)), *seen = memory_of(RQ_MEMORY_DEVICE, sizeof(int));
    rq_launch launch = plan(find_kernel(device, &reducing_loop), &reducing_loop, 1000000, 0);
    assert_works(attach(&launch, create_memory(stream)));
    if (!begin_graph()) {
        return;
    }
    rq_stream_graph *graph = NULL;
    assert_works(streams->launch(stream, &launch, &error));
    assert_works(streams->call(stream, increment, counter, &error));
    assert_works(copy(stream, seen, counter, sizeof *seen));
    assert_works(streams->end_graph(stream, &graph, &error));

    rq_stream *other = create_stream(device);
    assert_works(streams->launch_graph(other, graph, &error));
    assert_works(streams->launch_graph(other, graph, &error));
    assert_works(streams->barrier(other, &error));
    assert_int_equal(*seen, 2);
    streams->destroy_graph(graph);
}

static void what_a_native_graph_cannot_hold_is_left_to_the_core(void)
{
    start();
    int ordinary = 5, *pinned = memory_of(RQ_MEMORY_PINNED, 8), *remote = memory_of(RQ_MEMORY_DEVICE, 8);
    rq_reduce_memory *memory = create_memory(stream);
    rq_launch launch = plan(find_kernel(device, &plain_blocks), &plain_blocks, 1, 32);
    launch.cooperative = true;
    if (!begin_graph()) {
        return;
    }
    assert_status(copy(stream, remote, &ordinary, 4), RQ_ERROR_UNSUPPORTED);
    assert_status(copy(stream, &ordinary, remote, 4), RQ_ERROR_UNSUPPORTED);
    assert_status(copy(stream, pinned, &ordinary, 4), RQ_ERROR_UNSUPPORTED);
    assert_status(streams->launch(stream, &launch, &error), under_test->rocm ? RQ_ERROR_UNSUPPORTED : RQ_OK);
    assert_status(runtime->create_reduce_memory(stream, &memory, &error), RQ_ERROR_UNSUPPORTED);
    assert_works(reductions->allocate_data(memory, "1234567", 8, &error));
    assert_status(reductions->set_grid_size_and_allocate(memory, 1000000, &error), RQ_ERROR_UNSUPPORTED);

    rq_stream_graph *graph = NULL;
    assert_works(streams->end_graph(stream, &graph, &error));
    streams->destroy_graph(graph);
    assert_true(*pinned == 0 && *remote == 0);
}

int main(void)
{
    static const child_test tests[] = {
        CHILD_TEST(each_kind_of_memory_is_told_apart),
        CHILD_TEST(sizes_that_cannot_fit_are_out_of_memory),
        CHILD_TEST(hints_reach_only_unified_memory),
        CHILD_TEST(copies_and_fills_keep_their_place_between_host_functions),
        CHILD_TEST(copies_with_pinned_memory_do_not_wait),
        CHILD_TEST(rows_are_copied_whatever_their_pitch),
        CHILD_TEST(a_refusal_that_the_plugin_gets_past_is_not_left_for_the_user),
        CHILD_TEST(a_launch_passes_its_grid_and_arguments_in_one_call),
        CHILD_TEST(only_code_that_waits_for_the_kernel_before_it_starts_early),
        CHILD_TEST(long_light_loops_with_no_workers_take_turns_to_go_backwards),
        CHILD_TEST(a_brief_loop_has_slots_if_they_keep_the_device_busy),
        CHILD_TEST(occupancy_is_asked_for_once_and_is_zero_past_the_limits),
        CHILD_TEST(shared_memory_past_48_kib_is_opted_into_once),
        CHILD_TEST(a_cooperative_launch_uses_the_drivers_own),
        CHILD_TEST(an_amd_grid_stays_under_2_to_the_32_threads),
        CHILD_TEST(results_are_polled_with_no_allocation_copy_or_wait),
        CHILD_TEST(a_long_wait_sleeps),
        CHILD_TEST(without_concurrent_unified_memory_results_wait_for_the_stream),
        CHILD_TEST(a_fault_ends_the_wait_and_clean_up_still_returns),
        CHILD_TEST(a_launch_whose_stacks_do_not_fit_says_so),
        CHILD_TEST(a_kernel_that_never_signals_is_an_error),
        CHILD_TEST(buffers_grow_and_keep_a_zero_ticket),
        CHILD_TEST(a_thousand_queues_share_one_set_of_buffers),
        CHILD_TEST(events_order_streams_and_give_seconds),
        CHILD_TEST(an_event_outlives_its_queue),
        CHILD_TEST(a_graph_replays_on_another_stream),
        CHILD_TEST(what_a_native_graph_cannot_hold_is_left_to_the_core),
        {0},
    };
    return run_in_children(tests, fake_platforms);
}
