/* Which calls of printf go straight to a device, how their arguments are cast, and which are refused. */

/* The front end and the tests' support both have a `text`. */
#define text frontend_text
#include "formats.h"
#undef text

#include "support.h"

#include <string.h>

static context memory;

/* In these tests a type is a letter, in the order of printed_type. */
static const char type_letters[] = "ildsp";

static printf_plan plan_for(const char *pattern, const char *letters, bool result_is_used)
{
    const size_t count = strlen(letters);
    printed_type *given = allocate(&memory, count * sizeof *given);
    for (size_t k = 0; k < count; k++) {
        given[k] = (printed_type)(strchr(type_letters, letters[k]) - type_letters);
    }
    return plan_printf(&memory, (printf_call){pattern, given, count, result_is_used});
}

/* `direct_format` is NULL for a call of rq_print. */
static void check_plan(const char *pattern, const char *given, const char *direct_format, const char *types)
{
    const printf_plan plan = plan_for(pattern, given, false);
    assert_null(plan.error);
    assert_string_equal(plan.direct_format ? plan.direct_format : "rq_print",
                        direct_format ? direct_format : "rq_print");
    for (size_t k = 0; given[k]; k++) {
        assert_int_equal(type_letters[plan.types[k]], types[k]);
    }
}

static void check_refusal(const char *pattern, const char *given, const char *cause)
{
    const char *error = plan_for(pattern, given, false).error;
    assert_non_null(error);
    assert_contains(error, cause);
}

static void common_conversions_go_straight_to_the_device(void **state)
{
    (void)state;
    check_plan("", "", "", "");
    check_plan("100%% of %%zu\n", "", "100%% of %%zu\n", "");
    check_plan("%-+5d %#x %c %10s %p", "lllpp", "%-+5d %#x %c %10s %p", "iiisp");
    check_plan("%*.3f %A %lg", "lddd", "%*.3f %A %g", "iddd");
}

static void every_long_length_becomes_l(void **state)
{
    (void)state;
    check_plan("%zu %td %08jx %lld %lo.", "lllll", "%lu %ld %08lx %ld %lo.", "lllll");
}

static void what_a_device_misreads_goes_to_the_library(void **state)
{
    (void)state;
    check_plan("%.*f", "ld", NULL, "id");
    check_plan("%.3s", "p", NULL, "s");
    check_plan("%hhd", "l", NULL, "i");
    check_plan("%hu", "l", NULL, "i");
    check_plan("%'d", "l", NULL, "i");
    check_plan("%lc", "l", NULL, "i");
    check_plan("%ls", "p", NULL, "p");
    check_plan("%3$s %1$*2$f %3$s", "dlp", NULL, "dis");
    check_plan(NULL, "ldp", NULL, "ldp");
    assert_null(plan_for("%d", "l", true).direct_format);
}

static void a_device_takes_32_arguments(void **state)
{
    (void)state;
    const char *pattern = "", *given = "";
    for (int count = 1; count <= 33; count++) {
        pattern = text("%s%%ld", pattern);
        given = text("%sl", given);
        check_plan(pattern, given, count <= 32 ? pattern : NULL, given);
    }
}

static void loose_calls_with_one_meaning_are_kept(void **state)
{
    (void)state;
    check_plan("%lx %p", "pl", "%lx %p", "lp");
    check_plan("%d", "ldp", "%d", "idp");
}

static void refusals_name_the_conversion_and_the_cause(void **state)
{
    (void)state;
    check_refusal("%d%hhn", "lp", "'%hhn' cannot store a count");
    check_refusal("%.3Lf", "d", "'%.3L' takes a long double");
    check_refusal("50%", "", "'%' is cut off");
    check_refusal("%-5l", "l", "'%-5l' is cut off");
    check_refusal("%y", "l", "'%y' is not one of C's");
    check_refusal("%hf", "d", "'%hf' is not one of C's");
    check_refusal("%lls", "p", "'%lls' is not one of C's");
    check_refusal("%0$d", "l", "'%0$' is not one of C's");
    check_refusal("%2147483648d", "l", "'%2147483648d' is not one of C's");
    check_refusal("%d %*d", "ll", "'%*d' has no argument");
    check_refusal("%1$*9$d", "l", "has no argument");
    check_refusal("%d %f", "ll", "'%f' takes a floating-point number, but argument 3 is an integer");
    check_refusal("%d", "d", "takes an integer, but argument 2 is a floating-point number");
    check_refusal("%s", "l", "takes a string, but argument 2 is an integer");
    check_refusal("%1$d %1$ld", "l", "as a second type");
    check_refusal("%1$d %d", "l", "number all of them, or none");
}

static void each_type_has_its_wrapper(void **state)
{
    (void)state;
    assert_string_equal(print_wrapper(PRINTED_INT), "rq_print_integer");
    assert_string_equal(print_wrapper(PRINTED_DOUBLE), "rq_print_double");
    assert_string_equal(print_wrapper(PRINTED_STRING), "rq_print_pointer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(common_conversions_go_straight_to_the_device),
        cmocka_unit_test(every_long_length_becomes_l),
        cmocka_unit_test(what_a_device_misreads_goes_to_the_library),
        cmocka_unit_test(a_device_takes_32_arguments),
        cmocka_unit_test(loose_calls_with_one_meaning_are_kept),
        cmocka_unit_test(refusals_name_the_conversion_and_the_cause),
        cmocka_unit_test(each_type_has_its_wrapper),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    context_release(&memory);
    return failures;
}
