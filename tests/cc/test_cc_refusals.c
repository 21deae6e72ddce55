/*
 * A file that is not C, or is past the limits, is refused by file and line and leaves no output. What the language
 * refuses is in tests/language.
 */
#include "project.h"

#include <string.h>
#include <unistd.h>

/* One line of code, and a part of the message that it gets. */
typedef struct refusal {
    const char *code, *reason;
} refusal;

#define SIGNATURE(parameters) "RQ_KERNEL void k(rq_index i, " parameters ") {}"
#define LOOP(body) "RQ_KERNEL void k(rq_index i, double *x) { " body " }"
#ifdef __clang__
#define WITH_GCC_OR_CLANG(gcc, clang) clang
#else
#define WITH_GCC_OR_CLANG(gcc, clang) gcc
#endif

/* The code is on line 2. */
static void check_refusal(const char *code, const char *reason)
{
    write_file("k.rq.c", text(INCLUDE_KERNEL_H "%s\n", code));
    leave_earlier_outputs();
    const outcome result = quick_runq_cc("-c", "k.rq.c", "-o", "k.o", "-MD");
    if (result.status != 1 || !strstr(result.err, "k.rq.c:2:") || !strstr(result.err, "error: ") ||
        !strstr(result.err, reason)) {
        fail_msg("%.200s\nshould be refused on line 2 with \"%s\", but ended with %d:\n%s", code, reason, result.status,
                 result.err);
    }
    assert_string_equal(run("ls", "-A").out, "k.rq.c\n");
}

static void plain_mistakes_get_the_compilers_own_message(void **state)
{
    (void)state;
    static const refusal refusals[] = {
        {LOOP("x[i] = 1"), "expected"},
        {LOOP("x[i] = y;"), "undeclared"},
        {LOOP("x[i].y = 1;"), "struct"},
        {LOOP("rq_no_such_function(x);"), "'rq_no_such_function' is not defined"},
        {"#if RQ_ON_DEVICE\n#endif", WITH_GCC_OR_CLANG("missing binary operator", "'rq_on_device' is not defined")},
        {"RQ_KERNEL void k(rq_index i) {\n\n", "never closed"},
        {"RQ_KERNEL void k(rq_index i) { RQ_KERNEL void next(rq_index i) {}",
         WITH_GCC_OR_CLANG("never closed", "to match this '{'")},
        {"RQ_KERNEL void k(rq_index i", "before the end of the file"},
    };
    for (size_t k = 0; k < sizeof refusals / sizeof *refusals; k++) {
        check_refusal(refusals[k].code, refusals[k].reason);
    }
}

static const char *repeated(const char *piece, size_t count)
{
    const char *half = count > 1 ? repeated(piece, count / 2) : "";
    return text("%s%s%s", half, half, count % 2 ? piece : "");
}

static void input_past_the_limits_is_refused_at_once(void **state)
{
    (void)state;
    const char *too_deep = "nested more than 256 levels deep";
    check_refusal(text(LOOP("x[i] = %s1%s;"), repeated("(", 100000), repeated(")", 100000)), too_deep);
    check_refusal(text(LOOP("%s;"), repeated("if (i) ", 300)), too_deep);
    check_refusal(text(SIGNATURE("int %sp"), repeated("*", 300)), too_deep);
    check_refusal(text(LOOP("x[i] = i%s;"), repeated(" + i", 100000)), "chains more than 16384");
    check_refusal(text(LOOP("x[i] = %s0;"), repeated("i ? 1 : ", 100000)), "chains more than 16384");
    check_refusal(text(LOOP("%s;"), repeated("if (i) {} else ", 100000)), "more than 16384 of 'else if'");
    check_refusal(text(LOOP("int %s;"), repeated("n", 1025)), "longer than 1024 bytes");

    assert_int_equal(truncate("k.rq.c", (64 << 20) + 1), 0);
    assert_contains(quick_runq_cc("-c", "k.rq.c").err, "larger than the limit of 64 MiB");
}

/* Each type takes two of the one before, so written out it would double sixty times. */
static void a_small_file_cannot_take_all_the_memory(void **state)
{
    (void)state;
    const char *code = "typedef int t0;";
    for (int k = 0; k < 60; k++) {
        code = text("%s typedef void (*t%d)(t%d, t%d);", code, k + 1, k, k);
    }
    check_refusal(text(LOOP("%s t60 last = 0;"), code), "too intricate");
    check_refusal(LOOP("char wide[1L << 40] = {[1L << 39] = 1};"), "may reach at most");
}

static void a_long_chain_of_else_if_is_not_nesting(void **state)
{
    (void)state;
    write_file("k.rq.c", text(INCLUDE_KERNEL_H LOOP("if (i) {} %s"), repeated("else if (x[i] == 1) x[i] = 2;", 300)));
    assert_succeeds(quick_runq_cc("-c", "k.rq.c"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_new_folder(plain_mistakes_get_the_compilers_own_message),
        test_in_new_folder(input_past_the_limits_is_refused_at_once),
        test_in_new_folder(a_small_file_cannot_take_all_the_memory),
        test_in_new_folder(a_long_chain_of_else_if_is_not_nesting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
