/* Complex operators against the compiler's, and the functions of <complex.h> against glibc's long double forms. */
#include "reference.h"

#include <float.h>
#include <math.h>

#include "library/complex.h"

#ifndef ROUNDS
#define ROUNDS 6000
#endif

typedef long double _Complex precise;

typedef struct precision {
    int digits, least_exponent, greatest_exponent;
    long double largest;
    double tolerance; /* In ulp, of each part. */
} precision;

static const precision of_double = {DBL_MANT_DIG, DBL_MIN_EXP - DBL_MANT_DIG, DBL_MAX_EXP - 1, DBL_MAX, 6};
static const precision of_float = {FLT_MANT_DIG, FLT_MIN_EXP - FLT_MANT_DIG, FLT_MAX_EXP - 1, FLT_MAX, 3};

static const double special_sizes[] = {0, 0.5, 1, 2, 4, INFINITY, NAN};
enum {
    SPECIAL_PARTS = 2 * COUNT(special_sizes),
    SPECIAL_POINTS = SPECIAL_PARTS * SPECIAL_PARTS
};

static double special_part(int k)
{
    return k % 2 ? -special_sizes[k / 2] : special_sizes[k / 2];
}

static double _Complex special_point(int k)
{
    return rq_complex(special_part(k / SPECIAL_PARTS), special_part(k % SPECIAL_PARTS));
}

/* Of any size, or near where a formula changes, cancels or overflows. */
static double random_part(const precision *type)
{
    const double sign = random_between(0, 1) ? 1 : -1;
    switch (random_between(0, 7)) {
    case 0:
        return random_number(type->least_exponent, type->greatest_exponent);
    case 1:
        return random_number(type->least_exponent, type->least_exponent + 80);
    case 2:
        return random_number(type->greatest_exponent - 2, type->greatest_exponent);
    case 3:
        return sign + random_number(-type->digits - 8, -1);
    case 4:
        return random_number(4, 10);
    case 5:
        return random_number(-110, 110);
    case 6:
        return sign * random_between(0, 1);
    default:
        return random_number(-4, 3);
    }
}

static double _Complex random_point(const precision *type)
{
    if (random_between(0, 9) == 0) {
        const double angle = random_number(-30, 2);
        return rq_complex(cos(angle), sin(angle));
    }
    const double x = random_part(type);
    return rq_complex(x, random_part(type));
}

static double _Complex random_point_within(int exponent)
{
    const double x = random_between(0, 9) ? random_number(-exponent, exponent) : special_part(random_between(0, 1));
    const double y = random_number(-exponent, exponent);
    return random_between(0, 1) ? rq_complex(x, y) : rq_complex(y, x);
}

/* The error in ulp. A wrong sign, even of zero, or a NaN on one side alone, is an infinite one. */
static double error_of(long double got, long double expected, const precision *type)
{
    if (isnan(got) || isnan(expected)) {
        return isnan(got) && isnan(expected) ? 0 : INFINITY;
    }
    if (!signbit(got) != !signbit(expected)) {
        return INFINITY;
    }
    got = fminl(fabsl(got), type->largest);
    expected = fminl(fabsl(expected), type->largest);
    const int exponent = expected == 0 ? type->least_exponent : ilogbl(expected) - type->digits + 1;
    return (double)ldexpl(fabsl(got - expected), exponent < type->least_exponent ? -type->least_exponent : -exponent);
}

static void check_near(const char *name, double _Complex z, precise got, precise expected, const precision *type,
                       double tolerance)
{
    const double error =
        fmax(error_of(__real__ got, __real__ expected, type), error_of(__imag__ got, __imag__ expected, type));
    if (error > tolerance) {
        fail_msg("%s of (%a, %a) with %d digits is (%La, %La), %g ulp from (%La, %La)", name, creal(z), cimag(z),
                 type->digits, __real__ got, __imag__ got, error, __real__ expected, __imag__ expected);
    }
}

