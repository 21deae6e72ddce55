/* Flags, compilers and surroundings as build systems and sites give them. */
#include "project.h"

#include <stdlib.h>
#include <string.h>

#define BUILD_K "-c", "k.rq.c", "-o", "k.o"

/* Runs runq-cc with flags from a response file. */
static outcome build_with(const char *flags)
{
    write_file("flags", flags);
    return quick_runq_cc("@flags", BUILD_K);
}

static void a_flag_that_devices_would_not_follow_is_refused_in_every_spelling(void **state)
{
    (void)state;
    static const char *const flags[] = {"-fwrapv",
                                        "-fno-strict-overflow",
                                        "-ftrapv",
                                        "-fno-strict-aliasing",
                                        "-fsingle-precision-constant",
                                        "-fexec-charset=latin1",
                                        "-frounding-math",
                                        "-fms-extensions",
                                        "-mms-bitfields",
                                        "-fshort-wchar",
                                        "-fpack-struct=2",
                                        "-mfpmath=387",
                                        "-ftrivial-auto-var-init=zero"};
    static const char *const carriers[] = {"", "-Wp,-DA,", "-Xpreprocessor ", "-Xclang "};
    for (size_t k = 0; k < sizeof flags / sizeof *flags; k++) {
        for (size_t c = 0; c < sizeof carriers / sizeof *carriers; c++) {
            assert_fails_with(build_with(text("%s%s", carriers[c], flags[k])), text("error: %s would make", flags[k]));
        }
    }
    assert_fails_with(build_with("-fno-wrapv --wrapv"), "compute in an unsigned type");
    assert_fails_with(run("CC=cc -ftrapv", program_path("runq-cc"), BUILD_K), "-ftrapv would make");
    write_script("site-cc", "exec " C_COMPILER " -fshort-enums \"$@\"");
    assert_fails_with(run("CC=./site-cc", program_path("runq-cc"), BUILD_K), "acts as with -fshort-enums");
}

static void defaults_undone_flags_and_a_distributions_flags_are_accepted(void **state)
{
    (void)state;
    assert_succeeds(build_with("-fwrapv -fno-wrapv -fno-strict-aliasing -fstrict-aliasing -fno-short-enums -m64 "
                               "-fexec-charset=UTF-8 -fno-rounding-math -fsigned-bitfields -g -O2 -pipe -Wall "
                               "-Werror=format-security -Wp,-U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=2 -fexceptions -fPIE "
                               "-flto=auto -ffat-lto-objects -fstack-protector-strong -fasynchronous-unwind-tables "
                               "-march=nocona -mtune=generic -fno-plt -ffunction-sections -Wdate-time -isystem . "
                               "-fno-omit-frame-pointer -mno-omit-leaf-frame-pointer -Wno-unused-parameter -Werror"));
    assert_sum_is("135");
}

static void forbidding_contraction_makes_a_strict_module(void **state)
{
    (void)state;
    assert_succeeds(build_with("-ffp-contract=off"));
    assert_contains(run(program_path("runq"), "inspect", "k.o").out, "--fp=strict");
    assert_succeeds(build_with("-ffp-contract=off -ffp-contract=fast"));
    assert_contains(run(program_path("runq"), "inspect", "k.o").out, "--fp=contract");
    assert_fails_with(build_with("-ffp-contract=off --fp=contract"), "write --fp=strict");
}

static void instruction_sets_from_flags_or_a_wrapper_stay_out_of_the_lower_variants(void **state)
{
    (void)state;
#ifndef __x86_64__
    skip_because("the test is for x86-64");
#endif
    write_file("k.rq.c", INCLUDE_KERNEL_H "#if defined __SSE4_2__ != defined __AVX2__ || defined __AVX512VBMI__ || "
                                          "defined __POPCNT__ > defined __AVX2__ || defined __AES__\n"
                                          "#error leaked\n#endif\n" SUM_KERNEL);
    assert_succeeds(build_with("-msse4.2 -maes -Wp,-mavx512vbmi -march=icelake-server"));
    write_script("site-cc", "exec " C_COMPILER " -march=icelake-server -msse4.2 \"$@\"");
    assert_succeeds(run("CC=./site-cc", program_path("runq-cc"), "--target=none", "-O0", BUILD_K));
    assert_sum_is("135");
}

static void check_warnings(const char *flags)
{
    const char *code =
        INCLUDE_KERNEL_H "#include <math.h>\n#include <runq/runq.h>\n"
                         "static double none(void) { return M_PI; }\n"
                         "static double both(double a, double b) { return a + b; }\n"
                         "RQ_REDUCER(mine, double, none, both);\n"
                         "RQ_KERNEL void k(rq_block block, int *n, mine *m, rq_minloc_f64 *low)\n"
                         "{ RQ_EACH_THREAD(block, t) { rq_atomic_add(n, 1); mine_combine(m, (double)t);\n"
                         "                             rq_combine_at(low, (double)t, t); } }\n";
    write_file("k.rq.c", code);
    const outcome clean = build_with(flags);
    assert_string_equal(clean.err, "");
    assert_succeeds(clean);
    write_file("k.rq.c", text("%sRQ_KERNEL void same(rq_index i, double *x) { if (x[i] == x[0]) x[i]++; }\n", code));
    assert_fails_with(build_with(flags), "k.rq.c:10:");
}

