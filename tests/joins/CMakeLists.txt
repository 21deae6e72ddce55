set(areas "${PROJECT_SOURCE_DIR}/tests/conformance/areas")
runq_add_test(test_joins test_joins.c)
runq_add_kernels(test_joins "${areas}/joins.rq.c" TARGETS none)
target_include_directories(test_joins PRIVATE "${areas}")
