find_package(MPI COMPONENTS C)
if(NOT TARGET runq-cg-mpi OR NOT MPIEXEC_EXECUTABLE)
  add_test(NAME test_mpi COMMAND sh -c "echo 'skipped: no MPI was found'; exit 77")
  set_tests_properties(test_mpi PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

# Each rank of a job runs these tests of <runq/mpi.h>. test_mpi starts the job.
add_executable(mpi_ranks mpi_ranks.c)
target_link_libraries(mpi_ranks PRIVATE runq_test_support runq::runq MPI::MPI_C)
set_target_properties(mpi_ranks PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

runq_add_test(test_mpi test_mpi.c ../cg/report.c)
target_compile_definitions(test_mpi PRIVATE MPIEXEC="${MPIEXEC_EXECUTABLE}")
add_dependencies(test_mpi runq-cg runq-cg-mpi mpi_ranks)
