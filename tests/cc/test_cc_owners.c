/* runq-cc replaces and removes its own files, and nobody else's. */
#include "project.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static outcome build_everything(void)
{
    return quick_runq_cc("--fortran", "-MD", "-c", "k.rq.c", "-o", "k.o");
}

static void a_file_of_the_users_survives_in_the_place_of_any_output(void **state)
{
    (void)state;
    static const char *const outputs[] = {"k.rq.h", "k.rq.f90", "k.d", "k.o"};
    for (size_t k = 0; k < sizeof outputs / sizeof *outputs; k++) {
        write_file(outputs[k], "/* a week's work */\n");
        assert_fails_with(build_everything(), text("%s' is in the way", outputs[k]));
        assert_string_equal(read_file(outputs[k], NULL), "/* a week's work */\n");
        assert_int_equal(unlink(outputs[k]), 0);
        assert_string_equal(run("ls", "-A").out, "k.rq.c\n");
    }
    write_file("other.c", "int other;\n");
    assert_succeeds(run(C_COMPILER, "-c", "other.c", "-o", "k.o"));
    assert_fails_with(build_everything(), "k.o' is in the way");
    assert_contains(run("nm", "k.o").out, " other\n");
}

static void a_file_that_appears_during_the_run_survives(void **state)
{
    (void)state;
    write_script("slow-cc", "echo mine > k.rq.h\nexec " C_COMPILER " \"$@\"");
    assert_fails_with(run("CC=./slow-cc", program_path("runq-cc"), "--target=none", "-O0", "-c", "k.rq.c"),
                      "in the way");
    assert_string_equal(read_file("k.rq.h", NULL), "mine\n");
}

static void a_link_stays_and_leads_to_the_new_file(void **state)
{
    (void)state;
    write_file("real.o", "");
    assert_int_equal(symlink("real.o", "k.o"), 0);
    assert_succeeds(build_everything());
    assert_string_equal(run("readlink", "k.o").out, "real.o\n");
    assert_sum_is("135");
}

static void the_outputs_of_the_first_release_are_replaced(void **state)
{
    (void)state;
    leave_earlier_outputs();
    write_file("k.rq.f90", read_file(source_path("tests/abi/release-0.1/built/strict.rq.f90"), NULL));
    write_file("k.d", "k.o: k.rq.c \\\n /opt/share/runq/stubs/runq/math_constants.h\n");
    assert_succeeds(build_everything());
    assert_sum_is("135");
}

static void a_header_is_its_kernel_files_until_that_is_gone(void **state)
{
    (void)state;
    assert_int_equal(mkdir("old 100%", 0700), 0);
    write_file("old 100%/k.rq.c", INCLUDE_KERNEL_H SUM_KERNEL);
    assert_succeeds(quick_runq_cc("-c", "old 100%/k.rq.c", "-o", "old.o"));
    const char *header = read_file("k.rq.h", NULL);
    assert_fails_with(build_everything(), "another kernel file");
    assert_string_equal(read_file("k.rq.h", NULL), header);

    assert_int_equal(rename("old 100%", "elsewhere"), 0);
    assert_succeeds(build_everything());
    assert_sum_is("135");
}

static void a_copy_of_a_built_tree_builds_again(void **state)
{
    (void)state;
    assert_succeeds(build_everything());
    const char *copy = scratch_folder();
    assert_succeeds(run("cp", "-r", ".", copy));
    assert_int_equal(chdir(copy), 0);
    assert_succeeds(build_everything());
    assert_sum_is("135");
}

static void a_make_rule_for_the_object_and_the_header_settles(void **state)
{
    (void)state;
    need_program("make");
    write_file("Makefile", text("all: k.o k.rq.h\nk.o k.rq.h: k.rq.c\n\t'%s' --target=none -O0 -c k.rq.c -o k.o\n",
                                program_path("runq-cc")));
    assert_succeeds(run("MAKEFLAGS=", "flock", ".", "make"));
    assert_succeeds(run("touch", "-d", "2001-01-01", "k.o", "k.rq.h"));
    assert_contains(run("MAKEFLAGS=", "make").out, "runq-cc");
    assert_succeeds(run("MAKEFLAGS=", "make", "--question"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_sum(a_file_of_the_users_survives_in_the_place_of_any_output),
        test_with_sum(a_file_that_appears_during_the_run_survives),
        test_with_sum(a_link_stays_and_leads_to_the_new_file),
        test_with_sum(the_outputs_of_the_first_release_are_replaced),
        test_with_sum(a_header_is_its_kernel_files_until_that_is_gone),
        test_with_sum(a_copy_of_a_built_tree_builds_again),
        test_with_sum(a_make_rule_for_the_object_and_the_header_settles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