static void gccs_warnings_are_for_the_users_code_alone(void **state)
{
    (void)state;
    need_program("gcc");
    setenv("CC", "gcc", 1);
    check_warnings("-Werror -Wall -Wextra -Wpedantic -Wfloat-equal -Wpadded -Wconversion -Wdeclaration-after-statement "
                   "-Wc++-compat -Wcast-align=strict -Wredundant-decls -Wstack-usage=600");
}

static void clangs_warnings_are_for_the_users_code_alone(void **state)
{
    (void)state;
    need_program("clang");
    setenv("CC", "clang", 1);
    const char *triple = run("clang", "-dumpmachine").out;
    check_warnings(text("-Werror -Weverything --target=%s", triple));
}

static void a_wrapper_may_add_libraries_to_every_link(void **state)
{
    (void)state;
    write_script("mpi-cc", "case \" $* \" in *' -c '* | *' -E '*) ;; *) set -- \"$@\" -lno-such-library ;; esac\n"
                           "exec " C_COMPILER " \"$@\"");
    setenv("CC", "./mpi-cc", 1);
    assert_succeeds(quick_runq_cc(BUILD_K));
    assert_sum_is("135");
}

static void response_files_nest_quote_and_count_as_dependencies(void **state)
{
    (void)state;
    write_file("k.rq.c", INCLUDE_KERNEL_H "RQ_KERNEL void sum(rq_index i, double factor, rq_sum_f64 *total)\n"
                                          "{ rq_combine(total, A + sizeof B); }\n");
    write_file("more flags", "-DB=\\\"x\\ y\\\"\r\n-Wp,-MMD,deps,-MP\r\n");
    assert_succeeds(build_with("'-DA=1 + 2'\n\"@more flags\""));
    assert_sum_is("70");
    assert_contains(read_file("deps", NULL), "k.o: k.rq.c");
    assert_contains(read_file("deps", NULL), "\nmore\\ flags:\n");
    assert_fails_with(build_with("@flags"), "includes itself");
}

static void a_forced_include_may_use_system_headers_and_devices_see_their_macros(void **state)
{
    (void)state;
    write_file("site.h", "#include <pthread.h>\n#include <errno.h>\n#include <sys/stat.h>\n"
                         "typedef struct { pthread_mutex_t lock; } host_only;\n"
                         "#ifdef ENOENT\n#define WIDTH (7000 + ENOENT)\n#else\n#define WIDTH 1\n#endif\n");
    write_file("k.rq.c", INCLUDE_KERNEL_H "RQ_KERNEL void sum(rq_index i, double factor, rq_sum_f64 *total)\n"
                                          "{ rq_combine(total, WIDTH); }\n");
    assert_succeeds(build_with("-include site.h"));
    assert_sum_is("70020");
    assert_contains(run("strings", "k.o").out, "7002.0");
}

static void a_missing_tmpdir_is_passed_over(void **state)
{
    (void)state;
    assert_succeeds(run("TMPDIR=gone", program_path("runq-cc"), "--target=none", "-O0", BUILD_K));
    assert_sum_is("135");
}

static void a_wrong_setting_is_named_before_plugins_are_looked_for(void **state)
{
    (void)state;
    write_file("site.conf", "\nplugin_pat = here\n");
    assert_fails_with(run("RUNQ_CONFIG=site.conf", program_path("runq-cc"), "-O0", BUILD_K), "site.conf:2");
    assert_succeeds(run("RUNQ_CONFIG=site.conf", program_path("runq-cc"), "--target=none", "-O0", BUILD_K));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_sum(a_flag_that_devices_would_not_follow_is_refused_in_every_spelling),
        test_with_sum(defaults_undone_flags_and_a_distributions_flags_are_accepted),
        test_with_sum(forbidding_contraction_makes_a_strict_module),
        test_with_sum(instruction_sets_from_flags_or_a_wrapper_stay_out_of_the_lower_variants),
        test_with_sum(gccs_warnings_are_for_the_users_code_alone),
        test_with_sum(clangs_warnings_are_for_the_users_code_alone),
        test_with_sum(a_wrapper_may_add_libraries_to_every_link),
        test_with_sum(response_files_nest_quote_and_count_as_dependencies),
        test_with_sum(a_forced_include_may_use_system_headers_and_devices_see_their_macros),
        test_with_sum(a_missing_tmpdir_is_passed_over),
        test_with_sum(a_wrong_setting_is_named_before_plugins_are_looked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
