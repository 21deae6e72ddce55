#include "session.h"

#include "strict.rq.h"

#include <dlfcn.h>
#include <sys/resource.h>

enum {
    WARM_UP = 200000,
    LAUNCHES = 10000000
};

static long peak_kibibytes(void)
{
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_maxrss;
}

/* Now and then the pool and a queued reduction take part. */
static void launch_with_no_barrier(session one, int count)
{
    for (int k = 0; k < count; k++) {
        assert_ok(affine_launch(one.queue, rq_range1(1), 1, 1, one.x));
        if (k % 100 == 0) {
            rq_exact *exact = rq_alloc_async(one.queue, RQ_MEMORY_DEVICE, sizeof *exact);
            assert_ok(add_up_launch(one.queue, rq_range1(1), one.x, one.x + 1, exact));
            assert_ok(rq_free_async(one.queue, exact));
        }
    }
}

static void ten_million_launches_leave_memory_flat(void **state)
{
    (void)state;
    if (dlsym(RTLD_DEFAULT, "__asan_init")) {
        skip_because("AddressSanitizer holds on to freed memory");
    }
    const session one = open_session(NULL, 0);
    launch_with_no_barrier(one, WARM_UP);
    const long before = peak_kibibytes();
    launch_with_no_barrier(one, LAUNCHES);
    assert_ok(rq_queue_barrier(one.queue));
    assert_in_range(peak_kibibytes() - before, 0, 1024);
    assert_true(one.x[0] == WARM_UP + LAUNCHES);
    close_session(one);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(ten_million_launches_leave_memory_flat)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
