# The portable library, compiled as ordinary C. Its functions have C's own names, which the compiler must not take for
# the ones that it knows.
foreach(part IN ITEMS bits complex numbers printing string)
  runq_add_test(test_library_${part} test_${part}.c)
  target_include_directories(test_library_${part} PRIVATE "${PROJECT_SOURCE_DIR}/frontend")
  target_compile_options(test_library_${part} PRIVATE -fno-builtin -ffp-contract=off)
endforeach()

runq_add_test(test_formats test_formats.c)
target_link_libraries(test_formats PRIVATE runq_frontend)
target_include_directories(test_formats PRIVATE "${PROJECT_SOURCE_DIR}/frontend/parse")
