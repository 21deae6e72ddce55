runq_add_test(test_text test_text.c)
target_link_libraries(test_text PRIVATE runq_cc_test_project)
add_dependencies(test_text runq_mock runq_tool)
