/* This program is linked with -Ofast, which makes its threads flush denormals. So numbers are compared by their bits.
 */
#include "session.h"

#include "strict.rq.h"

#include <fenv.h>
#include <float.h>
#include <string.h>

static uint64_t bits_of(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static bool flushes_denormals(void)
{
    volatile double least = DBL_MIN;
    return bits_of(least / 2) == 0;
}

/* The bits of a denormal count units of DBL_TRUE_MIN. */
static void kernels_keep_denormals_and_the_program_keeps_its_mode(void **state)
{
    (void)state;
    if (!flushes_denormals()) {
        skip_because("this process does not flush denormals");
    }
    const rq_index sizes[] = {1, SESSION_ITEMS};
    for (int k = 0; k < 2; k++) {
        const session one = open_session(NULL, DBL_TRUE_MIN);
        double total = 0;
        rq_exact exact;
        assert_ok(affine_launch(one.queue, rq_range1(sizes[k]), 2, DBL_TRUE_MIN, one.x));
        assert_ok(add_up_launch(one.queue, rq_range1(sizes[k]), one.x, &total, &exact));
        assert_int_equal(bits_of(one.x[sizes[k] - 1]), 3);
        assert_int_equal(bits_of(total), 3 * sizes[k]);
        assert_int_equal(bits_of(rq_exact_value(&exact)), 3 * sizes[k]);
        assert_true(flushes_denormals());
        close_session(one);
    }
}

static void kernels_round_to_nearest_whatever_the_program_chose(void **state)
{
    (void)state;
    const session one = open_session(NULL, 1);
    assert_int_equal(fesetround(FE_UPWARD), 0);
    assert_ok(affine_launch(one.queue, rq_range1(SESSION_ITEMS), 1, 0x1p-60, one.x));
    assert_ok(rq_queue_barrier(one.queue));
    assert_int_equal(fegetround(), FE_UPWARD);
    assert_int_equal(fesetround(FE_TONEAREST), 0);
    for (int i = 0; i < SESSION_ITEMS; i++) {
        assert_int_equal(bits_of(one.x[i]), bits_of(1));
    }
    close_session(one);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_keep_denormals_and_the_program_keeps_its_mode),
        cmocka_unit_test(kernels_round_to_nearest_whatever_the_program_chose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
