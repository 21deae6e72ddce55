/* Exact sums against MPFR, on the backend that RUNQ_BACKEND names. */
#include "support.h"

#include "sums.rq.h"

#include <runq/runq.h>

#include <float.h>
#include <math.h>
#include <mpfr.h>

enum {
    MOST_TERMS = 200000,
    PRECISION = 2300 /* Bits: more than the doubles span, so MPFR never rounds a sum. */
};

static rq_runner *runner;
static rq_queue *queue;
static double terms[MOST_TERMS], *device_terms, *device_value;
static rq_exact *device_sum;
static gmp_randstate_t generator;

static int random_between(int lowest, int highest)
{
    return lowest + (int)gmp_urandomm_ui(generator, (unsigned long)highest - (unsigned long)lowest + 1);
}

/* A number of either sign whose leading bit is worth from 2^lowest to 2^highest. Some have few bits set, or all. */
static double random_term(int lowest, int highest)
{
    const int style = random_between(0, 9);
    const unsigned long fraction = style == 0 ? 0 : style == 1 ? (1UL << 52) - 1 : gmp_urandomb_ui(generator, 52);
    const double magnitude = ldexp((double)(fraction | 1UL << 52), random_between(lowest, highest) - 52);
    return random_between(0, 1) ? magnitude : -magnitude;
}

/* Mostly short sums, where each bit counts, and now and then one that needs many blocks. */
static int random_count(int round)
{
    return random_between(1, round % 50 == 0 ? MOST_TERMS / 2 : round % 5 == 0 ? 3000 : 12);
}

static void shuffle(int count)
{
    for (int i = count - 1; i > 0; i--) {
        const int other = random_between(0, i);
        const double held = terms[i];
        terms[i] = terms[other];
        terms[other] = held;
    }
}

static void assert_rounded(double got, double wanted, const char *where)
{
    if (isnan(wanted) ? !isnan(got) : got != wanted || !signbit(got) != !signbit(wanted)) {
        fail_msg("%s the sum rounds to %a, and MPFR's to %a", where, got, wanted);
    }
}

/* Reads the sum by its published layout. */
static void assert_digits(const rq_exact *sum, mpfr_t wanted)
{
    MPFR_DECL_INIT(total, PRECISION);
    mpfr_set_zero(total, 1);
    for (int k = RQ_EXACT_DIGITS - 1; k >= 0; k--) {
        assert_true(k == RQ_EXACT_DIGITS - 1 || sum->digits[k] >> 32 == 0);
        mpfr_mul_2si(total, total, 32, MPFR_RNDN);
        assert_int_equal(mpfr_add_si(total, total, sum->digits[k], MPFR_RNDN), 0);
    }
    mpfr_mul_2si(total, total, -1074, MPFR_RNDN);
    assert_true(mpfr_equal_p(total, wanted));
}

static rq_exact add_on_device(int first, int end)
{
    rq_exact sum;
    assert_ok(add_terms_launch(queue, rq_range1(end - first), device_terms + first, &sum));
    return sum;
}

/* The whole sum, its parts merged, and the sum made on the host must all be MPFR's. */
static void assert_agrees_with_mpfr(int count)
{
    MPFR_DECL_INIT(wanted, PRECISION);
    mpfr_set_zero(wanted, 1);
    rq_exact on_host = {{0}, 0, 0, 0, 0};
    for (int i = 0; i < count; i++) {
        assert_int_equal(mpfr_add_d(wanted, wanted, terms[i], MPFR_RNDN), 0);
        rq_exact_add(&on_host, terms[i]);
    }
    const double rounded = mpfr_get_d(wanted, MPFR_RNDN);

    assert_ok(rq_copy(queue, device_terms, terms, (size_t)count * sizeof *terms));
    const rq_exact whole = add_on_device(0, count);
    if (mpfr_number_p(wanted)) {
        assert_digits(&whole, wanted);
    }
    assert_rounded(rq_exact_value(&whole), rounded, "on the host");
    assert_memory_equal(&on_host, &whole, sizeof whole);

    const int cut = random_between(0, count);
    rq_exact merged = add_on_device(cut, count);
    const rq_exact start = add_on_device(0, cut);
    rq_exact_merge(&merged, &start);
    assert_memory_equal(&merged, &whole, sizeof whole);

    assert_ok(add_terms_launch(queue, rq_range1(count), device_terms, device_sum));
    assert_ok(round_sums_launch(queue, rq_range1(1), device_sum, device_value));
    assert_ok(rq_queue_barrier(queue));
    assert_rounded(*device_value, rounded, "in a kernel");
}

