add_library(runq_conformance_arithmetic OBJECT fast.c functions.c)
set_source_files_properties(fast.c functions.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
target_link_libraries(runq_conformance_arithmetic PRIVATE runq_conformance_kit)
target_link_libraries(runq-conformance PRIVATE runq_conformance_arithmetic)

runq_add_kernels(runq_conformance_arithmetic functions.rq.c FP strict PREFIX strict_ OPTIONS -DALL_FUNCTIONS)
runq_add_kernels(runq_conformance_arithmetic functions.rq.c PREFIX contract_)
runq_add_kernels(runq_conformance_arithmetic functions.rq.c FP fast PREFIX fast_)
runq_add_kernels(runq_conformance_arithmetic fast.rq.c fast_rules.rq.c spellings.rq.c FP fast)

# The other runs of each instruction set are quick, and so hash fewer results.
foreach(isa baseline avx2 avx512)
  add_test(NAME conformance_functions_${isa} COMMAND runq-conformance --area functions --skip-if-absent host)
  set_tests_properties(conformance_functions_${isa} PROPERTIES ENVIRONMENT RUNQ_ISA=${isa} SKIP_RETURN_CODE 77)
endforeach()
