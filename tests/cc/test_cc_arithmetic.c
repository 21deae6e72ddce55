/* What each --fp makes of a file. The conformance suite judges the results. */
#include "project.h"

#include <stdlib.h>
#include <string.h>

#define BUILD_K "-c", "k.rq.c", "-o", "k.o"

static void write_kernel(const char *before, const char *expression)
{
    write_file("k.rq.c",
               text(INCLUDE_KERNEL_H "#include <math.h>\n%s\n"
                                     "RQ_KERNEL void k(rq_index i, const double *restrict a, double *restrict b)\n"
                                     "{ const double x = a[i]; const float f = (float)x; b[i] = %s; (void)f; }\n",
                    before, expression));
}

static void assert_mode_is(const char *mode)
{
    assert_contains(run(program_path("runq"), "inspect", "k.o").out, text("--fp=%s", mode));
}

static const char *module_source(void)
{
    assert_succeeds(run(program_path("runq"), "inspect", "--extract", "parts", "k.o"));
    return read_file("parts/k.source.c", NULL);
}

static void a_mode_is_recorded_and_a_wrong_one_is_named(void **state)
{
    (void)state;
    assert_succeeds(quick_runq_cc("--fp=fast", BUILD_K));
    assert_mode_is("fast");
    assert_sum_is("135");
    assert_fails_with(quick_runq_cc("--fp=quick", BUILD_K), "--fp=quick is not known: use strict, contract or fast");
    assert_fails_with(quick_runq_cc("--fp=fast", "-ffp-contract=off", BUILD_K), "forbids what --fp=fast allows");
}

static void code_that_turns_fast_math_off_makes_a_fast_file_strict(void **state)
{
    (void)state;
    static const char *const wishes[] = {"#pragma GCC optimize(\"no-fast-math\")", "#pragma float_control(precise, on)",
                                         "__attribute__((optimize(\"no-associative-math\")))"};
    for (size_t k = 0; k < sizeof wishes / sizeof *wishes; k++) {
        write_kernel(text("%s\nstatic double lost(double x) { return (x + 1) - 1 - x; }", wishes[k]), "lost(x)");
        assert_succeeds(quick_runq_cc("--fp=fast", BUILD_K));
        assert_mode_is("strict");
        assert_succeeds(quick_runq_cc(BUILD_K));
        assert_mode_is("contract");
    }
}

static void only_a_strict_module_carries_the_functions(void **state)
{
    (void)state;
    write_kernel("", "exp(x)");
    assert_succeeds(quick_runq_cc(BUILD_K));
    assert_contains(module_source(), "= exp(x);");
    assert_null(strstr(module_source(), "rq_c_"));
    assert_succeeds(quick_runq_cc("--fp=strict", BUILD_K));
    assert_contains(module_source(), "= rq_c_own_exp(x);");
    assert_null(strstr(module_source(), "rq_c_own_sin"));
}

static void a_function_of_the_users_keeps_its_body(void **state)
{
    (void)state;
    write_file("k.rq.c", INCLUDE_KERNEL_H "static double erf(double x) { return 3 * x; }\n"
                                          "RQ_KERNEL void sum(rq_index i, double factor, rq_sum_f64 *total)\n"
                                          "{ rq_combine(total, factor * erf(i)); }\n");
    assert_succeeds(quick_runq_cc("--fp=strict", BUILD_K));
    assert_sum_is("405");
}

/* Inlined, these 256 calls would outlast the test. */
static void very_many_calls_stay_calls(void **state)
{
    (void)state;
    write_kernel("#define FOUR(name, inner) static double name(double x) { return inner(inner(inner(inner(x)))); }\n"
                 "FOUR(four, sin) FOUR(sixteen, four) FOUR(more, sixteen) FOUR(most, more)",
                 "most(x)");
    assert_succeeds(runq_cc("--target=none", BUILD_K));
    assert_succeeds(runq_cc("--target=none", "--fp=strict", BUILD_K));
    assert_contains(module_source(), "__attribute__((noinline)) double rq_c_own_sin(");
}

/* The compiler's report must have `vectorised` for each sum of functions, and not for one that is the C library's. */
static void check_vectorising(const char *compiler, const char *asking, const char *vectorised)
{
#ifndef __x86_64__
    skip_because("the test is for x86-64");
#endif
    need_program(compiler);
    setenv("CC", compiler, 1);
    static const char *const sums[] = {"exp(x) + log(x) + pow(x, x) + sin(x) + cos(x)",
                                       "expf(f) + logf(f) + powf(f, f) + sinf(f) + cosf(f)"};
    for (size_t k = 0; k < 4; k++) {
        write_kernel("", sums[k % 2]);
        assert_contains(runq_cc("--target=none", k < 2 ? "--fp=contract" : "--fp=strict", asking, BUILD_K).err,
                        vectorised);
    }
    write_kernel("", "exp(x) + erfc(x)");
    const outcome scalar = runq_cc("--target=none", asking, BUILD_K);
    assert_succeeds(scalar);
    assert_null(strstr(scalar.err, vectorised));
}

static void gcc_vectorises_loops_over_the_common_functions(void **state)
{
    (void)state;
    check_vectorising("gcc", "-fopt-info-vec-optimized", "loop vectorized using 32 byte vectors");
}

static void clang_vectorises_loops_over_the_common_functions(void **state)
{
    (void)state;
    check_vectorising("clang", "-Rpass=loop-vectorize", "vectorized loop");
}

static void unoptimised_functions_trap_only_where_c_does(void **state)
{
    (void)state;
#ifndef __x86_64__
    skip_because("few processors but x86-64 have floating-point traps");
#endif
    write_file("main.c", "#define _GNU_SOURCE\n#include \"k.rq.h\"\n#include <fenv.h>\n#include <stdlib.h>\n"
                         "int main(int count, char **words)\n{\n"
                         "    double x = atof(words[count - 1]), y;\n    rq_runner *runner;\n    rq_queue *queue;\n"
                         "    RQ_CHECK(rq_runner_create(NULL, &runner));\n"
                         "    RQ_CHECK(rq_queue_create(runner, 0, &queue));\n"
                         "    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);\n"
                         "    RQ_CHECK(k_launch(queue, rq_range1(1), &x, &y));\n"
                         "    rq_queue_destroy(queue);\n    rq_runner_destroy(runner);\n}\n");
    write_kernel("", "exp(-x * x) + log(x) + pow(0.5, x * x) + sin(x) + expf(1 / f)");
    static const char *const modes[] = {"--fp=contract", "--fp=strict"};
    for (size_t k = 0; k < 2; k++) {
        assert_succeeds(quick_runq_cc(modes[k], BUILD_K));
        link_program(C_COMPILER, "main.c", "k.o");
        assert_succeeds(run("./program", "1e30"));
        assert_succeeds(run("./program", "nan"));
        assert_int_not_equal(run("./program", "-1").status, 0);
        assert_int_not_equal(run("./program", "1e-3").status, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_sum(a_mode_is_recorded_and_a_wrong_one_is_named),
        test_in_new_folder(code_that_turns_fast_math_off_makes_a_fast_file_strict),
        test_in_new_folder(only_a_strict_module_carries_the_functions),
        test_in_new_folder(a_function_of_the_users_keeps_its_body),
        test_in_new_folder(very_many_calls_stay_calls),
        test_in_new_folder(gcc_vectorises_loops_over_the_common_functions),
        test_in_new_folder(clang_vectorises_loops_over_the_common_functions),
        test_in_new_folder(unoptimised_functions_trap_only_where_c_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
