/* How both plugins start a driver, see its devices, choose images, and live through fork and exit: on the fake one. */
#include "harness.h"

#include <dlfcn.h>

enum {
    STUB_LIBRARY = 34,
    NO_DEVICE = 100,
    NO_BINARY_FOR_GPU = 209,
    DRIVER_MISMATCH = 803
};

static rq_status start_with(int result)
{
    int32_t count = 0;
    open_fake_driver();
    fake->start_result = result;
    open_plugin();
    return runtime->count_devices(&count, &error);
}

static void no_device_is_unavailable_and_names_the_mask(void)
{
    setenv("CUDA_VISIBLE_DEVICES", "7", 1);
    assert_status(start_with(NO_DEVICE), RQ_ERROR_UNAVAILABLE);
    assert_contains(error.message, "CUDA_VISIBLE_DEVICES=7");
    assert_contains(error.message, runtime->vendor_library());
}

static void a_stub_is_unavailable(void)
{
    assert_status(start_with(STUB_LIBRARY), RQ_ERROR_UNAVAILABLE);
}

static void a_broken_driver_is_an_error_every_time(void)
{
    assert_status(start_with(DRIVER_MISMATCH), RQ_ERROR_DEVICE);
    assert_contains(error.message, "FAKE_ERROR_803");
    assert_status(runtime->describe_device(0, &(rq_device_info){0}, &error), RQ_ERROR_DEVICE);
}

static void each_device_is_described_without_being_opened(void)
{
    assert_works(start_with(0));
    assert_contains(runtime->vendor_library(), under_test->rocm ? text("HIP %d.2", under_test->rocm) : "CUDA 13.0");

    rq_device_info info = {0};
    assert_works(runtime->describe_device(2, &info, &error));
    assert_int_equal(info.index, 2);
    assert_string_equal(info.name, "Fake GPU 2");
    assert_string_equal(info.target, under_test->rocm ? "gfx0120:sramecc+:xnack-" : "sm_120");
    assert_string_equal(info.uuid,
                        under_test->rocm ? "GPU-0123456789abcde2" : "GPU-00112233-4455-6677-8899-aabbccddee02");
    assert_int_equal(info.multiprocessors, FAKE_MULTIPROCESSORS);
    assert_int_equal(info.wave_size, 32);
    assert_int_equal(info.max_threads_per_block, 1024);
    assert_int_equal(info.max_shared_memory, under_test->rocm ? 65536 : FAKE_SHARED_MEMORY);
    assert_int_equal(info.total_memory, FAKE_MEMORY);
    assert_int_equal(info.cooperative, under_test->rocm != 5);
    assert_int_equal(fake->count("cuDevicePrimaryCtxRetain"), 0);
}

static void work_goes_to_its_own_device(void)
{
    assert_works(start_with(0));
    for (int32_t index = FAKE_DEVICES - 1; index >= 0; index--) {
        rq_device *device = open_device(index);
        const rq_launch launch = plan(find_kernel(device, &plain_blocks), &plain_blocks, 1, 32);
        assert_works(runtime->stream->launch(create_stream(device), &launch, &error));
        assert_int_equal(fake->last_launch.device, index);

        uint64_t bytes = 0;
        assert_works(runtime->free_memory(device, &bytes, &error));
        assert_int_equal(bytes, FAKE_MEMORY / 2 + index);
    }
}

static void the_callers_hip_device_stays(rq_device *device)
{
    void *hip = dlopen(text("libamdhip64.so.%d", under_test->rocm), RTLD_NOW | RTLD_NOLOAD);
    int (*set_device)(int) = dlsym(hip, "hipSetDevice"), (*get_device)(int *) = dlsym(hip, "hipGetDevice");
    int (*last_error)(void) = dlsym(hip, "hipGetLastError");
    int current = 0;
    assert_int_equal(set_device(2), 0);
    create_stream(device);
    assert_int_equal(runtime->pointer_kind(device, &current), RQ_MEMORY_ORDINARY);
    assert_status(runtime->allocate(device, RQ_MEMORY_DEVICE, 2 * (size_t)FAKE_MEMORY, &(void *){NULL}, &error),
                  RQ_ERROR_OUT_OF_MEMORY);
    assert_int_equal(last_error(), 0);
    assert_int_equal(get_device(&current), 0);
    assert_int_equal(current, 2);
}

static void the_callers_context_stays(rq_device *device)
{
    int (*retain)(void **, int) = dlsym(RTLD_DEFAULT, "cuDevicePrimaryCtxRetain");
    int (*push)(void *) = dlsym(RTLD_DEFAULT, "cuCtxPushCurrent_v2");
    int (*pop)(void **) = dlsym(RTLD_DEFAULT, "cuCtxPopCurrent_v2");
    for (int index = 1; index <= 2; index++) {
        void *context = NULL, *current = NULL;
        assert_int_equal(retain(&context, index), 0);
        assert_int_equal(push(context), 0);
        const long pushes = fake->count("cuCtxPushCurrent_v2");
        create_stream(device);
        assert_int_equal(fake->count("cuCtxPushCurrent_v2") - pushes, index != 1);
        assert_int_equal(pop(&current), 0);
        assert_ptr_equal(current, context);
    }
}

