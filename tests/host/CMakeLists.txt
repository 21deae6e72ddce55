set(plugin "${PROJECT_SOURCE_DIR}/plugins/host")
runq_add_test(test_host_cpus test_cpus.c "${plugin}/cgroup.c" "${plugin}/cpus.c")
target_include_directories(test_host_cpus PRIVATE "${plugin}")

runq_add_test(test_host_team test_team.c)
add_executable(host_probe probe.c)
runq_add_kernels(host_probe team.rq.c TARGETS none)
set_target_properties(host_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
add_dependencies(test_host_team host_probe)

# An OpenMP runtime that was not built for ThreadSanitizer would only show its own races.
find_package(OpenMP COMPONENTS C QUIET)
if(TARGET OpenMP::OpenMP_C AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize=thread")
  target_link_libraries(host_probe PRIVATE OpenMP::OpenMP_C)
endif()
