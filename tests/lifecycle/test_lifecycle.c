/* Libraries of kernels that come and go, and backends side by side. */
#include "session.h"

#include "strict.rq.h"

#include <dlfcn.h>
#include <string.h>

typedef rq_status (*stamp_function)(rq_queue *queue, int64_t *total);

static void *open_stamp(int stamp)
{
    void *library = dlopen(build_path(text("tests/bin/libstamp%d.so", stamp)), RTLD_NOW | RTLD_GLOBAL);
    if (!library) {
        fail_msg("%s", dlerror());
    }
    return library;
}

static void assert_stamps(rq_queue *queue, void *library, int64_t stamp)
{
    int64_t total = 0;
    const stamp_function add_stamps = (stamp_function)dlsym(library, "add_stamps");
    assert_ok(add_stamps(queue, &total));
    assert_int_equal(total, stamp * 499500);
}

static void a_library_that_takes_the_place_of_another_runs_its_own_kernel(void **state)
{
    (void)state;
    const session one = open_session(NULL, 0);
    for (int round = 0; round < 8; round++) {
        void *library = open_stamp(1 + round % 2);
        assert_stamps(one.queue, library, 1 + round % 2);
        assert_int_equal(dlclose(library), 0);
    }
    close_session(one);
}

static void two_open_libraries_keep_their_kernels_of_one_name_apart(void **state)
{
    (void)state;
    const session one = open_session(NULL, 0);
    void *first = open_stamp(1), *second = open_stamp(2);
    assert_stamps(one.queue, second, 2);
    assert_stamps(one.queue, first, 1);
    assert_int_equal(dlclose(second), 0);
    assert_stamps(one.queue, first, 1);
    assert_int_equal(dlclose(first), 0);
    close_session(one);
}

/* Each takes the numbers from the other's pinned memory, with only the other's event to say when. */
static void runners_of_different_backends_pass_work_back_and_forth(void **state)
{
    (void)state;
    const session chosen = open_session(NULL, 1);
    const bool is_host = strcmp(rq_runner_backend(chosen.runner), "host") == 0;
    const session sides[] = {chosen, open_session(is_host ? "check" : "host", 1)};
    rq_event *done[2];
    assert_ok(rq_event_create(sides[0].runner, &done[0]));
    assert_ok(rq_event_create(sides[1].runner, &done[1]));

    for (int round = 0; round < 10; round++) {
        const int own = round % 2, other = 1 - own;
        assert_ok(rq_queue_wait(sides[own].queue, done[other]));
        assert_ok(rq_copy_async(sides[own].queue, sides[own].x, sides[other].x, SESSION_ITEMS * sizeof(double)));
        assert_ok(affine_launch(sides[own].queue, rq_range1(SESSION_ITEMS), 2, 0, sides[own].x));
        assert_ok(rq_event_record(done[own], sides[own].queue));
    }
    assert_int_equal(rq_event_record(done[0], sides[1].queue), RQ_ERROR_INVALID_ARGUMENT);

    for (int own = 0; own < 2; own++) {
        double total = 0;
        rq_exact exact;
        assert_ok(rq_event_wait(done[1]));
        assert_ok(add_up_launch(sides[own].queue, rq_range1(SESSION_ITEMS), sides[own].x, &total, &exact));
        assert_true(total == (512 << own) * (double)SESSION_ITEMS);
        rq_event_destroy(done[own]);
        close_session(sides[own]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_library_that_takes_the_place_of_another_runs_its_own_kernel),
        cmocka_unit_test(two_open_libraries_keep_their_kernels_of_one_name_apart),
        cmocka_unit_test(runners_of_different_backends_pass_work_back_and_forth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
