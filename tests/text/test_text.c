/* File names, kernel names and flags stay text wherever they are written. Each test ends by using what was written. */
#include "json_check.h"
#include "project.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What means something to C, Fortran, JSON, printf, the assembler, a shell or a terminal. It may be a file's name. */
#define ODD "a\"b\\n'c %s%n $(touch x)`touch x` ?\?! &#*\t\x1b[2J\xc3\xa9"

#define runq(...) run(program_path("runq"), __VA_ARGS__)

static const char step_header[] = "#pragma once\ntypedef struct step { double size; } step;\n";
static const char kernels[] = INCLUDE_KERNEL_H
    "#include \"step.h\"\n" SUM_KERNEL "RQ_KERNEL void walk(rq_index i, step by, double *x) { x[i] = by.size; }";

static void assert_files_are(const char *folder, const char *listing)
{
    assert_string_equal(run("LC_ALL=C", "ls", "-A", "--", folder).out, listing);
}

/* In the generated C, the folder and the slash after it would end a comment, and the question marks be a trigraph. */
static void a_path_stays_text_in_c_and_in_the_assemblers_input(void **state)
{
    (void)state;
    const char *folder = ODD "*", *file = ODD "*/?\?" ODD ".rq.c";
    assert_int_equal(mkdir(folder, 0700), 0);
    write_file(text("%s/step.h", folder), step_header);
    write_file(file, kernels);
    assert_succeeds(
        run(text("TMPDIR=%s", folder), program_path("runq-cc"), "--target=none", "-O0", "-g", "-c", file, "-o", "k.o"));
    assert_int_equal(rename("?\?" ODD ".rq.h", "k.rq.h"), 0);
    write_file("main.c", sum_program);
    link_program(C_COMPILER, "-std=c11", "main.c", "k.o");
    assert_string_equal(run("./program").out, "135");
    assert_false(file_exists("x"));
    assert_true(json_holds(runq("inspect", "--json", "program").out, "?\?" ODD));
    assert_true(is_printable(runq("inspect", "program").out));
}

static void a_path_that_c_cannot_include_is_refused(void **state)
{
    (void)state;
    static const char *const names[] = {"a\n#error.rq.c", "a\r#error.rq.c", "a\">.rq.c"};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
        write_file(names[k], INCLUDE_KERNEL_H SUM_KERNEL);
        assert_contains(quick_runq_cc("-c", names[k]).err, "error: C cannot include");
        assert_int_equal(unlink(names[k]), 0);
        assert_files_are(".", "");
    }
}

static void names_stay_text_in_fortran(void **state)
{
    (void)state;
    need_program("gfortran");
    write_file("a'\"!&.rq.c",
               INCLUDE_KERNEL_H "RQ_KERNEL void end(rq_index i, int function, int status, int a$b, int _c,"
                                " int X, int x, int c_int, int a_____rq, int caf\xc3\xa9) {}\n");
    assert_succeeds(quick_runq_cc("--fortran", "-c", "a'\"!&.rq.c"));
    assert_succeeds(
        run("gfortran", "-std=f2018", "-fsyntax-only", source_path("core/include/runq/runq.f90"), "a'\"!&.rq.f90"));
    assert_true(file_exists("a_____rq.mod"));
}

static void a_kernels_name_and_a_prefix_must_be_plain(void **state)
{
    (void)state;
    static const char *const names[] = {"a$b", "caf\xc3\xa9", "a\\u00e9"};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
        write_file("k.rq.c", text(INCLUDE_KERNEL_H "RQ_KERNEL void %s(rq_index i) {}\n", names[k]));
        assert_contains(quick_runq_cc("-c", "k.rq.c").err, "needs a name of ASCII letters, digits and underscores");
    }
    assert_contains(quick_runq_cc("--prefix=a;int b", "-c", "k.rq.c").err, "cannot start a C name");
    assert_files_are(".", "k.rq.c\n");
}

static void flags_reach_the_compiler_as_they_were_given(void **state)
{
    (void)state;
    const char *flag = "-DUNUSED=a  b;touch x|$(touch x)`touch x`>x * '\\\\' \"%s\"", *compiler = "./my $(cc);cc";
    write_file(compiler, "#!/bin/sh\nprintf '[%s]' \"$@\" >>words\nexec " C_COMPILER " \"$@\"\n");
    assert_int_equal(chmod(compiler, 0700), 0);
    write_file("k.rq.c", INCLUDE_KERNEL_H SUM_KERNEL);
    assert_succeeds(run(text("CC=%s", compiler), program_path("runq-cc"), "--target=none", "-O0", flag, "-I", ODD, "-c",
                        "k.rq.c", "-o", "@k.o"));
    assert_contains(read_file("words", NULL), text("[%s][-I][%s]", flag, ODD));
    assert_contains(run("CC=cc;touch x", program_path("runq-cc"), "-c", "k.rq.c").err, "cc;touch");
    assert_files_are(".", "@k.o\nk.rq.c\nmy $(cc);cc\nwords\n");
}