static void what_the_caller_made_current_stays(void)
{
    assert_works(start_with(0));
    (under_test->rocm ? the_callers_hip_device_stays : the_callers_context_stays)(open_device(1));
}

static void a_borrowed_stream_must_be_on_the_device_and_outlives_its_queue(void)
{
    assert_works(start_with(0));
    rq_device *device = open_device(1);
    rq_stream *own = create_stream(device), *borrowed = NULL;
    void *handle = runtime->stream->native(own);
    assert_status(runtime->wrap_stream(open_device(0), handle, &borrowed, &error), RQ_ERROR_INVALID_ARGUMENT);
    assert_works(runtime->wrap_stream(device, handle, &borrowed, &error));
    assert_ptr_equal(runtime->stream->native(borrowed), handle);
    runtime->stream->destroy(borrowed);
    assert_works(runtime->stream->barrier(own, &error));
}

static int32_t rank(rq_device *device, const char *target)
{
    rq_image image = loadable_image();
    image.target = target;
    return runtime->rank_image(device, &image);
}

/* Both lists end in NULL, and the first starts with the best. */
static void check_ranks(rq_device *device, const char *const *fitting, const char *const *unfit)
{
    for (; *fitting; fitting++) {
        if (rank(device, fitting[0]) <= (fitting[1] ? rank(device, fitting[1]) : 0)) {
            fail_msg("%s should fit, and better than what follows it", *fitting);
        }
    }
    for (; *unfit; unfit++) {
        if (rank(device, *unfit) != 0) {
            fail_msg("%s should not fit", *unfit);
        }
    }
}

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static void images_rank_by_how_well_they_fit(void)
{
    assert_works(start_with(0));
    fake->architectures[2] = 103;
    if (under_test->rocm) {
        check_ranks(open_device(0), LIST("gfx0090:xnack-:sramecc+", "gfx0090:xnack-", "gfx0090"),
                    LIST("gfx0090:xnack+", "gfx0090:sramecc-", "gfx009", "gfx00900", "gfx90a",
                         "gfx0090:", "gfx0090:xnack", "gfx0090:xnack-:xnack-", "gfx0090:other+", "sm_90", ""));
        return;
    }
    check_ranks(open_device(0), LIST("sm_90a", "sm_90", "compute_90a", "compute_90", "compute_80", "compute_75"),
                LIST("sm_80", "sm_89", "sm_100", "compute_100", "sm_9", "sm_090", "sm_90x", "sm_", "gfx90a", ""));
    check_ranks(open_device(1), LIST("sm_86", "sm_80", "compute_86"), LIST("sm_89", "sm_75", "compute_89"));
    check_ranks(open_device(2), LIST("sm_103", "sm_100f", "sm_100", "compute_100f", "compute_90"),
                LIST("sm_100a", "compute_100a", "compute_90a", "sm_120", "sm_90"));
}

static void images_of_other_backends_and_layouts_do_not_fit(void)
{
    assert_works(start_with(0));
    rq_device *device = open_device(0);
    rq_image image = loadable_image();
    image.target = under_test->rocm ? "gfx0090" : "sm_90";
    assert_true(runtime->rank_image(device, &image) > 0);
    image.layout_version++;
    assert_int_equal(runtime->rank_image(device, &image), 0);
    image.layout_version--;
    image.backend = "host";
    assert_int_equal(runtime->rank_image(device, &image), 0);

    /* The ninth byte of an AMD code object is its version, less two. The shim passes for 5.2, 6.2 and 7.2. */
    for (int version = 4; under_test->rocm && version <= 6; version++) {
        const char header[64] = {0x7f, 'E', 'L', 'F', [8] = (char)(version - 2)};
        image = (rq_image){"hip", "gfx0090", RQ_GPU_LAYOUT_VERSION, header, sizeof header};
        assert_int_equal(runtime->rank_image(device, &image) > 0, version < under_test->rocm);
    }
}

static void an_image_that_the_driver_refuses_is_unsupported(void)
{
    assert_works(start_with(0));
    rq_device *device = open_device(0);
    rq_device_module *module = NULL;
    const rq_image image = loadable_image();
    fake->load_result = NO_BINARY_FOR_GPU;
    assert_status(runtime->load_module(device, &image, &module, &error), RQ_ERROR_UNSUPPORTED);

    fake->load_result = 0;
    assert_works(runtime->load_module(device, &image, &module, &error));
    keep_for_good(module);
    assert_status(runtime->find_kernel(module, &(rq_kernel_info){.name = "absent"}, &(rq_device_kernel *){0}, &error),
                  RQ_ERROR_DEVICE);
    assert_contains(error.message, "the kernel absent");
}

