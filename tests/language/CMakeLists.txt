# Each file of cases becomes a kernel, ordinary C, and a test of the conformance suite that compares the two.
add_library(runq_conformance_cases OBJECT harness/compare.c)
target_include_directories(runq_conformance_cases PRIVATE harness)
target_link_libraries(runq_conformance_cases PRIVATE runq_conformance_kit)
target_link_libraries(runq-conformance PRIVATE runq_conformance_cases)

file(GLOB files CONFIGURE_DEPENDS cases/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
foreach(file IN LISTS files)
  get_filename_component(topic "${file}" NAME_WE)
  set(topic "cases_of_${topic}")
  file(READ "${file}" text)
  string(REGEX MATCHALL "\n(CASE|CASE_GIVING|BLOCK_CASE)\\([A-Za-z0-9_]+" cases "${text}")
  list(TRANSFORM cases REPLACE "^[^(]*\\((.*)" "X(\\1)")
  list(JOIN cases " " cases)

  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${topic}")
  configure_file(harness/kernel.rq.c.in "${stem}.rq.c" @ONLY)
  configure_file(harness/original.c.in "${stem}_original.c" @ONLY)
  configure_file(harness/conformance.c.in "${stem}_test.c" @ONLY)
  # The cases are odd on purpose, so they get no warnings.
  set_source_files_properties("${stem}_original.c" PROPERTIES COMPILE_OPTIONS "-w;-Wno-psabi;-O0;-ffp-contract=off")
  target_sources(runq_conformance_cases PRIVATE "${stem}_original.c" "${stem}_test.c")
  runq_add_kernels(runq_conformance_cases "${stem}.rq.c" FP strict OPTIONS -w -Wno-psabi)
endforeach()

runq_add_test(test_verdicts test_verdicts.c)
target_link_libraries(test_verdicts PRIVATE runq_cc_test_project)

find_package(Python3 COMPONENTS Interpreter)
if(NOT Python3_FOUND OR CMAKE_C_FLAGS MATCHES "-fsanitize|--coverage")
  message(STATUS "Skipping the random programs, which need Python and a librunq with no sanitizer")
  return()
endif()

function(add_comparison name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/compare/compare.py"
    --build "${PROJECT_BINARY_DIR}" --cc "${CMAKE_C_COMPILER}" ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200 SKIP_RETURN_CODE 77)
endfunction()

add_comparison(random_csmith_programs csmith 0:12)
add_comparison(random_plain_programs plain 0:12)
add_comparison(random_orders order 0:12)
add_comparison(random_block_programs blocks 0:8)
add_comparison(random_packed_programs packed 8:16)
function(add_rounds name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/compare/rounds.py"
    --build "${PROJECT_BINARY_DIR}" --cc "${CMAKE_C_COMPILER}" ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200 SKIP_RETURN_CODE 77)
endfunction()

add_rounds(vector_rounds)
add_rounds(random_vector_rounds 0:20)
set_tests_properties(random_vector_rounds PROPERTIES LABELS slow)
# What clang preprocesses is other text than gcc's, and each device's compiler must take that too.
find_program(RUNQ_TEST_CLANG clang)
if(RUNQ_TEST_CLANG)
  add_comparison(cases_through_clang --cc "${RUNQ_TEST_CLANG}" --target usual cases)
  set_tests_properties(cases_through_clang PROPERTIES LABELS slow)
endif()
