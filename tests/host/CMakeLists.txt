set(plugin "${PROJECT_SOURCE_DIR}/plugins/host")
runq_add_test(test_host_cpus test_cpus.c "${plugin}/cpus.c")
target_include_directories(test_host_cpus PRIVATE "${plugin}")
target_link_libraries(test_host_cpus PRIVATE runq_cgroup)

runq_add_test(test_host_memory test_memory.c)
target_link_libraries(test_host_memory PRIVATE runq_cgroup)

runq_add_test(test_host_sharing test_sharing.c "${plugin}/memory.c" "${plugin}/sharing.c"
  "${plugin}/team.c" "${plugin}/waiter.c")
target_include_directories(test_host_sharing PRIVATE "${plugin}")
target_link_libraries(test_host_sharing PRIVATE runq_cgroup Threads::Threads)
set_tests_properties(test_host_sharing PROPERTIES LABELS threads)

runq_add_test(test_host_loops test_loops.c)
runq_add_kernels(test_host_loops loops.rq.c TARGETS none)

runq_add_test(test_host_atomics test_atomics.c)
runq_add_kernels(test_host_atomics atomics.rq.c TARGETS none OPTIONS -O3)

# add_probe(TEST NAME SOURCE KERNELS...): a program that the test runs.
function(add_probe test name source)
  add_executable(${name} ${source})
  runq_add_kernels(${name} ${ARGN} TARGETS none)
  target_link_libraries(${name} PRIVATE Threads::Threads m)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  add_dependencies(${test} ${name})
endfunction()

runq_add_test(test_host_stack test_stack.c)
add_probe(test_host_stack host_large_probe large_probe.c large.rq.c)
set_tests_properties(test_host_stack PROPERTIES LABELS threads)
if(CMAKE_C_FLAGS MATCHES "-fsanitize")
  target_compile_definitions(test_host_stack PRIVATE SANITIZED)
endif()

runq_add_test(test_host_recursion test_recursion.c)
add_probe(test_host_recursion host_recursion_probe recursion_probe.c ../conformance/areas/recursion.rq.c)
target_include_directories(host_recursion_probe PRIVATE ../conformance/areas)
add_dependencies(test_host_recursion runq_frozen)
set_tests_properties(test_host_recursion PROPERTIES LABELS threads)

runq_add_test(test_host_traps test_traps.c)
foreach(level O0 O3)
  add_probe(test_host_traps host_traps_${level} traps_probe.c traps.rq.c OPTIONS -${level})
endforeach()

runq_add_test(test_host_team test_team.c)
add_probe(test_host_team host_probe probe.c team.rq.c)

# An OpenMP runtime that was not built for ThreadSanitizer would only show its own races.
find_package(OpenMP COMPONENTS C QUIET)
if(TARGET OpenMP::OpenMP_C AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize=thread")
  target_link_libraries(host_probe PRIVATE OpenMP::OpenMP_C)
endif()