static void a_modules_kernels_are_loaded_together(void)
{
    assert_works(start_with(0));
    fake->listed_kernels = 3;
    find_kernel(open_device(0), &plain_blocks);
    assert_int_equal(fake->count("cuFuncLoad"), 3);
    fake->listed_kernels = 1;
    find_kernel(open_device(0), &plain_blocks);
    assert_int_equal(fake->count("cuFuncLoad"), 4);
}

static void launches_and_regions_reach_the_profiler(void)
{
    const char *path = build_path("tests/fake/libroctx64.so.4");
    void *profiler = dlopen(path, RTLD_NOW);
    assert_non_null(profiler);
    if (is_cuda() && !dlsym(profiler, "InitializeInjectionNvtx2")) {
        skip_child("the toolkit has no NVTX");
    }
    setenv("NVTX_INJECTION64_PATH", path, 1);
    assert_works(start_with(0));
    rq_stream *stream = create_stream(open_device(0));
    const rq_launch launch = {.info = &plain_blocks};

    runtime->push_range("solve");
    assert_works(runtime->stream->notify_begin_launch(stream, &launch, &error));
    runtime->stream->notify_end_launch(stream, &launch);
    runtime->pop_range();
    assert_string_equal(dlsym(profiler, "fake_ranges"), "(solve(tile))");
}

static rq_stream *lasting_stream;
static rq_reduce_memory *lasting_memory;

static void make_lasting_objects(void)
{
    lasting_stream = create_stream(open_device(0));
    assert_works(runtime->create_reduce_memory(lasting_stream, &lasting_memory, &error));
}

static void use_the_parents_objects(void)
{
    const long calls = fake->calls;
    assert_status(runtime->stream->barrier(lasting_stream, &error), RQ_ERROR_DEVICE);
    assert_contains(error.message, "fork");
    assert_status(runtime->reduce_memory->allocate_data(lasting_memory, "1234567", 8, &error), RQ_ERROR_DEVICE);
    assert_status(runtime->count_devices(&(int32_t){0}, &error), RQ_ERROR_DEVICE);
    runtime->reduce_memory->release(lasting_memory);
    runtime->stream->destroy(lasting_stream);
    assert_int_equal(fake->calls, calls);
}

static void a_forked_child_gets_an_error_and_never_calls_the_driver(void)
{
    assert_works(start_with(0));
    make_lasting_objects();
    assert_int_equal(in_child(use_the_parents_objects), 0);
    assert_works(runtime->stream->barrier(lasting_stream, &error));
}

static void clean_up_after_the_driver(void)
{
    /* CUDA then says so itself, and HIP must not be called at all. */
    fake->is_shut_down = true;
    const long calls = fake->calls;
    assert_works(runtime->stream->barrier(lasting_stream, &error));
    assert_status(copy(lasting_stream, &(int){0}, &(int){1}, sizeof(int)), RQ_ERROR_DEVICE);
    assert_contains(error.message, "exiting");
    runtime->reduce_memory->release(lasting_memory);
    runtime->stream->destroy(lasting_stream);
    assert_true(!under_test->rocm || fake->calls == calls);
}

static void an_exit_handler_can_clean_up_after_the_driver_is_gone(void)
{
    assert_int_equal(atexit(clean_up_after_the_driver), 0);
    assert_works(start_with(0));
    make_lasting_objects();
}

int main(void)
{
    static const child_test tests[] = {
        CHILD_TEST(no_device_is_unavailable_and_names_the_mask),
        CHILD_TEST(a_stub_is_unavailable),
        CHILD_TEST(a_broken_driver_is_an_error_every_time),
        CHILD_TEST(each_device_is_described_without_being_opened),
        CHILD_TEST(work_goes_to_its_own_device),
        CHILD_TEST(what_the_caller_made_current_stays),
        CHILD_TEST(a_borrowed_stream_must_be_on_the_device_and_outlives_its_queue),
        CHILD_TEST(images_rank_by_how_well_they_fit),
        CHILD_TEST(images_of_other_backends_and_layouts_do_not_fit),
        CHILD_TEST(an_image_that_the_driver_refuses_is_unsupported),
        CHILD_TEST(a_modules_kernels_are_loaded_together),
        CHILD_TEST(launches_and_regions_reach_the_profiler),
        CHILD_TEST(a_forked_child_gets_an_error_and_never_calls_the_driver),
        CHILD_TEST(an_exit_handler_can_clean_up_after_the_driver_is_gone),
        {0},
    };
    return run_in_children(tests, fake_platforms);
}
