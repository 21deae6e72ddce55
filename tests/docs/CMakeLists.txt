runq_add_test(test_docs test_docs.c page.c)
target_compile_definitions(test_docs PRIVATE CMAKE="${CMAKE_COMMAND}" LIB_DIR="${CMAKE_INSTALL_LIBDIR}")
set_tests_properties(test_docs PROPERTIES LABELS slow)