static void assert_random_sums_agree(int lowest, int highest)
{
    for (int round = 1; round <= 200; round++) {
        const int count = random_count(round), bottom = random_between(lowest, highest);
        const int top = round % 2 ? random_between(bottom, highest) : highest;
        for (int i = 0; i < count; i++) {
            terms[i] = random_term(bottom, top);
        }
        assert_agrees_with_mpfr(count);
    }
}

static void sums_of_moderate_terms_are_exact(void **state)
{
    (void)state;
    assert_random_sums_agree(-30, 30);
}

static void sums_over_all_exponents_are_exact(void **state)
{
    (void)state;
    assert_random_sums_agree(-1074, 1023);
}

static void sums_of_denormals_are_exact(void **state)
{
    (void)state;
    assert_random_sums_agree(-1074, -1018);
}

static void sums_around_the_largest_double_are_exact(void **state)
{
    (void)state;
    assert_random_sums_agree(1020, 1023);
    assert_random_sums_agree(950, 970);
}

/* Adds pairs that cancel to the first `count` terms, and shuffles all. Returns the new count. */
static int bury(int count, int pairs)
{
    for (int pair = 0; pair < pairs; pair++, count += 2) {
        terms[count] = random_term(-1074, 1023);
        terms[count + 1] = -terms[count];
    }
    shuffle(count);
    return count;
}

static void what_survives_cancellation_is_exact(void **state)
{
    (void)state;
    for (int round = 1; round <= 200; round++) {
        terms[0] = random_term(-1074, -900);
        assert_agrees_with_mpfr(bury(round % 3 != 0, random_count(round) / 2));
    }
}

/* A double and half of its last place, alone or with a crumb that decides the tie, at every exponent. */
static void ties_go_to_even_unless_a_far_bit_decides(void **state)
{
    (void)state;
    for (int exponent = -1021; exponent <= 1023; exponent++) {
        terms[0] = exponent == 1023 ? DBL_MAX : random_term(exponent, exponent);
        terms[1] = copysign(ldexp(1, exponent - 53), exponent == 1023 ? 1 : random_term(0, 0));
        const int near = exponent - 54 - random_between(0, exponent % 2 ? 70 : 2000);
        terms[2] = random_term(near < -1074 ? -1074 : near, near < -1074 ? -1074 : near);
        assert_agrees_with_mpfr(bury(exponent % 3 ? 3 : 2, 2));
    }
}

static void infinities_and_nan_give_what_mpfr_does(void **state)
{
    (void)state;
    static const double specials[] = {INFINITY, -INFINITY, NAN, -NAN, -0.0, DBL_MAX};
    for (int round = 0; round < 6 * 6 * 3; round++) {
        terms[0] = specials[round % 6];
        terms[1] = specials[round / 6 % 6];
        assert_agrees_with_mpfr(bury(2, random_count(round + 1) / 4));
    }
}

static int open_backend(void **state)
{
    (void)state;
    gmp_randinit_mt(generator);
    gmp_randseed_ui(generator, 1);
    assert_ok(rq_runner_create(NULL, &runner));
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    print_message("on %s\n", rq_runner_backend(runner));
    device_terms = rq_alloc(runner, RQ_MEMORY_DEVICE, sizeof terms);
    device_sum = rq_alloc(runner, RQ_MEMORY_DEVICE, sizeof *device_sum);
    device_value = rq_alloc(runner, RQ_MEMORY_PINNED, sizeof *device_value);
    return device_terms && device_sum && device_value ? 0 : -1;
}

static int close_backend(void **state)
{
    (void)state;
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    gmp_randclear(generator);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_of_moderate_terms_are_exact),
        cmocka_unit_test(sums_over_all_exponents_are_exact),
        cmocka_unit_test(sums_of_denormals_are_exact),
        cmocka_unit_test(sums_around_the_largest_double_are_exact),
        cmocka_unit_test(what_survives_cancellation_is_exact),
        cmocka_unit_test(ties_go_to_even_unless_a_far_bit_decides),
        cmocka_unit_test(infinities_and_nan_give_what_mpfr_does),
    };
    return cmocka_run_group_tests(tests, open_backend, close_backend);
}
