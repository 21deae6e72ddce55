add_executable(profiled_program program.c)
target_link_libraries(profiled_program PRIVATE runq::runq linked_injector)
set_target_properties(profiled_program PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

runq_add_test(test_profile_endings test_endings.c)
add_dependencies(test_profile_endings profiled_program)
set_tests_properties(test_profile_endings PROPERTIES LABELS threads)
