runq_add_test(test_abi test_layout.c)
target_include_directories(test_abi PRIVATE
  "${PROJECT_SOURCE_DIR}/algorithms/include" "${PROJECT_SOURCE_DIR}/core/format")
target_compile_definitions(test_abi PRIVATE C_COMPILER="${CMAKE_C_COMPILER}" NM="${CMAKE_NM}")
add_dependencies(test_abi runq runq_algorithms)

# A plugin and a program that see only the headers of release 0.1.
add_library(runq_frozen MODULE release-0.1/plugin.c)
target_include_directories(runq_frozen PRIVATE release-0.1)
set_target_properties(runq_frozen PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_executable(frozen_program release-0.1/program.c)
target_include_directories(frozen_program BEFORE PRIVATE release-0.1)
target_link_libraries(frozen_program PRIVATE runq::runq)
set_target_properties(frozen_program PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

runq_add_test(test_releases test_releases.c)
add_dependencies(test_releases runq_frozen frozen_program plugins_probe runq_serial)
