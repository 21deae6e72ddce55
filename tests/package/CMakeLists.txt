runq_add_test(test_package test_package.c)
target_compile_definitions(test_package PRIVATE
  CMAKE="${CMAKE_COMMAND}" CPACK="${CMAKE_CPACK_COMMAND}" LIB_DIR="${CMAKE_INSTALL_LIBDIR}")
set_tests_properties(test_package PROPERTIES LABELS slow TIMEOUT 1200)
