runq_add_test(test_check test_check.c)
runq_add_kernels(test_check probes.rq.c TARGETS none)

add_executable(check_mistakes mistakes.c)
# One of its mistakes is a division by zero, which the backend must see before UBSan does.
runq_add_kernels(check_mistakes mistakes.rq.c TARGETS none OPTIONS -fno-sanitize=integer-divide-by-zero)
target_link_libraries(check_mistakes PRIVATE Threads::Threads)
set_target_properties(check_mistakes PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

runq_add_test(test_check_findings test_findings.c)
add_dependencies(test_check_findings check_mistakes)

# The same mistakes for AddressSanitizer, which a compiler may lack and which does not mix with ThreadSanitizer.
include(CheckLinkerFlag)
check_linker_flag(C -fsanitize=address RUNQ_LINKS_ADDRESS_SANITIZER)
if(RUNQ_LINKS_ADDRESS_SANITIZER AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize=[^ ]*thread")
  add_executable(sanitized_mistakes mistakes.c)
  target_compile_options(sanitized_mistakes PRIVATE -fsanitize=address)
  target_link_options(sanitized_mistakes PRIVATE -fsanitize=address)
  runq_add_kernels(sanitized_mistakes mistakes.rq.c TARGETS none OPTIONS -O0)
  target_link_libraries(sanitized_mistakes PRIVATE Threads::Threads)
  set_target_properties(sanitized_mistakes PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  add_dependencies(test_check_findings sanitized_mistakes)
endif()

add_executable(check_races races.c)
runq_add_kernels(check_races races.rq.c TARGETS none)
set_target_properties(check_races PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

runq_add_test(test_check_races test_races.c)
add_dependencies(test_check_races check_races)

runq_add_test(test_check_shadow test_shadow.c "${PROJECT_SOURCE_DIR}/plugins/check/shadow.c")
target_include_directories(test_check_shadow PRIVATE "${PROJECT_SOURCE_DIR}/plugins/check")

# The quick run, which every build has, leaves out the largest sizes.
add_test(NAME conformance_check_whole COMMAND runq-conformance check)
set_tests_properties(conformance_check_whole PROPERTIES LABELS slow TIMEOUT 1200)
