#define AREA "runners"
#include "common.h"

#include <ctype.h>

TEST(the_library_has_the_version_of_its_headers_or_a_later_one)
{
    int major = -1, minor = -1, patch = -1;
    assert_int_equal(sscanf(rq_version(), "%d.%d.%d", &major, &minor, &patch), 3);
    assert_int_equal(major, RQ_VERSION_MAJOR);
    assert_true(minor > RQ_VERSION_MINOR || (minor == RQ_VERSION_MINOR && patch >= RQ_VERSION_PATCH));
}

TEST(the_device_describes_itself)
{
    assert_true(device->index >= 0);
    assert_true(device->multiprocessors >= 1);
    assert_true(device->wave_size >= 1 && (device->wave_size & (device->wave_size - 1)) == 0);
    assert_in_range(device->max_threads_per_block, 1, RQ_MAX_THREADS_PER_BLOCK);
    assert_true(device->max_shared_memory >= 0);
    assert_true(device->total_memory > 0);
    assert_in_range(strnlen(device->name, sizeof device->name), 1, sizeof device->name - 1);
    assert_in_range(strnlen(device->target, sizeof device->target), 1, sizeof device->target - 1);
    assert_in_range(strnlen(device->uuid, sizeof device->uuid), 0, sizeof device->uuid - 1);
    for (size_t k = 0; k < COUNT(device->reserved); k++) {
        assert_int_equal(device->reserved[k], 0);
    }
}

TEST(a_backend_opens_by_its_name_however_it_is_typed)
{
    const char *name = rq_runner_backend(runner);
    char *capitals = host_array(char, strlen(name) + 1);
    for (size_t k = 0; name[k]; k++) {
        capitals[k] = (char)toupper((unsigned char)name[k]);
    }
    const char *const spellings[] = {text("%s:%d", name, device->index), text(" %s:%d ", capitals, device->index),
                                     text("%s:%d, host", name, device->index)};
    for (size_t k = 0; k < COUNT(spellings); k++) {
        rq_runner *other = NULL;
        assert_ok(rq_runner_create(spellings[k], &other));
        assert_string_equal(rq_runner_backend(other), name);
        const rq_device_info *same = rq_runner_device(other);
        rq_runner_destroy(other);
        assert_int_equal(same->index, device->index);
        assert_string_equal(same->name, device->name);
        assert_string_equal(same->uuid, device->uuid);
    }
}

TEST(a_missing_device_or_backend_is_named_and_never_replaced)
{
    rq_runner *untouched = runner;
    assert_int_not_equal(rq_runner_create(text("%s:9999", rq_runner_backend(runner)), &untouched), RQ_OK);
    assert_contains(rq_last_error(), "9999");
    assert_int_not_equal(rq_runner_create("nosuchbackend", &untouched), RQ_OK);
    assert_contains(rq_last_error(), "nosuchbackend");
    assert_invalid(rq_runner_create(text("../runq/%s", rq_runner_backend(runner)), &untouched));
    assert_invalid(rq_runner_create(text("%s:x", rq_runner_backend(runner)), &untouched));
    assert_ptr_equal(untouched, runner);
}

TEST(bad_runner_calls_are_refused)
{
    rq_memory_usage usage;
    assert_invalid(rq_runner_create(backend, NULL));
    assert_invalid(rq_runner_barrier(NULL));
    assert_invalid(rq_runner_memory(NULL, &usage));
    assert_invalid(rq_runner_memory(runner, NULL));
    rq_runner_destroy(NULL);
}

TEST(a_success_leaves_the_last_error_alone)
{
    const char *planted = plant_error();
    const rq_status status = rq_last_status();
    int64_t *x = device_array(int64_t, 10);
    assert_usable(new_queue());
    assert_line(download(x, 10), 10, 0, 0);
    rq_free(runner, x);
    assert_int_equal(rq_last_status(), status);
    assert_string_equal(rq_last_error(), planted);
}

static void fail_on_a_new_thread(int thread)
{
    (void)thread;
    assert_int_equal(rq_last_status(), RQ_OK);
    assert_non_null(rq_last_error());
    assert_invalid(rq_queue_barrier(NULL));
}

TEST(each_thread_has_its_own_last_error)
{
    const char *planted = plant_error();
    run_on_threads(2, fail_on_a_new_thread);
    assert_string_equal(rq_last_error(), planted);
}

TEST(two_runners_on_one_device_are_independent)
{
    int64_t *x = device_array(int64_t, 100);
    assert_ok(ramp_launch(queue, rq_range1(100), 1, x));

    rq_runner *other = NULL;
    rq_queue *others = NULL;
    assert_ok(rq_runner_create(backend, &other));
    assert_ok(rq_queue_create(other, RQ_PRIORITY_DEFAULT, &others));
    assert_non_null(rq_alloc(other, RQ_MEMORY_DEVICE, 800));
    assert_usable(others);
    rq_queue_destroy(others);
    rq_runner_destroy(other);

    assert_line(download(x, 100), 100, 1, 1);
}

TEST(regions_nest_around_work_and_a_stray_end_is_harmless)
{
    rq_region_begin(runner, "outer");
    rq_region_begin(runner, "a \"quoted\" name, with %s and \\ in it");
    assert_usable(queue);
    rq_region_end(runner);
    rq_region_end(runner);
    rq_region_end(runner);
    assert_usable(queue);
}
