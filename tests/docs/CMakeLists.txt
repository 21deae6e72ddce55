runq_add_test(test_docs test_docs.c page.c)
target_compile_definitions(test_docs PRIVATE CMAKE="${CMAKE_COMMAND}" LIB_DIR="${CMAKE_INSTALL_LIBDIR}")
set_tests_properties(test_docs PROPERTIES LABELS slow)

runq_add_test(test_docs_coverage test_coverage.c page.c)
runq_add_test(test_docs_links test_links.c page.c)

# harnesses/PAGE/NAME.sh is the test docs_PAGE_NAME. Like test_docs, each needs a whole build with no sanitizer.
file(GLOB harnesses CONFIGURE_DEPENDS harnesses/*/*.sh)
foreach(harness IN LISTS harnesses)
  string(REGEX REPLACE ".*/(.*)/(.*)\\.sh$" "docs_\\1_\\2" name "${harness}")
  add_test(NAME ${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run_harness.sh" "${PROJECT_BINARY_DIR}" "${harness}")
  set_tests_properties(${name} PROPERTIES LABELS slow TIMEOUT 1200 SKIP_RETURN_CODE 77)
endforeach()
set_tests_properties(docs_devices_opencl PROPERTIES LABELS "slow;opencl")
