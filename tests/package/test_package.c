/* Each way of getting runq ends in a user's program that runs. The whole tree must have been built. */
#include "support.h"

#include <glob.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An installation that was made in one place and moved to another. */
static const char *prefix;

static int install_and_move(void **state)
{
    (void)state;
    const char *first = text("%s/first", scratch_folder());
    prefix = text("%s/moved", scratch_folder());
    assert_succeeds(run(CMAKE, "--install", build_path("."), "--prefix", first));
    return rename(first, prefix) | setenv("RUNQ_BACKEND", "host", 1) | unsetenv("LD_LIBRARY_PATH");
}

static const char *only_match(const char *pattern)
{
    glob_t matches;
    assert_int_equal(glob(pattern, 0, NULL, &matches), 0);
    assert_int_equal(matches.gl_pathc, 1);
    const char *path = text("%s", matches.gl_pathv[0]);
    globfree(&matches);
    return path;
}

/* Configures a project with one setting, builds it, and gives its build folder. */
static const char *build_project(const char *source, const char *setting)
{
    const char *folder = scratch_folder();
    assert_succeeds(run(CMAKE, "-S", source, "-B", folder, "-DRUNQ_TARGETS=none", setting));
    assert_succeeds(run(CMAKE, "--build", folder, "--parallel", "2"));
    return folder;
}

/* Builds a copy of an example, so that it can lean on nothing else in the source tree. */
static const char *build_example(const char *name, const char *installation)
{
    const char *copy = text("%s/my %s", scratch_folder(), name);
    assert_succeeds(run("cp", "-R", source_path(text("examples/%s", name)), copy));
    return build_project(copy, text("-DCMAKE_PREFIX_PATH=%s", installation));
}

static void assert_says_hello(const char *folder)
{
    const outcome result = run(text("%s/hello", folder));
    assert_succeeds(result);
    assert_string_equal(result.out, "host: 4e+06\n");
}

/* Runs commands as a user would type them, in a copy of an example, and gives that folder. */
static const char *type_commands(const char *example, const char *commands)
{
    const char *folder = text("%s/work", scratch_folder());
    assert_succeeds(run("cp", "-R", source_path(text("examples/%s", example)), folder));
    assert_succeeds(run(text("PKG_CONFIG_PATH=%s/" LIB_DIR "/pkgconfig", prefix),
                        text("PATH=%s/bin:%s", prefix, getenv("PATH")), "sh", "-ec", text("cd \"$0\"\n%s", commands),
                        folder));
    return folder;
}

static void the_moved_programs_find_their_plugins(void **state)
{
    (void)state;
    const outcome info = run(text("%s/bin/runq", prefix), "info");
    assert_succeeds(info);
    assert_contains(info.out, text("plugin: %s/", prefix));
    assert_succeeds(run(text("%s/bin/runq-cg", prefix), "--size=8"));
}

static void the_package_files_name_neither_tree(void **state)
{
    (void)state;
    const outcome result =
        run("grep", "-rF", "-e", dirname((char *)source_path("dev")), "-e", dirname((char *)build_path("bin")),
            text("%s/" LIB_DIR "/cmake", prefix), text("%s/" LIB_DIR "/pkgconfig", prefix));
    assert_string_equal(result.out, "");
    assert_int_equal(result.status, 1);
}

static void the_sites_settings_are_read_and_outlive_a_new_install(void **state)
{
    (void)state;
    const char *settings = text("%s/etc/runq.conf", prefix);
    assert_string_equal(read_file(settings, NULL), read_file(source_path("config/runq.conf"), NULL));
    write_file(settings, "backend = check\n");
    assert_succeeds(run(CMAKE, "--install", build_path("."), "--prefix", prefix));
    assert_contains(run("-u", "RUNQ_BACKEND", text("%s/bin/runq", prefix), "info").out, "chosen: check:0");
}

static void pkg_config_gives_a_program_that_runs(void **state)
{
    (void)state;
    assert_says_hello(type_commands("hello", "runq-cc -c blas.rq.c -o blas.o\n"
                                             "cc main.c blas.o $(pkg-config --cflags --libs runq) -o hello"));
}

