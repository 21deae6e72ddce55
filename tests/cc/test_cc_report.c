/* What --report says. tests/language judges the results of vector rounds. */
#include "project.h"

#include <stdlib.h>
#include <string.h>

#define BUILD_K "--target=none", "-c", "k.rq.c", "-o", "k.o"

static const char kernels[] = INCLUDE_KERNEL_H
    "RQ_KERNEL void twice(rq_index i, float *x) { x[i] *= 2; }\n"
    "RQ_KERNEL void pairs(rq_index i, int n, const float *restrict x, float *restrict y) {\n"
    "    float sum = 0;\n"
    "    for (int j = 0; j < n && sum < 9; j++) if (x[j] > x[i]) sum += x[j + n] * x[i];\n"
    "    y[i] = sum; }\n"
    "RQ_KERNEL void rows(rq_index i, int n, const float *restrict x, float *restrict y) {\n"
    "    float sum = 0;\n"
    "    for (int j = 0; j < n; j++)\n"
    "        sum += x[i * n + j];\n" /* Line 10 */
    "    y[i] = sum; }\n"
    "RQ_KERNEL void counts(rq_index i, int *x) {\n"
    "    rq_atomic_add(x, (int)i); }\n"
    "RQ_KERNEL void tiles(rq_block block, int n, const float *restrict x, float *restrict y) {\n"
    "    RQ_EACH_THREAD(block, t) for (int j = 0; j < n && y[t] < 9; j++) y[t] += x[j]; }\n"
    "RQ_KERNEL void turns(rq_block block, int n, const float *restrict x, float *restrict y) {\n"
    "    if (!RQ_ON_DEVICE)\n"
    "        RQ_EACH_THREAD(block, t) for (int j = 0; j < n && y[t] < 9; j++) y[t + 1] += y[t] * x[j]; }\n"
    "RQ_KERNEL void near(rq_index i, int n, const int *list, const float *restrict x, float *restrict y) {\n"
    "    float sum = 0;\n" /* Line 20 */
    "    for (int j = 0; j < n; j++) { float d = x[i] - x[list[j * n + i]]; sum += d / (d * d + 1); }\n"
    "    y[i] = sum; }\n"
    "RQ_KERNEL void strides(rq_block block, int n, const float *restrict x, float *restrict y) {\n"
    "    RQ_EACH_THREAD(block, t) for (rq_index k = t; k < n; k += block.size) y[t] += x[k];\n"
    "    RQ_EACH_THREAD(block, t) for (int k = 0; k < n; k++) y[t] += x[t / 32 * n + k] * x[k * n + t % 32]; }\n"
    "RQ_KERNEL void sparse(rq_block block, int n, const int *list, const float *restrict x, float *restrict y) {\n"
    "    RQ_EACH_THREAD(block, t) for (int k = (int)t; k < n; k += 32) y[t] += x[k] * x[list[k]]; }\n"
    "RQ_KERNEL void clamp(rq_index i, float *x) { x[i] = __builtin_fminf(x[i], 2); }\n"
    "RQ_KERNEL void lattice(rq_index i, int n, const float *restrict x, float *restrict y) {\n"
    "    float own[19], sum = 0;\n" /* Line 30 */
    "    for (int q = 0; q < 19; q++) sum += own[q] = x[q * n + i];\n"
    "    for (int q = 0; q < 19; q++) y[q * n + i] = own[q] / sum; }\n";

static void check_report(const char *compiler)
{
#ifndef __x86_64__
    skip_because("only on x86-64 does host code have vector rounds");
#endif
    need_program(compiler);
    write_file("k.rq.c", kernels);
    const outcome result = run(text("CC=%s", compiler), program_path("runq-cc"), "--report", BUILD_K);
    assert_succeeds(result);
    assert_contains(result.out, "k.rq.c:2: twice is vectorised\n"
                                "k.rq.c:3: pairs is vectorised\n"
                                "k.rq.c:7: rows is not vectorised: k.rq.c:10: neighbouring iterations do not touch");
    assert_contains(result.out, "k.rq.c:12: counts is not vectorised: k.rq.c:13: ");
    assert_contains(result.out, "k.rq.c:15: a thread loop of tiles is vectorised\n"
                                "k.rq.c:18: a thread loop of turns is not vectorised: k.rq.c:17: this may count on");
    assert_contains(result.out, "k.rq.c:19: near is vectorised\n"
                                "k.rq.c:24: a thread loop of strides is vectorised\n"
                                "k.rq.c:25: a thread loop of strides is vectorised\n"
                                "k.rq.c:27: a thread loop of sparse is vectorised\n"
                                "k.rq.c:28: clamp is vectorised\n"
                                "k.rq.c:29: lattice is vectorised\n");
}

static void gcc_tells_which_line_stopped_a_kernel(void **state)
{
    (void)state;
    check_report("gcc");
}

static void clang_tells_which_line_stopped_a_kernel(void **state)
{
    (void)state;
    check_report("clang");
}

static void what_the_compiler_leaves_scalar_is_not_called_vectorised(void **state)
{
    (void)state;
    need_program("gcc");
    write_file("k.rq.c", text("%.*s", (int)(strstr(kernels, "RQ_KERNEL void rows") - kernels), kernels));
    static const char *const flags[] = {"-O0", "-fno-tree-loop-vectorize"};
    for (size_t k = 0; k < sizeof flags / sizeof *flags; k++) {
        const outcome result = run("CC=gcc", program_path("runq-cc"), "--report", flags[k], BUILD_K);
        assert_contains(result.out, "twice is not vectorised");
        assert_contains(result.out, "pairs is not vectorised");
    }
}

static void code_for_a_debugger_stays_as_it_was_written(void **state)
{
    (void)state;
#ifndef __x86_64__
    skip_because("only on x86-64 does host code have vector rounds");
#endif
    need_program("gcc");
    write_file("k.rq.c", text("%.*s", (int)(strstr(kernels, "RQ_KERNEL void rows") - kernels), kernels));
    assert_contains(run("CC=gcc", program_path("runq-cc"), "--report", "-g", BUILD_K).out, "pairs is not vectorised");
    assert_contains(run("CC=gcc", program_path("runq-cc"), "--report", "-g", "-O2", BUILD_K).out,
                    "pairs is vectorised");
}

static void a_report_leaves_the_object_as_it_is(void **state)
{
    (void)state;
    assert_string_equal(quick_runq_cc("-g", BUILD_K).out, "");
    assert_succeeds(run("cp", "k.o", "quiet.o"));
    assert_contains(quick_runq_cc("-g", "--report", BUILD_K).out, "k.rq.c:2: sum is ");
    assert_succeeds(run("cmp", "k.o", "quiet.o"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_new_folder(gcc_tells_which_line_stopped_a_kernel),
        test_in_new_folder(clang_tells_which_line_stopped_a_kernel),
        test_in_new_folder(what_the_compiler_leaves_scalar_is_not_called_vectorised),
        test_in_new_folder(code_for_a_debugger_stays_as_it_was_written),
        test_with_sum(a_report_leaves_the_object_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
