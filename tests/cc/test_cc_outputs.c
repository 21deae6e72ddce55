/* The command line, and the object and header that it gives. */
#include "project.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WARNINGS "-Werror", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Wcast-qual"

static void the_same_input_gives_the_same_bytes(void **state)
{
    (void)state;
    assert_succeeds(quick_runq_cc("-g", "-c", "k.rq.c", "-o", "first.o"));
    const char *header = read_file("k.rq.h", NULL);
    assert_succeeds(quick_runq_cc("-g", "-c", "k.rq.c", "-o", "second.o"));
    assert_succeeds(run("cmp", "first.o", "second.o"));
    assert_string_equal(read_file("k.rq.h", NULL), header);
}

static void a_prefix_map_gives_the_same_bytes_in_any_folder(void **state)
{
    (void)state;
    const char *folders[] = {scratch_folder(), scratch_folder()};
    for (int k = 0; k < 2; k++) {
        const char *file = text("%s/k.rq.c", folders[k]);
        write_file(file, INCLUDE_KERNEL_H "RQ_KERNEL void name(rq_index i, char *c) { *c = __FILE__[i]; }\n");
        assert_succeeds(quick_runq_cc(text("-ffile-prefix-map=%s=.", folders[k]), text("-I%s", folders[k]), "-c", file,
                                      "-o", text("%s/k.o", folders[k])));
    }
    assert_succeeds(run("diff", "--recursive", folders[0], folders[1]));
}

static void the_object_has_one_hidden_symbol_links_twice_and_has_no_executable_stack(void **state)
{
    (void)state;
    write_file("k.rq.c", INCLUDE_KERNEL_H "const int shared = 1;\nint helper(void) { return 2; }\n" SUM_KERNEL);
    assert_succeeds(quick_runq_cc("-flto", "-fcommon", "-c", "k.rq.c", "-o", "k.o"));
    const char *symbols = run("nm", "--extern-only", "--defined-only", "k.o").out;
    assert_int_equal(occurrences(symbols, "\n"), 1);
    assert_contains(symbols, " D rq_module_k_");
    assert_contains(run("readelf", "--symbols", "--wide", "k.o").out, "GLOBAL HIDDEN");

    write_file("main.c", sum_program);
    link_program(C_COMPILER, "main.c", "k.o", "k.o");
    assert_string_equal(run("./program").out, "135");
    const char *stack = strstr(run("readelf", "--segments", "--wide", "program").out, "GNU_STACK");
    assert_contains(text("%.*s", (int)strcspn(stack, "\n"), stack), " RW ");
}

static void the_header_is_quiet_in_c99_and_in_cpp(void **state)
{
    (void)state;
    const char *include = text("-I%s", source_path("core/include"));
    write_file("pair.h", "#pragma once\ntypedef struct { float a, b; } pair;\nenum way { UP, DOWN };\n" INCLUDE_KERNEL_H
                         "static inline void count(long *restrict n) { rq_atomic_add(n, 1); }\n");
    write_file("k.rq.c", INCLUDE_KERNEL_H "#include \"pair.h\"\n" SUM_KERNEL "struct secret;\n"
                                          "RQ_KERNEL void none(rq_index i) {}\n"
                                          "RQ_KERNEL void all(rq_block b, pair class, enum way queue, _Bool errno,\n"
                                          "  const pair *restrict *restrict pair, struct secret *s, volatile int v,\n"
                                          "  const volatile size_t m[][2][3], rq_exact_sum *e, RQ_LOCAL int *l) {}\n");
    assert_succeeds(quick_runq_cc("-c", "k.rq.c", "-o", "k.o"));
    write_file("main.c", text("#include <errno.h>\n#include \"k.rq.h\"\n%s", sum_program));
    assert_succeeds(run(C_COMPILER, "-std=c99", WARNINGS, include, "-fsyntax-only", "main.c"));
    need_program("c++");
    assert_succeeds(run("c++", "-x", "c++", "-std=c++11", WARNINGS, include, "-c", "main.c"));
    link_program(C_COMPILER, "main.o", "k.o");
    assert_string_equal(run("./program").out, "135");
}

