# Static libraries come first, so that the test can be carried to a machine that has a GPU and no MPFR.
find_path(MPFR_INCLUDE_DIR mpfr.h)
find_library(MPFR_LIBRARY NAMES libmpfr.a mpfr)
find_library(GMP_LIBRARY NAMES libgmp.a gmp)
if(NOT MPFR_INCLUDE_DIR OR NOT MPFR_LIBRARY OR NOT GMP_LIBRARY)
  add_test(NAME test_exact COMMAND "${CMAKE_COMMAND}" -E echo "skipped: exact sums are checked with libmpfr-dev")
  set_tests_properties(test_exact PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  return()
endif()

runq_add_test(test_exact test_exact.c)
runq_add_kernels(test_exact sums.rq.c)
target_include_directories(test_exact PRIVATE "${MPFR_INCLUDE_DIR}")
target_link_libraries(test_exact PRIVATE "${MPFR_LIBRARY}" "${GMP_LIBRARY}")

add_test(NAME test_exact_check COMMAND test_exact)
set_tests_properties(test_exact_check PROPERTIES ENVIRONMENT RUNQ_BACKEND=check)
