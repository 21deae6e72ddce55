# What the conformance area cannot show on one CPU backend: the vendor's route, and independence of the thread count.
add_library(runq_tuned MODULE tuned_plugin.c)
target_include_directories(runq_tuned PRIVATE "${PROJECT_SOURCE_DIR}/algorithms/include")
target_link_libraries(runq_tuned PRIVATE runq::headers ${CMAKE_DL_LIBS})
set_target_properties(runq_tuned PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/tuned")

runq_add_test(test_algorithms test_algorithms.c)
target_link_libraries(test_algorithms PRIVATE runq::algorithms)
add_dependencies(test_algorithms runq_tuned)
