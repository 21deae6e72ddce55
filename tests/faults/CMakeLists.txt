# For a test to link. It runs before a sanitizer has started, and so must not be instrumented.
add_library(linked_injector OBJECT injector.c)
target_include_directories(linked_injector PUBLIC .)
target_link_libraries(linked_injector PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(linked_injector PRIVATE -O2 -fno-builtin -U_FORTIFY_SOURCE -fno-sanitize=all)

# A sanitizer must be the first library of a process. tests/core and tests/gpu, which link the injector, run under one.
if(CMAKE_C_FLAGS MATCHES "-fsanitize")
  add_test(NAME test_faults COMMAND sh -c "echo 'skipped: the injector cannot be preloaded under a sanitizer'; exit 77")
  set_tests_properties(test_faults PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

add_library(fault_injector MODULE)
target_link_libraries(fault_injector PRIVATE linked_injector)

add_executable(fault_scenario scenario.c)
runq_add_kernels(fault_scenario scenario.rq.c TARGETS none)
target_link_libraries(fault_scenario PRIVATE runq::algorithms)
set_target_properties(fault_scenario PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
set_target_properties(fault_injector PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/faults")

runq_add_test(test_faults test_library.c campaign.c)
add_dependencies(test_faults fault_injector fault_scenario runq_mock)
add_test(NAME test_watched_faults COMMAND test_faults slow)
set_tests_properties(test_watched_faults PROPERTIES LABELS slow TIMEOUT 600)

runq_add_test(test_tool_faults test_tools.c campaign.c)
add_dependencies(test_tool_faults fault_injector runq_mock runq-cc runq_tool)
set_tests_properties(test_tool_faults PROPERTIES LABELS slow)
