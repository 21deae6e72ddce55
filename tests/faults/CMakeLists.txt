# The injector replaces malloc, as the sanitizers do. tests/core fails the core's own calls under those.
if(CMAKE_C_FLAGS MATCHES "-fsanitize")
  add_test(NAME test_faults COMMAND sh -c "echo 'skipped: faults cannot be injected under a sanitizer'; exit 77")
  set_tests_properties(test_faults PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

add_library(fault_injector MODULE injector.c)
target_link_libraries(fault_injector PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(fault_injector PRIVATE -fno-builtin -U_FORTIFY_SOURCE)

add_executable(fault_scenario scenario.c)
runq_add_kernels(fault_scenario scenario.rq.c TARGETS none)
target_link_libraries(fault_scenario PRIVATE runq::algorithms)
set_target_properties(fault_scenario PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
set_target_properties(fault_injector PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/faults")

runq_add_test(test_faults test_library.c campaign.c)
add_dependencies(test_faults fault_injector fault_scenario runq_mock)

runq_add_test(test_tool_faults test_tools.c campaign.c)
add_dependencies(test_tool_faults fault_injector runq_mock runq-cc runq_tool)
set_tests_properties(test_tool_faults PROPERTIES LABELS slow)
