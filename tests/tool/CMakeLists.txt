runq_add_test(test_tool test_tool.c)
target_link_libraries(test_tool PRIVATE runq_scan)
add_dependencies(test_tool runq_tool runq_planted)
runq_add_kernels(test_tool sample.rq.c TARGETS none)