typedef struct function {
    const char *name;
    double _Complex (*wide)(double _Complex);
    float _Complex (*narrow)(float _Complex);
} function;

#define FORMS(name)          \
    {                        \
#name, name, name##f \
    }
static const function functions[] = {
    FORMS(conj),  FORMS(cproj), FORMS(cexp),   FORMS(clog),   FORMS(csqrt),  FORMS(ccos),
    FORMS(csin),  FORMS(ctan),  FORMS(ccosh),  FORMS(csinh),  FORMS(ctanh),  FORMS(cacos),
    FORMS(casin), FORMS(catan), FORMS(cacosh), FORMS(casinh), FORMS(catanh),
};

typedef precise precise_function(precise);

static precise_function *reference_for(const function *tested)
{
    return (precise_function *)glibc_function(text("%sl", tested->name));
}

static void functions_are_accurate_over_the_plane(void **state)
{
    (void)state;
    for (const function *f = functions; f < functions + COUNT(functions); f++) {
        precise_function *reference = reference_for(f);
        for (int round = 0; round < ROUNDS; round++) {
            const double _Complex z = random_point(&of_double);
            const float _Complex narrow = rq_narrow(random_point(&of_float));
            check_near(f->name, z, f->wide(z), reference(z), &of_double, of_double.tolerance);
            check_near(f->name, narrow, f->narrow(narrow), reference(narrow), &of_float, of_float.tolerance);
        }
    }
}

/* Beside a NaN, Annex G mostly leaves the sign of the other part open. */
static precise without_open_signs(precise result, double _Complex z)
{
    if (isnan(creal(z)) || isnan(cimag(z)) || isnan(__real__ result) || isnan(__imag__ result)) {
        return __builtin_complex(fabsl(__real__ result), fabsl(__imag__ result));
    }
    return result;
}

static void functions_give_the_special_values(void **state)
{
    (void)state;
    for (const function *f = functions; f < functions + COUNT(functions); f++) {
        precise_function *reference = reference_for(f);
        for (int k = 0; k < SPECIAL_POINTS; k++) {
            const double _Complex z = special_point(k);
            const precise expected = without_open_signs(reference(z), z);
            const precise wide = without_open_signs(f->wide(z), z);
            const precise narrow = without_open_signs(f->narrow(rq_narrow(z)), z);
            check_near(f->name, z, wide, expected, &of_double, of_double.tolerance);
            check_near(f->name, z, narrow, expected, &of_float, of_float.tolerance);
            assert_int_equal(rq_is_infinite(f->wide(z)), isinf(__real__ expected) || isinf(__imag__ expected));
        }
    }
}

static void parts_and_polar_forms_are_right(void **state)
{
    (void)state;
    const double _Complex z = rq_complex(-3, 4), below_the_cut = rq_complex(-1, -0.0);
    assert_true(creal(z) == -3 && cimag(z) == 4 && cabs(z) == 5 && carg(below_the_cut) == -M_PI);
    assert_true(crealf(z) == -3 && cimagf(z) == 4 && cabsf(z) == 5 && cargf(below_the_cut) == -(float)M_PI);
}

static void powers_err_no_more_than_their_logarithm_makes_them(void **state)
{
    (void)state;
    precise (*reference)(precise, precise) = glibc_function("cpowl");
    for (int round = 0; round < ROUNDS; round++) {
        const double _Complex z = rq_narrow(random_point_within(4)), w = rq_narrow(random_point_within(2));
        const double _Complex expected = reference(z, w);
        assert_true(cabs(cpow(z, w) - expected) <= 4 * DBL_EPSILON * (1 + cabs(w * clog(z))) * cabs(expected));
        assert_true(cabs(cpowf(z, w) - expected) <= FLT_EPSILON * cabs(expected));
    }
    assert_true(cpow(0, 2) == 0 && cpow(rq_complex(3, 4), 0) == 1);
}

