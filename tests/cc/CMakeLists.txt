string(REGEX MATCHALL "-fsanitize=[^ ]+|--coverage" sanitizer_flags "${CMAKE_C_FLAGS}")
string(JOIN " " sanitizer_flags ${sanitizer_flags})

add_library(runq_cc_test_project STATIC project.c)
target_include_directories(runq_cc_test_project PUBLIC .)
target_link_libraries(runq_cc_test_project PUBLIC runq_test_support)
target_compile_definitions(runq_cc_test_project
  PUBLIC C_COMPILER="${CMAKE_C_COMPILER}" STUB_DIR="${CMAKE_INSTALL_DATADIR}/runq/cc/stubs"
  SANITIZER_FLAGS="${sanitizer_flags}")
add_dependencies(runq_cc_test_project runq-cc)

foreach(area files headers refusals outputs targets cmake flags owners symbols fortran arithmetic report)
  runq_add_test(test_cc_${area} test_cc_${area}.c)
  target_link_libraries(test_cc_${area} PRIVATE runq_cc_test_project)
endforeach()
add_dependencies(test_cc_arithmetic runq_tool)
set_tests_properties(test_cc_arithmetic test_cc_cmake test_cc_report test_cc_symbols test_cc_targets
  PROPERTIES LABELS lengthy)
add_dependencies(test_cc_flags runq_tool)
add_dependencies(test_cc_headers runq_tool)
target_compile_definitions(test_cc_cmake PRIVATE CMAKE="${CMAKE_COMMAND}")

add_dependencies(test_cc_targets runq_mock)
target_link_libraries(test_cc_targets PRIVATE runq_format runq::runq)

runq_add_test(test_cc_kernels test_cc_kernels.c left_twin.c)
target_compile_definitions(test_cc_kernels PRIVATE SCALAR=short)
target_compile_options(test_cc_kernels PRIVATE -Wno-psabi)
runq_add_kernels(test_cc_kernels kernels/signatures.rq.c kernels/dialect.rq.c kernels/statements.rq.c)
runq_add_kernels(test_cc_kernels kernels/left/twin.rq.c kernels/right/twin.rq.c TARGETS none)
runq_add_kernels(test_cc_kernels kernels/right/twin.rq.c TARGETS none PREFIX other_ FP strict OPTIONS -DMARK=300)
