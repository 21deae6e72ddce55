/* Which of a source's minus signs the GPU plugins take for subtractions. */
#include "subtraction.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

/* In `drawn`, ~ stands for a minus that must be marked. */
static void check_marks(const char *drawn)
{
    const char *source = "", *wanted = "";
    for (const char *at = drawn; *at; at++) {
        if (*at != '~') {
            source = text("%s%c", source, *at);
            wanted = text("%s%c", wanted, *at);
        } else {
            source = text("%s-", source);
            wanted = text("%s RQ_MINUS ", wanted);
        }
    }
    char *marked = gpu_mark_subtractions(source);
    assert_string_equal(marked, wanted);
    free(marked);
}

static void check_in_function(const char *drawn)
{
    check_marks(text("static int f(void) { %s }", drawn));
}

static void a_minus_after_an_operand_is_a_subtraction(void **state)
{
    (void)state;
    check_in_function("return a~b ~ c[i ~ n] ~ f(x) ~ (y) ~ p->q ~ -r;");
    check_in_function("x = i++ ~ j-- ~ 'a' ~ b; y = 1e-3 ~ c; z = 0x1p-2~d;");
    check_in_function("x = RQ_LITERAL(int){3} ~ y;");
    check_in_function("x = sizeof y ~ (int)z ~ delta_t ~ (delta_t) ~ \xc3\xa9 ~ w;");
}

static void an_assignment_gets_a_copy_of_its_left_operand(void **state)
{
    (void)state;
    const char *const contexts[] = {"x = 1;", "if (a)", "if (a) { }", "if (a) ; else ", "RQ_ONCE(block)", "case 1:",
                                    "x <<=",  "x -=",   "a ?",        "f(a,",           "y = (",          "return "};
    const char *const operands[] = {"*p++", "(s).bits", "*(int *)p", "f(a, b)->m[i << 1]", "RQ_MINE(sum, t)"};
    for (size_t c = 0; c < sizeof contexts / sizeof *contexts; c++) {
        for (size_t k = 0; k < sizeof operands / sizeof *operands; k++) {
            char *marked = gpu_mark_subtractions(text("void f(void) { %s %s -= 1; }", contexts[c], operands[k]));
            assert_contains(marked, text("%s  RQ_MINUS_ASSIGN( %s)  1;", operands[k], operands[k]));
            free(marked);
        }
    }
    char *marked = gpu_mark_subtractions("void f(void) {p\n#line 9\n[i] -= 1; }");
    assert_string_equal(marked, "void f(void) {p\n#line 9\n[i]  RQ_MINUS_ASSIGN(p [i])  1; }");
    free(marked);
}

static void negations_and_other_signs_stay(void **state)
{
    (void)state;
    check_in_function("x = -a * -b + (-c) / f(-d, -e); --x; p->q--; return -x;");
    check_in_function("switch (x) { case -A: return c ? -a : -b; } x = sizeof -x; if (x) -f();");
    check_in_function("printf(\"a - b \\\" -= c\", '-', '\\'', '\"') ~ x;");
    check_in_function("\n#line 3 \"it's-a.c\"\n#pragma unroll(n - \\\n m)\n x = a\n#line 9 \"b\"\n~ b;");
}

static void a_minus_after_a_cast_is_a_negation(void **state)
{
    (void)state;
    check_in_function("x = (int)-a + (unsigned char)-b + (const uint8_t)-c + (rq_index)-d + (__typeof__(x))-e;");
    check_marks("typedef struct { int size; } cell, *link; typedef long count, row[size];"
                "int f(void) { return (count)-a + (link)-b + (cell *)-c + (size) ~ d + (cell.size) ~ e; }");
}

static void a_plain_number_is_subtracted_as_it_was(void **state)
{
    (void)state;
    check_in_function("x = a[i - 1] - .5 ~ 2 * n ~ 4 / m;");
}

static void static_initialisers_stay(void **state)
{
    (void)state;
    check_marks("enum { A = B - C }; const int x = A - B, y = RQ_LITERAL(int){A - B};"
                "static int f(int a[A - B]) { static const int t[] = {A - B}; return t[0] ~ x; }"
                "int g(void) { return x ~ y; } const int z = A - B;");
}

static void a_source_that_ends_early_is_copied_whole(void **state)
{
    (void)state;
    const char *const sources[] = {"", "typedef a", "f() { \"a - \\", "f() { (", "f() { a ~", "} a - b", "#a\\"};
    for (size_t k = 0; k < sizeof sources / sizeof *sources; k++) {
        check_marks(sources[k]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_minus_after_an_operand_is_a_subtraction),
        cmocka_unit_test(an_assignment_gets_a_copy_of_its_left_operand),
        cmocka_unit_test(negations_and_other_signs_stay),
        cmocka_unit_test(a_minus_after_a_cast_is_a_negation),
        cmocka_unit_test(a_plain_number_is_subtracted_as_it_was),
        cmocka_unit_test(static_initialisers_stay),
        cmocka_unit_test(a_source_that_ends_early_is_copied_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
