# The portable library, compiled as ordinary C. Its functions have C's own names, which the compiler must not take for
# the ones that it knows.
foreach(part IN ITEMS bits complex numbers printing string)
  runq_add_test(test_library_${part} test_${part}.c)
  target_include_directories(test_library_${part} PRIVATE "${PROJECT_SOURCE_DIR}/frontend")
  target_compile_options(test_library_${part} PRIVATE -fno-builtin -ffp-contract=off)
endforeach()

runq_add_test(test_formats test_formats.c)
target_link_libraries(test_formats PRIVATE runq_frontend)
target_include_directories(test_formats PRIVATE "${PROJECT_SOURCE_DIR}/frontend/parse")

if(NOT TARGET runq_test_mpfr)
  add_test(NAME test_library_elementary COMMAND "${CMAKE_COMMAND}" -E echo "skipped: it needs libmpfr-dev")
  set_tests_properties(test_library_elementary PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  return()
endif()

runq_add_test(test_library_elementary test_elementary.c)
target_include_directories(test_library_elementary PRIVATE "${PROJECT_SOURCE_DIR}/frontend" ../conformance/arithmetic)
target_compile_options(test_library_elementary PRIVATE -O0 -ffp-contract=off)
target_link_libraries(test_library_elementary PRIVATE runq_test_mpfr)

# All the results that the conformance suite hashes.
add_test(NAME test_library_elementary_million COMMAND test_library_elementary 1048576)
set_tests_properties(test_library_elementary_million PROPERTIES LABELS slow TIMEOUT 1200)
