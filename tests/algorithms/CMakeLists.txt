# What the conformance area cannot show on one CPU backend: the vendor's route, and independence of the thread count.
runq_add_test(test_algorithms test_algorithms.c)
target_link_libraries(test_algorithms PRIVATE runq::algorithms)
add_dependencies(test_algorithms runq_tuned)
