add_library(lifecycle_shared STATIC session.c)
runq_add_kernels(lifecycle_shared strict.rq.c FP strict)
target_link_libraries(lifecycle_shared PUBLIC runq_test_support)

runq_add_test(test_lifecycle test_lifecycle.c)
runq_add_test(test_fast_math test_fast_math.c)
runq_add_test(test_many_launches test_many_launches.c)
target_link_options(test_fast_math PRIVATE -Ofast)

# Each takes its backend from RUNQ_BACKEND.
foreach(test test_lifecycle test_fast_math test_many_launches)
  target_link_libraries(${test} PRIVATE lifecycle_shared)
  add_test(NAME ${test}_check COMMAND ${test})
  set_tests_properties(${test}_check PROPERTIES ENVIRONMENT RUNQ_BACKEND=check SKIP_RETURN_CODE 77)
endforeach()
set_tests_properties(test_many_launches test_many_launches_check PROPERTIES LABELS slow)

runq_add_test(test_endings test_endings.c)
add_executable(lifecycle_endings endings.c)
runq_add_kernels(lifecycle_endings strict.rq.c TARGETS none)
target_link_libraries(lifecycle_endings PRIVATE Threads::Threads)
set_target_properties(lifecycle_endings PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
add_dependencies(test_endings lifecycle_endings)

# Two libraries that differ in one constant, so that each fits exactly where the other was.
foreach(stamp 1 2)
  add_library(stamp${stamp} MODULE stamp.c)
  target_compile_definitions(stamp${stamp} PRIVATE STAMP=${stamp})
  runq_add_kernels(stamp${stamp} stamp.rq.c)
  set_target_properties(stamp${stamp} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  add_dependencies(test_lifecycle stamp${stamp})
endforeach()
