/* Kernel files among the system's and the program's own headers, and what errors in them look like. */
#include "project.h"

#include <stdlib.h>
#include <string.h>

#define BUILD_K "-c", "k.rq.c", "-o", "k.o"

static const char all_headers[] =
    "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg stdatomic "
    "stdbool stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar wctype "
    "arpa/inet dirent dlfcn fcntl fnmatch glob grp iconv libgen netdb netinet/in poll pthread pwd regex sched "
    "semaphore spawn strings sys/mman sys/resource sys/select sys/socket sys/stat sys/time sys/types sys/uio "
    "sys/utsname sys/wait syslog termios unistd ";

static void check_every_header(const char *compiler)
{
    const char *code = INCLUDE_KERNEL_H;
    for (const char *name = all_headers; *name; name = strchr(name, ' ') + 1) {
        code = text("%s#include <%.*s.h>\n", code, (int)strcspn(name, " "), name);
    }
    write_file(
        "k.rq.c",
        text("%s#ifdef __x86_64__\n#include <x86intrin.h>\n#endif\n"
             "RQ_KERNEL void sum(rq_index i, double factor, rq_sum_f64 *total)\n"
             "{ assert(i < INT_MAX); rq_combine(total, fabs(factor * I) * i + strlen(\"\") + isnan(factor)); }\n",
             code));
    need_program(compiler);
    setenv("CC", compiler, 1);
    const outcome strict = quick_runq_cc("-Wall", "-Wextra", "-Werror", BUILD_K);
    assert_succeeds(strict);
    assert_string_equal(strict.err, "");
    assert_succeeds(runq_cc("--target=none", "-std=gnu17", "-D_GNU_SOURCE", "-D_FORTIFY_SOURCE=2", BUILD_K));
    assert_sum_is("135");
}

static void every_header_can_be_included_with_gcc(void **state)
{
    (void)state;
    check_every_header("gcc");
}

static void every_header_can_be_included_with_clang(void **state)
{
    (void)state;
    check_every_header("clang");
}

/* Standard C hides CLOCK_MONOTONIC, so the compiler objects to now(). */
static void a_header_may_hold_code_that_only_the_program_can_compile(void **state)
{
    (void)state;
    write_file("model.h", "#include <time.h>\n"
                          "static inline long now(void)\n"
                          "{ struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t); return t.tv_nsec; }\n"
                          "#if defined __SSE2__ || defined __AVX2__ || !defined __RUNQ__\n#define SCALE 2\n"
                          "#else\n#define SCALE 1\n#endif\n"
                          "static inline double scaled(double x) { return SCALE * x; }\n"
                          "static inline double broken(double x) { const int n = 1; n = 2; return x; }\n");
    const char *kernel = INCLUDE_KERNEL_H "#include \"model.h\"\n"
                                          "RQ_KERNEL void sum(rq_index i, double factor, rq_sum_f64 *total)\n"
                                          "{ rq_combine(total, %s(factor) * i); }\n";
    write_file("k.rq.c", text(kernel, "scaled"));
    assert_succeeds(quick_runq_cc("-mavx2", BUILD_K));
    assert_sum_is("135");

    write_file("k.rq.c", text(kernel, "broken"));
    assert_fails_with(quick_runq_cc(BUILD_K), "model.h:10:");
}

static void a_launcher_includes_the_systems_header_for_its_struct(void **state)
{
    (void)state;
    write_file("k.rq.c", INCLUDE_KERNEL_H
               "#include <time.h>\n" SUM_KERNEL
               "RQ_KERNEL void stamp(rq_index i, struct timespec when, long *x) { x[i] = when.tv_sec; }\n");
    assert_succeeds(quick_runq_cc(BUILD_K));
    assert_contains(read_file("k.rq.h", NULL), "/time.h\"\n");
    assert_sum_is("135");
}

static void an_error_shows_its_line_a_caret_and_the_calls_that_lead_to_it(void **state)
{
    (void)state;
    write_file("model.h", "#include <stdlib.h>\n"
                          "static int noise(int n)\n{\n\treturn n  /  2 + rand(); /* as written */\n}\n"
                          "static int step(int n) { return noise(n); }\n");
    write_file("k.rq.c",
               INCLUDE_KERNEL_H "#include \"model.h\"\nRQ_KERNEL void k(rq_index i, int *x) { x[i] = step(x[i]); }\n");
    const outcome result = quick_runq_cc(BUILD_K);
    assert_fails_with(result, "model.h:4: error: 'rand' is not defined");
    assert_contains(result.err, "\n    4 | \treturn n  /  2 + rand(); /* as written */\n"
                                "      | \t                 ^\n"
                                "model.h:6: note: 'step' uses 'noise' here\n"
                                "k.rq.c:3: note: kernel 'k' uses 'step' here\n");
}

/* 3 * (1/3 rounded) - 1 is zero unless it is fused. */
static void a_pragma_against_fusing_makes_the_file_strict(void **state)
{
    (void)state;
    write_file("k.rq.c", INCLUDE_KERNEL_H "RQ_KERNEL void sum(rq_index i, double factor, rq_sum_f64 *total) {\n"
                                          "#pragma STDC FP_CONTRACT OFF\n"
                                          "rq_combine(total, factor * (1.0 / 3) - 1); }\n");
    assert_succeeds(runq_cc("--target=none", BUILD_K));
    assert_contains(run(program_path("runq"), "inspect", "k.o").out, "--fp=strict");
    assert_sum_is("0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_new_folder(every_header_can_be_included_with_gcc),
        test_in_new_folder(every_header_can_be_included_with_clang),
        test_in_new_folder(a_header_may_hold_code_that_only_the_program_can_compile),
        test_in_new_folder(a_launcher_includes_the_systems_header_for_its_struct),
        test_in_new_folder(an_error_shows_its_line_a_caret_and_the_calls_that_lead_to_it),
        test_in_new_folder(a_pragma_against_fusing_makes_the_file_strict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