static void a_warning_shows_once_and_runqs_own_code_gives_none(void **state)
{
    (void)state;
    write_file("k.rq.c", INCLUDE_KERNEL_H "RQ_KERNEL void k(rq_index i, int *x) { int idle; x[i] = 0; }\n");
    const outcome result = quick_runq_cc(WARNINGS, "-Wno-error", "-c", "k.rq.c");
    assert_succeeds(result);
    assert_contains(result.err, "k.rq.c:2:");
    assert_int_equal(occurrences(result.err, "warning:"), 1);
}

static void fast_math_and_march_do_not_reach_the_compiler(void **state)
{
    (void)state;
    /* 2^53 + 1 rounds to 2^53, unless the sum is reassociated. */
    write_file("k.rq.c", INCLUDE_KERNEL_H "RQ_KERNEL void sum(rq_index i, double factor, rq_sum_f64 *total)\n"
                                          "{ rq_combine(total, (factor / 3 + 0x1p53) - 0x1p53); }\n");
    assert_succeeds(runq_cc("--target=none", "-Ofast", "-ffast-math", "-march=no-such", "-c", "k.rq.c", "-o", "k.o"));
    assert_sum_is("0");
}

static void cc_may_be_clang_behind_another_program(void **state)
{
    (void)state;
    need_program("clang");
    setenv("CC", " env  clang -pipe ", 1);
    const outcome result = quick_runq_cc("-Wall", "-g", "-c", "k.rq.c", "-o", "k.o");
    assert_succeeds(result);
    assert_string_equal(result.err, "");
    assert_sum_is("135");
}

static void gdb_stops_on_a_kernels_line_and_prints_its_variables(void **state)
{
    (void)state;
    need_program("gdb");
    write_file("k.rq.c", INCLUDE_KERNEL_H
               "RQ_KERNEL void sum(rq_index i, double factor, rq_sum_f64 *total)\n"
               "{ struct cell { int count; double new; } c = {.new = 4.5}; int n = 2;\n"
               "  double (*row)[n] = (double (*)[n])&c.new; const double exp = ({ c.count++; row[0][0] + 1; });\n"
               "  rq_combine(total, factor * i + exp - 5.5); }\n");
    assert_succeeds(quick_runq_cc("-g", "-c", "k.rq.c", "-o", "k.o"));
    assert_sum_is("135");
    const outcome result = run("gdb", "-nx", "-batch", "-ex", "break k.rq.c:5", "-ex", "run", "-ex", "print c", "-ex",
                               "print exp", "./program");
    if (strstr(result.err, "ptrace")) {
        skip_because("gdb may not trace here");
    }
    assert_contains(result.out, "factor=3");
    assert_contains(result.out, "rq_combine(total, factor * i + exp - 5.5);");
    assert_contains(result.out, "$1 = {count = 1, new = 4.5}\n$2 = 5.5\n");
}

static void a_cast_to_volatile_reaches_the_devices(void **state)
{
    (void)state;
    write_file("k.rq.c", INCLUDE_KERNEL_H
               "typedef struct gate { long open; } gate;\n"
               "RQ_KERNEL void wait(rq_index i, int *flag, void *door, float *level, const double *sum)\n"
               "{ while (!*(volatile int *)flag || !((volatile gate *)door)->open) {}\n"
               "  ((volatile float *)level)[i] = 1;\n"
               "  for (gate now = {0}; !now.open;) now = *(volatile gate *)door;\n"
               "  double seen;\n"
               "  do {\n#pragma omp atomic read\n seen = *sum; } while (seen < 1); }\n");
    assert_succeeds(quick_runq_cc("-c", "k.rq.c", "-o", "k.o"));
    assert_succeeds(run(program_path("runq"), "inspect", "--extract", ".", "k.o"));
    const char *source = run("cat", "k.source.c").out;
    assert_contains(source, "*(volatile int *)flag");
    assert_contains(source, "(volatile struct rq_tag_gate *)door");
    assert_contains(source, "((volatile float *)level)[i]");
    assert_contains(source, "*(const volatile double *)sum");
    assert_contains(source, "rq_c_copy_volatile((volatile void *)&rq_value");
}