/* Whether make would rebuild k.o, if this file were newer than it. */
static bool is_rebuilt_for(const char *changed)
{
    const struct timespec future[] = {{.tv_sec = 4000000000}, {.tv_sec = 4000000000}}, past[2] = {{.tv_sec = 1}};
    assert_int_equal(utimensat(AT_FDCWD, changed, future, 0), 0);
    const int status = run("MAKEFLAGS=", "make", "--question", "k.o").status;
    assert_int_equal(utimensat(AT_FDCWD, changed, past, 0), 0);
    assert_in_range(status, 0, 1);
    return status == 1;
}

static void make_reads_each_dependency_as_one_file(void **state)
{
    (void)state;
    need_program("make");
    static const char *const headers[] = {"a b.h",   "a:b.h",         "a|b.h",     "a\\ b.h",
                                          "a\\#b.h", "$(error no).h", "x!=touch x"};
    const char *includes = "";
    for (size_t k = 0; k < sizeof headers / sizeof *headers; k++) {
        write_file(headers[k], "");
        includes = text("%s#include \"%s\"\n", includes, headers[k]);
    }
    write_file("n=1.rq.c", includes);
    write_file("Makefile", "k.o:\n\ttouch k.o\ninclude k.d\n");
    assert_succeeds(quick_runq_cc("-MD", "-MP", "-c", "n=1.rq.c", "-o", "k.o"));
    assert_false(is_rebuilt_for("Makefile"));
    assert_true(is_rebuilt_for("n=1.rq.c"));
    for (size_t k = 0; k < sizeof headers / sizeof *headers; k++) {
        assert_true(is_rebuilt_for(headers[k]));
    }
    assert_false(file_exists("x"));
}

static void a_dependency_that_make_would_run_is_refused(void **state)
{
    (void)state;
    write_file("a;touch x", "");
    write_file("k.rq.c", "#include \"a;touch x\"\n");
    assert_contains(quick_runq_cc("-MD", "-c", "k.rq.c").err, "a dependency file cannot name 'a;touch x'");
    assert_files_are(".", "a;touch x\nk.rq.c\n");
}

static void paths_targets_and_requests_stay_text_in_json_and_in_extracted_names(void **state)
{
    (void)state;
    assert_int_equal(mkdir(ODD "\n", 0700), 0);
    assert_int_equal(symlink(build_path("tests/cc/plugins/librunq_mock.so"), ODD "\n/librunq_mock.so"), 0);
    const char *plugins = "RUNQ_PLUGIN_PATH=" ODD "\n/";
    assert_true(json_holds(run(plugins, program_path("runq"), "info", "--json").out, ODD "\n/librunq_mock.so"));
    assert_true(is_printable(run(plugins, program_path("runq"), "info").out));
    const char *request = "RUNQ_BACKEND=\xff" ODD;
    assert_true(json_holds(run(request, program_path("runq"), "info", "--json").out, "?" ODD));

    write_file("-$(x).rq.c", INCLUDE_KERNEL_H SUM_KERNEL);
    assert_succeeds(run(plugins, program_path("runq-cc"), "-O0", "--target=mock:good/../../\"%n", "-c", "./-$(x).rq.c",
                        "-o", "k.o"));
    const outcome result = runq("inspect", "--json", "--extract", ODD, "k.o");
    assert_true(json_holds(result.out, "good/../../\"%n") && json_holds(result.out, ODD "/___x_.good"));
    assert_files_are(ODD, "___x_.good_.._..___n.bin\n___x_.source.c\n");
}

static void a_region_stays_text_in_the_timeline(void **state)
{
    (void)state;
    write_file("main.c", "#include <runq/runq.h>\n"
                         "int main(int count, char **words)\n"
                         "{\n"
                         "    rq_runner *runner;\n"
                         "    RQ_CHECK(rq_runner_create(NULL, &runner));\n"
                         "    rq_region_begin(runner, words[count - 1]);\n"
                         "    rq_region_end(runner);\n"
                         "    rq_runner_destroy(runner);\n"
                         "}\n");
    link_program(C_COMPILER, "main.c");
    assert_succeeds(run("RUNQ_PROFILE=" ODD ".json", "./program", ODD "\n\xed\xa0\x80\"}]"));
    assert_true(json_holds(read_file(ODD ".json", NULL), ODD "\n?\?\?\"}]"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_new_folder(a_path_stays_text_in_c_and_in_the_assemblers_input),
        test_in_new_folder(a_path_that_c_cannot_include_is_refused),
        test_in_new_folder(names_stay_text_in_fortran),
        test_in_new_folder(a_kernels_name_and_a_prefix_must_be_plain),
        test_in_new_folder(flags_reach_the_compiler_as_they_were_given),
        test_in_new_folder(make_reads_each_dependency_as_one_file),
        test_in_new_folder(a_dependency_that_make_would_run_is_refused),
        test_in_new_folder(paths_targets_and_requests_stay_text_in_json_and_in_extracted_names),
        test_in_new_folder(a_region_stays_text_in_the_timeline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
