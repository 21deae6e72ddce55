/* Kernel files as people save them give the same result as a clean one. */
#include "project.h"

#include <string.h>
#include <sys/stat.h>

static void line_endings_marks_tabs_and_accents_change_nothing(void **state)
{
    (void)state;
    write_file("factor.h", "\xef\xbb\xbf#define TIMES(a, b) \\\r\n\t((a) * (b))");
    write_file("k.rq.c", "\xef\xbb\xbf#include <runq/kernel.h>\r\n"
                         "#include \"factor.h\"\r\n"
                         "/* caf\xc3\xa9 in UTF-8, caf\xe9 in Latin-1, and l'apostrophe */\r\n"
                         "\f\r\n"
                         "RQ_KERNEL\tvoid\r\n"
                         "sum(\r\n"
                         "\trq_index i,\t// the index (\r\n"
                         "\tdouble /* a, b */ factor,\r\n"
                         "\trq_sum_f64*total)\r\n"
                         "{\r\n"
                         "\trq_combine(total, TIMES(factor, i));\r\n"
                         "}");
    assert_succeeds(quick_runq_cc("-c", "k.rq.c", "-o", "k.o"));
    assert_sum_is("135");
}

static void paths_hold_spaces_quotes_hyphens_and_what_a_shell_would_read(void **state)
{
    (void)state;
    const char *folder = "-my \"new\" run's $(x) #1 \\ \xc3\xa9";
    assert_int_equal(mkdir(folder, 0700), 0);
    write_file(text("%s/step.h", folder), "#pragma once\ntypedef struct step { double size; } step;\n");
    write_file(text("%s/2-d \"a\" b.rq.c", folder),
               INCLUDE_KERNEL_H "#include \"step.h\"\n" SUM_KERNEL
                                "RQ_KERNEL void walk(rq_index i, step by, double *x) { x[i] = by.size; }");
    assert_succeeds(run(text("TMPDIR=%s", folder), program_path("runq-cc"), "--target=none", "-O0", "-g", "-c",
                        text("./%s/2-d \"a\" b.rq.c", folder), "-o", "k.o"));
    write_file("k.rq.h", read_file("2-d \"a\" b.rq.h", NULL));
    assert_sum_is("135");
}

static void a_header_is_included_by_its_way_from_the_generated_one(void **state)
{
    (void)state;
    assert_int_equal(mkdir("include", 0700) || mkdir("out", 0700), 0);
    write_file("include/real.h", "#pragma once\ntypedef REAL real;\n");
    write_file("include/cell.h", "#pragma once\ntypedef struct { real mass; } cell;\n");
    write_file("include/unused.h", "#pragma once\ntypedef struct { int n; } unused;\n");
    write_file("k.rq.c", INCLUDE_KERNEL_H "#include <real.h>\n#include <cell.h>\n#include <unused.h>\n"
                                          "RQ_KERNEL void clear(rq_index i, cell *cells) { cells[i].mass = 0; }\n");
    assert_succeeds(quick_runq_cc("-I", "include", "-DREAL=float", "-c", "k.rq.c", "-o", "out/other.o"));
    const char *header = read_file("out/k.rq.h", NULL);
    assert_contains(header, "#include \"../include/real.h\"\n#include \"../include/cell.h\"\n");
    assert_null(strstr(header, "unused.h"));

    const char *include = text("-I%s", source_path("core/include"));
    write_file("main.c", "#include \"out/k.rq.h\"\n");
    assert_succeeds(run(C_COMPILER, include, "-DREAL=float", "-fsyntax-only", "main.c"));
    assert_contains(run(C_COMPILER, include, "-DREAL=double", "-fsyntax-only", "main.c").err,
                    "clear_cells_has_the_size_that_runq_cc_saw");
}

static void utf_16_is_named_as_the_cause(void **state)
{
    (void)state;
    write_bytes("k.rq.c", "\xff\xfe#\0i\0f\0", 8);
    const outcome result = quick_runq_cc("-c", "k.rq.c");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "k.rq.c:1: error: the file holds zero bytes, as UTF-16 text does");
}

static void a_file_with_no_kernel_builds_with_a_warning(void **state)
{
    (void)state;
    write_file("k.rq.c", "");
    const outcome result = quick_runq_cc("-c", "k.rq.c");
    assert_succeeds(result);
    assert_contains(result.err, "k.rq.c:1: warning: no function is marked RQ_KERNEL");
    assert_true(file_exists("k.rq.o") && file_exists("k.rq.h"));
}

static void helpers_may_be_inline_alone_or_have_names_that_glibc_takes(void **state)
{
    (void)state;
    write_file("k.rq.c", INCLUDE_KERNEL_H "#include <math.h>\n"
                                          "static const double gamma = 2, y1 = 1;\n"
                                          "inline double index(double x) { return gamma * x + y1; }\n"
                                          "RQ_KERNEL void sum(rq_index i, double factor, rq_sum_f64 *total)\n"
                                          "{ rq_combine(total, index(factor * i)); }\n");
    assert_succeeds(quick_runq_cc("-c", "k.rq.c", "-o", "k.o"));
    assert_sum_is("280");
}

/* The list of macros that the compiler has after `code`, each line starting with "#define". */
static const char *macros_of(const char *code, const char *folder)
{
    write_file("macros.c", code);
    const outcome result = run(C_COMPILER, "-std=c11", "-E", "-dM", text("-I%s", folder), "macros.c");
    assert_succeeds(result);
    return result.out;
}

static void each_macro_of_the_kernel_stub_is_a_macro_of_the_real_header(void **state)
{
    (void)state;
    const char *real = macros_of(INCLUDE_KERNEL_H, source_path("core/include"));
    for (const char *line = macros_of(INCLUDE_KERNEL_H, build_path(STUB_DIR)); *line; line = strchr(line, '\n') + 1) {
        const char *start = text("%.*s", 8 + (int)strcspn(line + 8, " ("), line);
        if (!strstr(real, text("%s ", start)) && !strstr(real, text("%s(", start))) {
            fail_msg("only the stubs have %s", start);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_new_folder(line_endings_marks_tabs_and_accents_change_nothing),
        test_in_new_folder(paths_hold_spaces_quotes_hyphens_and_what_a_shell_would_read),
        test_in_new_folder(a_header_is_included_by_its_way_from_the_generated_one),
        test_in_new_folder(utf_16_is_named_as_the_cause),
        test_in_new_folder(a_file_with_no_kernel_builds_with_a_warning),
        test_in_new_folder(helpers_may_be_inline_alone_or_have_names_that_glibc_takes),
        test_in_new_folder(each_macro_of_the_kernel_stub_is_a_macro_of_the_real_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