static void the_sanitizers_see_into_kernels(void **state)
{
    (void)state;
    write_file("k.rq.c", INCLUDE_KERNEL_H "const double table[4] = {1};\n"
                                          "RQ_KERNEL void sum(rq_index i, double factor, rq_sum_f64 *total)\n"
                                          "{ rq_combine(total, table[i % 5]); }\n");
    assert_succeeds(quick_runq_cc("-g", "-fsanitize=bounds", "-c", "k.rq.c", "-o", "k.o"));
    write_file("main.c", sum_program);
    link_program(C_COMPILER, "-fsanitize=bounds", "main.c", "k.o");
    assert_contains(run("./program").err, "k.rq.c:4:");
}

static void address_sanitizer_names_the_line_of_an_overrun(void **state)
{
    (void)state;
    write_file("k.rq.c", INCLUDE_KERNEL_H "static double at(const double *row, rq_index k)\n{\n"
                                          "    return 1 +\n           row[k];\n}\n"
                                          "RQ_KERNEL void sum(rq_index i, double factor, rq_sum_f64 *total)\n"
                                          "{ double row[4] = {factor}; rq_combine(total, at(row, i % 5)); }\n");
    assert_succeeds(quick_runq_cc("-g", "-fsanitize=address", "-c", "k.rq.c", "-o", "k.o"));
    write_file("main.c", sum_program);
    link_program(C_COMPILER, "-fsanitize=address", "main.c", "k.o");
    const outcome result = run("./program");
    assert_contains(result.err, "k.rq.c:5");
    assert_contains(result.err, "'row"); /* clang adds to the name when it inlines */
}

static void the_dependency_file_is_spelled_for_make(void **state)
{
    (void)state;
    write_file("my $5 #1.h", "#define ONLY_A_MACRO\n");
    write_file("k.rq.c", "#include \"my $5 #1.h\"\n" INCLUDE_KERNEL_H SUM_KERNEL);
    assert_succeeds(quick_runq_cc("-MD", "-MP", "-c", "k.rq.c", "-o", "my k.o"));
    const char *rule = read_file("my k.d", NULL);
    assert_contains(rule, "my\\ k.o: k.rq.c \\\n");
    assert_contains(rule, "\n my\\ $$5\\ \\#1.h \\\n");
    assert_contains(rule, "\nmy\\ $$5\\ \\#1.h:\n");
}

static void assert_misuse(outcome result, const char *message)
{
    assert_int_equal(result.status, 1);
    assert_contains(result.err, message);
    assert_string_equal(run("ls", "-A").out, "k.rq.c\n");
    assert_string_equal(read_file("k.rq.c", NULL), INCLUDE_KERNEL_H SUM_KERNEL);
}

static void a_wrong_command_line_is_explained_and_loses_nothing(void **state)
{
    (void)state;
    assert_misuse(runq_cc("-c"), "no kernel file");
    assert_misuse(runq_cc("-c", "missing.rq.c"), "cannot read 'missing.rq.c': No such file");
    assert_misuse(runq_cc("-c", "k.rq.c", "other.rq.c"), "one kernel file at a time");
    assert_misuse(runq_cc("-c", "k.rq.c", "-o"), "-o needs a value");
    assert_misuse(runq_cc("-c", "k.rq.c", "-o", "./k.rq.c"), "would replace a source file");
    assert_misuse(runq_cc("-c", "k.rq.c", "-o", "k.rq.h"), "would both be");
    assert_misuse(runq_cc("-c", "k.rq.c", "-o", "."), "not a regular file");
    assert_misuse(runq_cc("-c", "k.rq.c", "-o", "missing/k.o"), "cannot find the folder of 'missing/k.o'");
    assert_misuse(runq_cc("-c", "k.rq.c", "--fp=loose"), "use strict, contract or fast");
    assert_misuse(runq_cc("-c", "k.rq.c", "--prefix=a-b"), "cannot start a C name");
    assert_misuse(runq_cc("-c", "k.rq.c", "-fshort-enums"), "differ from the devices'");
    assert_misuse(runq_cc("-c", "k.rq.c", "--no-such-flag"), "no-such-flag");
    assert_misuse(run("CC=./no-cc", program_path("runq-cc"), "-c", "k.rq.c"), "cannot run './no-cc'");
    assert_misuse(runq_cc("-c", "k.rq.c", "@missing"), "cannot read 'missing'");
    assert_contains(runq_cc("--help").out, "usage: runq-cc");
}