/* A libgcc before 12 divides floats in float, where this quotient overflows on the way. */
static void skip_with_an_old_libgcc(void)
{
    const volatile float _Complex z = rq_narrow(rq_complex(FLT_MAX, FLT_MAX));
    if (z / z != 1) {
        skip_because("this compiler divides complex numbers in another way than gcc 12");
    }
}

static void operators_give_the_compilers_bits(void **state)
{
    (void)state;
    skip_with_an_old_libgcc();
    for (int round = 0; round < 10 * ROUNDS; round++) {
        const double _Complex z = random_point_within(round % 200), w = random_point_within(round % 200);
        const float _Complex u = rq_narrow(random_point_within(round % 60));
        const float _Complex v = rq_narrow(random_point_within(round % 60));
        check_near("a product", z, rq_multiply_c64(z, w), z * w, &of_double, 0);
        check_near("a product", u, rq_multiply_c32(u, v), u * v, &of_float, 0);
        check_near("a quotient", z, rq_divide_c64(z, w), z / w, &of_double, 0);
        check_near("a quotient", u, rq_divide_c32(u, v), u / v, &of_float, 0);
    }
}

static void operators_keep_infinities_and_zeros(void **state)
{
    (void)state;
    for (int k = 0; k < SPECIAL_POINTS * SPECIAL_POINTS; k++) {
        const double _Complex z = special_point(k / SPECIAL_POINTS), w = special_point(k % SPECIAL_POINTS);
        const float _Complex u = rq_narrow(z), v = rq_narrow(w);
        check_near("a product", z, rq_multiply_c64(z, w), z * w, &of_double, 0);
        check_near("a product", z, rq_multiply_c32(u, v), u * v, &of_float, 0);
        if (rq_is_finite(z) && rq_is_infinite(w)) { /* Annex G leaves the signs of these zeros open. */
            assert_true(rq_divide_c64(z, w) == 0 && rq_divide_c32(u, v) == 0);
        } else if (rq_is_infinite(z) && rq_is_finite(w)) { /* ... and which of these parts is infinite. */
            assert_true(rq_is_infinite(rq_divide_c64(z, w)) && rq_is_infinite(rq_divide_c32(u, v)));
        } else {
            check_near("a quotient", z, rq_divide_c64(z, w), z / w, &of_double, 0);
            check_near("a quotient", z, rq_divide_c32(u, v), u / v, &of_float, 0);
        }
    }
    assert_true(rq_is_infinite(rq_multiply_c64(rq_complex(1e300, NAN), 1e300)));
    assert_true(rq_is_infinite(rq_multiply_c32(rq_complex(1e30, NAN), 1e30F)));
}

static void quotients_survive_the_ends_of_the_range(void **state)
{
    (void)state;
    for (int round = 0; round < 10 * ROUNDS; round++) {
        const double _Complex z = random_point(&of_double), w = random_point(&of_double);
        const double _Complex expected = (precise)z / (precise)w, got = rq_divide_c64(z, w);
        if (rq_is_finite(expected)) {
            assert_true(rq_larger_part(got - expected) <= 4 * DBL_EPSILON * rq_larger_part(expected) + DBL_TRUE_MIN);
        }
        assert_int_equal(rq_is_finite(got), rq_is_finite(expected));
    }
    assert_true(rq_divide_c64(rq_complex(0x1p1000, 0), rq_complex(0x1p600, 0x1p-700)) ==
                rq_complex(0x1p400, -0x1p-900));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_are_accurate_over_the_plane),
        cmocka_unit_test(functions_give_the_special_values),
        cmocka_unit_test(parts_and_polar_forms_are_right),
        cmocka_unit_test(powers_err_no_more_than_their_logarithm_makes_them),
        cmocka_unit_test(operators_give_the_compilers_bits),
        cmocka_unit_test(operators_keep_infinities_and_zeros),
        cmocka_unit_test(quotients_survive_the_ends_of_the_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
