runq_add_test(test_tool test_tool.c)
target_link_libraries(test_tool PRIVATE runq_scan)
add_dependencies(test_tool runq_tool runq_planted)
runq_add_kernels(test_tool sample.rq.c TARGETS none)

runq_add_test(test_resources test_resources.c)
target_link_libraries(test_resources PRIVATE runq_scan runq::runq)
target_compile_definitions(test_resources PRIVATE PTXAS="${RUNQ_CUDA_INCLUDE_DIR}/../bin/ptxas")
add_dependencies(test_resources runq_tool runq-cc)
