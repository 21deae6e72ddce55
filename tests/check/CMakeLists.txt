runq_add_test(test_check test_check.c)
runq_add_kernels(test_check probes.rq.c TARGETS none)

add_executable(check_mistakes mistakes.c)
# One of its mistakes is a division by zero, which the backend must see before UBSan does.
runq_add_kernels(check_mistakes mistakes.rq.c TARGETS none OPTIONS -fno-sanitize=integer-divide-by-zero)
target_link_libraries(check_mistakes PRIVATE Threads::Threads)
set_target_properties(check_mistakes PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

runq_add_test(test_check_findings test_findings.c)
add_dependencies(test_check_findings check_mistakes)

# The quick run, which every build has, leaves out the largest sizes.
add_test(NAME conformance_check_whole COMMAND runq-conformance check)
set_tests_properties(conformance_check_whole PROPERTIES LABELS slow TIMEOUT 1200)
