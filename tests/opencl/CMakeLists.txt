if(NOT TARGET runq_opencl)
  return()
endif()

foreach(layer disguise saboteur)
  add_library(opencl_${layer} MODULE ${layer}.c layer.c)
  target_include_directories(opencl_${layer} SYSTEM PRIVATE "${RUNQ_OPENCL_INCLUDE_DIR}")
  set_target_properties(opencl_${layer} PROPERTIES
    C_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endforeach()
target_link_libraries(opencl_saboteur PRIVATE linked_injector)

add_executable(opencl_steps steps.c)
runq_add_kernels(opencl_steps steps.rq.c TARGETS none)
set_target_properties(opencl_steps PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

runq_add_test(test_opencl test_opencl.c)
target_link_libraries(test_opencl PRIVATE runq::runq)
add_dependencies(test_opencl opencl_disguise opencl_steps)
runq_add_test(test_opencl_images test_images.c)
add_dependencies(test_opencl_images runq_tool)

if(TARGET fault_scenario)
  runq_add_test(test_opencl_faults test_faults.c)
  target_include_directories(test_opencl_faults PRIVATE ../faults)
  target_link_libraries(test_opencl_faults PRIVATE runq::runq)
  add_dependencies(test_opencl_faults opencl_disguise opencl_saboteur fault_scenario)
  set_tests_properties(test_opencl_faults PROPERTIES LABELS "slow;opencl" TIMEOUT 1200 SKIP_RETURN_CODE 77)
endif()

add_test(NAME conformance_opencl COMMAND runq-conformance --skip-if-absent opencl)

# The code for GPUs, and memory from OpenCL itself where the driver would give Intel's.
add_test(NAME conformance_opencl_as_a_gpu COMMAND runq-conformance --quick --skip-if-absent
  --area memory,pool,loops,reducers,results,array_sums,blocks opencl)
set_tests_properties(conformance_opencl_as_a_gpu PROPERTIES
  ENVIRONMENT "DISGUISE=gpu no-unified;OPENCL_LAYERS=$<TARGET_FILE:opencl_disguise>")

set_tests_properties(test_opencl test_opencl_images conformance_opencl conformance_opencl_as_a_gpu PROPERTIES
  LABELS "slow;opencl" TIMEOUT 1200 SKIP_RETURN_CODE 77)
