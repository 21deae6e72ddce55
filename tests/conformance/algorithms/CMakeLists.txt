add_library(runq_conformance_algorithms OBJECT
  cases.c errors.c graphs.c huge.c indexed.c scans.c sorts.c splits.c sums.c types.c)
runq_add_kernels(runq_conformance_algorithms huge.rq.c)
target_link_libraries(runq_conformance_algorithms PRIVATE runq_conformance_kit runq::algorithms)
target_link_libraries(runq-conformance PRIVATE runq_conformance_algorithms runq::algorithms)