static void with_no_header_a_struct_may_be_the_files_own(void **state)
{
    (void)state;
    write_file("k.rq.c", INCLUDE_KERNEL_H "struct pair { short tag; float parts[2]; };\n"
                                          "RQ_KERNEL void mark(rq_index i, struct pair *p) { p[i].tag = 1; }\n");
    assert_fails_with(quick_runq_cc("-c", "k.rq.c", "-o", "k.o"), "define the struct in a header");
    assert_succeeds(quick_runq_cc("--no-header", "-c", "k.rq.c", "-o", "k.o"));
    assert_false(file_exists("k.rq.h"));
    const char *bindings = run("grep", "--text", "--only-matching", "{\"structs\":[[:print:]]*", "k.o").out;
    assert_string_equal(bindings,
                        "{\"structs\":{\"1\":{\"name\":\"pair\",\"size\":12,\"alignment\":4,\"members\":["
                        "{\"name\":\"tag\",\"offset\":0,\"class\":3,\"size\":2,\"bits\":0,\"shape\":[]},"
                        "{\"name\":\"parts\",\"offset\":4,\"class\":5,\"size\":4,\"bits\":0,\"shape\":[2]}]}},"
                        "\"parameters\":[{\"kernel\":\"mark\",\"name\":\"p\",\"struct\":1,"
                        "\"touches_each_item\":true}]}\n");
}

static void a_cast_pointer_gets_the_barrier_that_its_type_would_spare(void **state)
{
    (void)state;
    write_file("k.rq.c",
               INCLUDE_KERNEL_H "static float first_of(const int *n) { return *(const float *)n; }\n"
                                "#define SPREAD(name, read) RQ_KERNEL void name(rq_block b, const int *n, float *out) "
                                "{ const float name##_value = read; RQ_EACH_THREAD(b, t) { out[t] = name##_value; } }\n"
                                "SPREAD(plain, *n) SPREAD(cast, *(const float *)n) SPREAD(helped, first_of(n))\n");
    assert_succeeds(quick_runq_cc("-c", "k.rq.c", "-o", "k.o"));
    assert_succeeds(run(program_path("runq"), "inspect", "--extract", ".", "k.o"));
    const char *source = read_file("k.source.c", NULL);
    assert_contains(source, "plain_value = (float)*n; RQ_EACH_THREAD");
    assert_contains(source, "cast_value = *(const float *)n; rq_block_barrier(b);");
    assert_contains(source, "helped_value = first_of(n); rq_block_barrier(b);");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_sum(the_same_input_gives_the_same_bytes),
        test_with_sum(a_prefix_map_gives_the_same_bytes_in_any_folder),
        test_with_sum(the_object_has_one_hidden_symbol_links_twice_and_has_no_executable_stack),
        test_in_new_folder(with_no_header_a_struct_may_be_the_files_own),
        test_with_sum(the_header_is_quiet_in_c99_and_in_cpp),
        test_with_sum(a_warning_shows_once_and_runqs_own_code_gives_none),
        test_with_sum(fast_math_and_march_do_not_reach_the_compiler),
        test_with_sum(cc_may_be_clang_behind_another_program),
        test_in_new_folder(address_sanitizer_names_the_line_of_an_overrun),
        test_with_sum(gdb_stops_on_a_kernels_line_and_prints_its_variables),
        test_in_new_folder(a_cast_pointer_gets_the_barrier_that_its_type_would_spare),
        test_with_sum(a_cast_to_volatile_reaches_the_devices),
        test_with_sum(the_sanitizers_see_into_kernels),
        test_with_sum(the_dependency_file_is_spelled_for_make),
        test_with_sum(a_wrong_command_line_is_explained_and_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
