if(NOT TARGET runq-bench)
  return()
endif()

# Baselines that go wrong on purpose. The test puts them beside a copy of runq-bench.
add_library(bench_faulty_baselines MODULE faulty_baselines.c)
target_include_directories(bench_faulty_baselines PRIVATE "${PROJECT_SOURCE_DIR}/bench")
target_link_libraries(bench_faulty_baselines PRIVATE Threads::Threads)
set_target_properties(bench_faulty_baselines PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/lib")

runq_add_test(test_bench test_bench.c)
target_compile_definitions(test_bench PRIVATE BIN_DIR="${CMAKE_INSTALL_BINDIR}" LIB_DIR="${CMAKE_INSTALL_LIBDIR}")
add_dependencies(test_bench runq-bench bench_faulty_baselines)
set_tests_properties(test_bench PROPERTIES LABELS lengthy)