static void c99_and_cxx_programs_take_the_headers(void **state)
{
    (void)state;
    const char *folder = type_commands(
        "hello", "runq-cc --target=none -c blas.rq.c -o blas.o\n"
                 "flags=\"-Wall -Wextra -Wpedantic -Werror $(pkg-config --cflags --libs runq runq-algorithms)\"\n"
                 "all='-include runq/backend.h -include runq/algorithms.h'\n"
                 "cc -std=c99 $all main.c blas.o $flags -o c99\n"
                 "sed 's/= rq_alloc/= (double *)rq_alloc/' main.c > main.cpp\n"
                 "c++ -std=c++11 $all main.cpp blas.o $flags -o hello\n"
                 "if command -v mpicxx; then\n"
                 "  mpicc -std=c99 -include runq/mpi.h main.c blas.o $flags -o c99\n"
                 "  mpicxx -std=c++11 -DOMPI_SKIP_MPICXX -include runq/mpi.h main.cpp blas.o $flags -o hello\n"
                 "fi");
    assert_says_hello(folder);
    assert_succeeds(run(text("%s/c99", folder)));
}

static void fortran_builds_with_no_cmake(void **state)
{
    (void)state;
    need_program("gfortran");
    const char *folder = type_commands("fortran", "runq-cc --fortran -c axpy.rq.c -o axpy.o\n"
                                                  "gfortran \"$(pkg-config --variable=fortran_source runq)\" "
                                                  "axpy.rq.f90 main.f90 axpy.o $(pkg-config --libs runq) -o axpy");
    assert_contains(run(text("%s/axpy", folder)).out, "y(n) = 2001.0");
}

static void every_example_builds_on_its_own(void **state)
{
    (void)state;
    glob_t lists;
    assert_int_equal(glob(source_path("examples/*/CMakeLists.txt"), 0, NULL, &lists), 0);
    for (size_t k = 0; k < lists.gl_pathc; k++) {
        const char *name = strrchr(dirname(lists.gl_pathv[k]), '/') + 1;
        const char *folder = build_example(name, prefix);
        if (strcmp(name, "hello") == 0) {
            assert_says_hello(folder);
        }
    }
    globfree(&lists);
}

static const char *make_package(const char *generator, const char *pattern)
{
    const char *folder = scratch_folder();
    assert_succeeds(run(CPACK, "--config", build_path("CPackConfig.cmake"), "-G", generator, "-B", folder));
    return only_match(text("%s/%s", folder, pattern));
}

static void the_archive_works_where_it_is_unpacked(void **state)
{
    (void)state;
    const char *folder = scratch_folder();
    assert_succeeds(run("tar", "-xzf", make_package("TGZ", "runq-*.tar.gz"), "-C", folder));
    assert_says_hello(build_example("hello", only_match(text("%s/runq-*", folder))));
}

static void the_deb_needs_only_the_c_library(void **state)
{
    (void)state;
    need_program("dpkg");
    const char *package = make_package("DEB", "runq_*.deb"), *folder = scratch_folder();
    const char *depends = run("dpkg-deb", "--field", package, "Depends").out;
    assert_contains(depends, "libc6");
    assert_null(strchr(depends, ','));
    assert_succeeds(run("dpkg", "-x", package, folder));
    assert_true(file_exists(text("%s/etc/runq.conf", folder)));
    assert_says_hello(build_example("hello", text("%s/usr", folder)));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_moved_programs_find_their_plugins),
        cmocka_unit_test(the_package_files_name_neither_tree),
        cmocka_unit_test(the_sites_settings_are_read_and_outlive_a_new_install),
        cmocka_unit_test(pkg_config_gives_a_program_that_runs),
        cmocka_unit_test(c99_and_cxx_programs_take_the_headers),
        cmocka_unit_test(fortran_builds_with_no_cmake),
        cmocka_unit_test(every_example_builds_on_its_own),
        cmocka_unit_test(the_archive_works_where_it_is_unpacked),
        cmocka_unit_test(the_deb_needs_only_the_c_library),
    };
    if (argc > 1) {
        cmocka_set_test_filter(argv[1]);
    }
    return cmocka_run_group_tests(tests, install_and_move, NULL);
}
