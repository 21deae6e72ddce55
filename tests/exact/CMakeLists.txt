if(NOT TARGET runq_test_mpfr)
  add_test(NAME test_exact COMMAND "${CMAKE_COMMAND}" -E echo "skipped: exact sums are checked with libmpfr-dev")
  set_tests_properties(test_exact PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  return()
endif()

runq_add_test(test_exact test_exact.c)
runq_add_kernels(test_exact sums.rq.c)
target_link_libraries(test_exact PRIVATE runq_test_mpfr)

add_test(NAME test_exact_check COMMAND test_exact)
set_tests_properties(test_exact_check PROPERTIES ENVIRONMENT RUNQ_BACKEND=check)
