/* GNU's functions of numbers against glibc's and the compiler's. */
#include "reference.h"

#include <float.h>
#include <limits.h>

/* <math.h> would also declare the functions under test. */
double sin(double), cos(double), pow(double, double), fabs(double);
float sinf(float), cosf(float), powf(float, float), fabsf(float);

#include "library/numbers.h"

#define assert_same_bits(type, ours, theirs) assert_memory_equal(&(type){ours}, &(type){theirs}, sizeof(type))

#define assert_classifies(f, x)                                      \
    assert_int_equal(__fpclassify##f(x), GLIBC(__fpclassify##f)(x)); \
    assert_int_equal(__isnan##f(x), GLIBC(__isnan##f)(x) != 0);      \
    assert_int_equal(__isinf##f(x), GLIBC(__isinf##f)(x));           \
    assert_int_equal(__finite##f(x), GLIBC(__finite##f)(x) != 0);    \
    assert_int_equal(finite##f(x), GLIBC(finite##f)(x) != 0);        \
    assert_int_equal(__signbit##f(x), GLIBC(__signbit##f)(x) != 0)

static void numbers_are_classified_as_in_glibc(void **state)
{
    (void)state;
    const double sizes[] = {0, DBL_TRUE_MIN, DBL_MIN / 2, DBL_MIN,         FLT_MIN / 2,      FLT_MIN,
                            1, FLT_MAX,      DBL_MAX,     __builtin_inf(), __builtin_nan("")};
    for (size_t k = 0; k < 2 * COUNT(sizes); k++) {
        const double x = k % 2 ? -sizes[k / 2] : sizes[k / 2];
        const float narrow = (float)x;
        assert_classifies(, x);
        assert_classifies(f, narrow);
        assert_int_equal(isnanf(narrow), GLIBC(isnanf)(narrow) != 0);
        assert_int_equal(isinff(narrow), GLIBC(isinff)(narrow));
    }
}

static void whole_powers_have_the_compilers_bits(void **state)
{
    (void)state;
    const int ends[] = {0, INT_MIN, INT_MAX};
    for (size_t round = 0; round < 20000; round++) {
        const double x = random_number(-3, 3);
        const int n = round < COUNT(ends) ? ends[round] : random_between(-400, 400);
        assert_same_bits(double, rq_gnu_powi(x, n), __builtin_powi(x, n));
        assert_same_bits(float, rq_gnu_powif((float)x, n), __builtin_powif((float)x, n));
    }
}

static void powers_of_ten_are_exact_where_they_can_be(void **state)
{
    (void)state;
    double power = 1;
    for (int n = 0; n <= 22; n++) {
        assert_same_bits(double, exp10(n), power);
        assert_same_bits(float, exp10f((float)n), (float)power);
        power *= 10;
    }
    assert_true(fabs(exp10(-0.5) - 0.31622776601683793) < DBL_EPSILON);
}

static void sincos_gives_the_sine_first(void **state)
{
    (void)state;
    double sine, cosine;
    float narrow_sine, narrow_cosine;
    sincos(0.5, &sine, &cosine);
    sincosf(0.5F, &narrow_sine, &narrow_cosine);
    assert_true(fabs(sine - 0.479425538604203) < DBL_EPSILON && fabs(cosine - 0.8775825618903728) < DBL_EPSILON);
    assert_true(fabs(narrow_sine - sine) < FLT_EPSILON && fabs(narrow_cosine - cosine) < FLT_EPSILON);
}

static void imaxabs_keeps_all_the_bits(void **state)
{
    (void)state;
    assert_int_equal(imaxabs(-INTMAX_MAX), INTMAX_MAX);
    assert_int_equal(imaxabs(7), 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_classified_as_in_glibc),
        cmocka_unit_test(whole_powers_have_the_compilers_bits),
        cmocka_unit_test(powers_of_ten_are_exact_where_they_can_be),
        cmocka_unit_test(sincos_gives_the_sine_first),
        cmocka_unit_test(imaxabs_keeps_all_the_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
