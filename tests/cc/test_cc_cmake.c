/* runq_add_kernels in a user's project, with both of CMake's usual generators. */
#include "project.h"

#include <string.h>
#include <sys/stat.h>

/* What find_package(runq) would define, for this build tree. */
static const char *project_start(void)
{
    return text("cmake_minimum_required(VERSION 3.10)\n"
                "project(user C)\n"
                "add_executable(runq::runq-cc IMPORTED)\n"
                "set_target_properties(runq::runq-cc PROPERTIES IMPORTED_LOCATION [[%s]])\n"
                "add_library(runq::runq SHARED IMPORTED)\n"
                "set_target_properties(runq::runq PROPERTIES IMPORTED_LOCATION [[%s]]\n"
                "                      INTERFACE_INCLUDE_DIRECTORIES [[%s]])\n"
                "include([[%s]])\n",
                program_path("runq-cc"), library_path("librunq.so"), source_path("core/include"),
                source_path("config/runq-functions.cmake"));
}

/* Builds the project, checks the program's result, and tells whether any kernel was compiled. */
static bool build_and_expect(const char *expected)
{
    const outcome built = run(CMAKE, "--build", "my build");
    assert_succeeds(built);
    assert_string_equal(run("my build/program").out, expected);
    return strstr(built.out, "Compiling the kernels") != NULL;
}

/* `targets` makes `program` from main.c and k.rq.c, and gives the kernels "my include" and a SCALE of 2. */
static void check_project(const char *generator, const char *targets)
{
    write_file("CMakeLists.txt", text("%s%s", project_start(), targets));
    assert_int_equal(mkdir("my include", 0700), 0);
    write_file("my include/offset.h", "#define OFFSET 1\n");
    write_file("k.rq.c", INCLUDE_KERNEL_H "#include <offset.h>\n"
                                          "RQ_KERNEL void sum(rq_index i, double factor, rq_sum_f64 *total)\n"
                                          "{ rq_combine(total, SCALE * factor + OFFSET + FROM_BUILD_TYPE); }\n");
    write_file("main.c", sum_program);
    assert_succeeds(run(CMAKE, "-S", ".", "-B", "my build", "-G", generator, "-DRUNQ_TARGETS=none",
                        "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_FLAGS_DEBUG=-O0 -DFROM_BUILD_TYPE=100",
                        text("-DCMAKE_EXE_LINKER_FLAGS=%s", SANITIZER_FLAGS)));
    assert_true(build_and_expect("1070"));
    assert_false(build_and_expect("1070"));
    write_file("my include/offset.h", "#define OFFSET 2\n");
    assert_true(build_and_expect("1080"));
    assert_false(build_and_expect("1080"));
}

static void make_rebuilds_a_programs_kernels_when_a_header_changes(void **state)
{
    (void)state;
    need_program("make");
    check_project("Unix Makefiles", "add_executable(program main.c)\n"
                                    "runq_add_kernels(program k.rq.c)\n"
                                    "target_include_directories(program PRIVATE \"my include\")\n"
                                    "target_compile_definitions(program PRIVATE \"SCALE=(3 > 1) * 2\")\n"
                                    "target_link_libraries(program m)\n");
}

static void ninja_rebuilds_a_static_library_whose_only_source_another_folder_adds(void **state)
{
    (void)state;
    need_program("ninja");
    assert_int_equal(mkdir("part", 0700), 0);
    write_file("part/CMakeLists.txt", "runq_add_kernels(kernels ../k.rq.c OPTIONS -DSCALE=2)\n");
    check_project("Ninja", "add_library(kernels STATIC)\n"
                           "add_subdirectory(part)\n"
                           "target_include_directories(kernels PRIVATE \"my include\")\n"
                           "add_executable(program main.c)\n"
                           "target_link_libraries(program PRIVATE kernels)\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_new_folder(make_rebuilds_a_programs_kernels_when_a_header_changes),
        test_in_new_folder(ninja_rebuilds_a_static_library_whose_only_source_another_folder_adds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
