/* runq_add_kernels in a user's project, with each of CMake's generators. */
#include "project.h"

#include <string.h>
#include <sys/stat.h>

/* What find_package(runq) would define, for this build tree. */
static const char *project_start(const char *languages)
{
    return text("cmake_minimum_required(VERSION 3.10)\n"
                "project(user %s)\n"
                "add_executable(runq::runq-cc IMPORTED)\n"
                "set_target_properties(runq::runq-cc PROPERTIES IMPORTED_LOCATION [[%s]])\n"
                "add_library(runq::runq SHARED IMPORTED)\n"
                "set_target_properties(runq::runq PROPERTIES IMPORTED_LOCATION [[%s]]\n"
                "                      INTERFACE_INCLUDE_DIRECTORIES [[%s]])\n"
                "include([[%s]])\n",
                languages, program_path("runq-cc"), library_path("librunq.so"), source_path("core/include"),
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
    write_file("CMakeLists.txt", text("%s%s", project_start("C"), targets));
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

static void configure(const char *generator, const char *flag)
{
    assert_succeeds(run(CMAKE, "-S", ".", "-B", "my build", "-G", generator, "-DRUNQ_TARGETS=none", flag,
                        text("-DCMAKE_EXE_LINKER_FLAGS=%s", SANITIZER_FLAGS)));
}

static const char every_route[] =
    "add_definitions(-DA=1 -fno-builtin)\n"
    "add_compile_options(-DB=1 -O0)\n"
    "add_library(far::away INTERFACE IMPORTED)\n"
    "set_target_properties(far::away PROPERTIES INTERFACE_COMPILE_OPTIONS \"$<$<COMPILE_LANGUAGE:C>:-DC=1>\"\n"
    "                      INTERFACE_INCLUDE_DIRECTORIES \"${CMAKE_SOURCE_DIR}/far away\")\n"
    "add_executable(program main.c)\n"
    "runq_add_kernels(program k.rq.c)\n"
    "target_link_libraries(program PRIVATE far::away)\n"
    "set_target_properties(program PROPERTIES COMPILE_FLAGS [['-DD=sizeof \"\\n\"/2']] C_STANDARD 99 C_EXTENSIONS ON\n"
    "                      UNITY_BUILD ON INTERPROCEDURAL_OPTIMIZATION ON)\n"
    "set_source_files_properties(k.rq.c PROPERTIES COMPILE_DEFINITIONS E=1)\n"
    "target_compile_definitions(program PRIVATE \"$<$<COMPILE_LANG_AND_ID:C,GNU,Clang>:F=1>\" $<$<CONFIG:Debug>:G=1>\n"
    "                           $<$<CONFIG:Release>:LEAK> $<$<COMPILE_LANGUAGE:CXX,Fortran>:LEAK>\n"
    "                           [[WORDS=\"a b\\;'$c' \xc3\xa9\"]])\n"
    "target_compile_options(program PRIVATE \"SHELL:-include '${CMAKE_SOURCE_DIR}/forced.h'\" -Wall -Werror)\n"
    "target_precompile_headers(program PRIVATE <pthread.h> <sys/time.h> early.h)\n"
    "add_subdirectory(part)\n"
    "string(APPEND CMAKE_C_FLAGS \" -DK=1\")\n"
    "string(APPEND CMAKE_C_FLAGS_DEBUG \" -DL=1\")\n";

/* Twelve routes bring 1 each. WORDS has 11 bytes and a zero. */
static const char every_route_kernel[] = INCLUDE_KERNEL_H
    "#include <far.h>\n"
    "#if defined LEAK || __STDC_VERSION__ != 199901 || defined __STRICT_ANSI__\n#error wrong flags\n#endif\n"
    "RQ_KERNEL void sum(rq_index i, double factor, rq_sum_f64 *total)\n"
    "{ if (i == 0) rq_combine(total, 100 * (A + B + C + D + E + F + G + H + EARLY + J + K + L) + sizeof WORDS + FAR); "
    "}\n";

static void check_every_route(const char *generator, const char *program)
{
    assert_int_equal(mkdir("far away", 0700) || mkdir("part", 0700), 0);
    write_file("CMakeLists.txt", text("%scmake_policy(VERSION 3.20)\n%s", project_start("C"), every_route));
    write_file("part/CMakeLists.txt", "target_compile_definitions(program PRIVATE J=1)\n");
    write_file("far away/far.h", "#define FAR 0\n");
    write_file("forced.h", "#define H 1\n");
    write_file("early.h", "#define EARLY 1\n");
    write_file("k.rq.c", every_route_kernel);
    write_file("main.c", sum_program);
    configure(generator, "-DCMAKE_BUILD_TYPE=Debug");
    assert_succeeds(run(CMAKE, "--build", "my build", "--config", "Debug"));
    assert_string_equal(run(program).out, "1212");

    write_file("early.h", "#define EARLY 2\n");
    assert_succeeds(run(CMAKE, "--build", "my build", "--config", "Debug"));
    assert_string_equal(run(program).out, "1312");
}

static void every_route_reaches_the_kernels_with_make(void **state)
{
    (void)state;
    need_program("make");
    check_every_route("Unix Makefiles", "my build/program");
}

static void every_route_reaches_the_kernels_with_many_configurations(void **state)
{
    (void)state;
    need_program("ninja");
    check_every_route("Ninja Multi-Config", "my build/Debug/program");
}

static void write_scaled_sum(const char *scale)
{
    write_file("k.rq.c", text(INCLUDE_KERNEL_H "RQ_KERNEL void sum(rq_index i, double factor, rq_sum_f64 *total)\n"
                                               "{ rq_combine(total, %s * factor); }\n",
                              scale));
}

static void check_that_callers_rest(const char *generator)
{
    write_file("CMakeLists.txt",
               text("%sadd_executable(program main.c)\nrunq_add_kernels(program k.rq.c)\n", project_start("C")));
    write_file("main.c", sum_program);
    write_scaled_sum("SCALE");
    configure(generator, "-DCMAKE_C_FLAGS=-O0 -DSCALE=1");
    assert_true(build_and_expect("30"));
    configure(generator, "-DUNRELATED=1");
    assert_false(build_and_expect("30"));
    configure(generator, "-DCMAKE_C_FLAGS=-O0 -DSCALE=2");
    assert_true(build_and_expect("60"));

    write_scaled_sum("a slip");
    assert_int_not_equal(run(CMAKE, "--build", "my build").status, 0);
    write_scaled_sum("5");
    const outcome built = run(CMAKE, "--build", "my build");
    assert_succeeds(built);
    assert_null(strstr(built.out, "main.c"));
    assert_false(build_and_expect("150"));
}

static void editing_a_body_compiles_no_caller_with_make(void **state)
{
    (void)state;
    need_program("make");
    check_that_callers_rest("Unix Makefiles");
}

static void editing_a_body_compiles_no_caller_with_ninja(void **state)
{
    (void)state;
    need_program("ninja");
    check_that_callers_rest("Ninja");
}

static void a_cpp_projects_own_flags_stay_out_of_its_kernels(void **state)
{
    (void)state;
    need_program("c++");
    need_program("ninja");
    write_file(
        "CMakeLists.txt",
        text("%sadd_executable(program main.cpp)\n"
             "target_compile_options(program PRIVATE -O0 -DSCALE=4 -std=c++14 -fno-rtti -Wnon-virtual-dtor -Werror)\n"
             "target_precompile_headers(program PRIVATE <new>)\n"
             "runq_add_kernels(program k.rq.c)\n",
             project_start("CXX")));
    write_file("main.cpp", sum_program);
    write_scaled_sum("SCALE");
    configure("Ninja", text("-DCMAKE_CXX_COMPILER=%s", strstr(C_COMPILER, "clang") ? "clang++" : "c++"));
    assert_true(build_and_expect("120"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_new_folder(every_route_reaches_the_kernels_with_make),
        test_in_new_folder(every_route_reaches_the_kernels_with_many_configurations),
        test_in_new_folder(editing_a_body_compiles_no_caller_with_make),
        test_in_new_folder(editing_a_body_compiles_no_caller_with_ninja),
        test_in_new_folder(a_cpp_projects_own_flags_stay_out_of_its_kernels),
        test_in_new_folder(make_rebuilds_a_programs_kernels_when_a_header_changes),
        test_in_new_folder(ninja_rebuilds_a_static_library_whose_only_source_another_folder_adds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
