find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
  message(FATAL_ERROR "The tests need cmocka: install libcmocka-dev, or configure with -DRUNQ_BUILD_TESTS=OFF")
endif()

set(RUNQ_TEST_FLAGS "" CACHE STRING "Compiler flags for the tests alone, such as -O1 for a quick build")
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${RUNQ_TEST_FLAGS}>")

add_library(runq_test_support STATIC support/json_check.c support/skip.c support/support.c)
target_include_directories(runq_test_support PUBLIC support "${CMOCKA_INCLUDE_DIR}")
target_link_libraries(runq_test_support PUBLIC "${CMOCKA_LIBRARY}" runq::headers Threads::Threads ${CMAKE_DL_LIBS} m)
target_compile_definitions(runq_test_support PRIVATE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BIN_DIR="${CMAKE_INSTALL_BINDIR}" LIB_DIR="${CMAKE_INSTALL_LIBDIR}")

# Static libraries come first, so that a test can be carried to a machine that has a GPU and no MPFR.
find_path(MPFR_INCLUDE_DIR mpfr.h)
find_library(MPFR_LIBRARY NAMES libmpfr.a mpfr)
find_library(GMP_LIBRARY NAMES libgmp.a gmp)
if(MPFR_INCLUDE_DIR AND MPFR_LIBRARY AND GMP_LIBRARY)
  add_library(runq_test_mpfr INTERFACE)
  target_include_directories(runq_test_mpfr INTERFACE "${MPFR_INCLUDE_DIR}")
  target_link_libraries(runq_test_mpfr INTERFACE "${MPFR_LIBRARY}" "${GMP_LIBRARY}")
endif()

# A cmocka program, built as tests/bin/NAME and run by ctest.
function(runq_add_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE runq_test_support)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  add_dependencies(${name} runq_plugins)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder "${suite}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
