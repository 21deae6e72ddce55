cmake_minimum_required(VERSION 3.20)
project(cg C)
if(NOT TARGET runq::runq)
  find_package(runq REQUIRED)
endif()

add_compile_options("-fmacro-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}/=") # Keeps this folder out of RQ_CHECK's messages.

# Strict arithmetic is what --exact needs, and costs nothing in kernels that wait for memory.
add_library(runq_cg_solver STATIC solver.c)
runq_add_kernels(runq_cg_solver cg.rq.c FP strict)
target_include_directories(runq_cg_solver PUBLIC .)
target_link_libraries(runq_cg_solver PUBLIC runq::runq m)

add_library(runq_cg_program OBJECT options.c run.c)
target_link_libraries(runq_cg_program PUBLIC runq_cg_solver)

add_executable(runq-cg main.c)
set(programs runq-cg)

find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
  add_executable(runq-cg-mpi main_mpi.c)
  target_link_libraries(runq-cg-mpi PRIVATE MPI::MPI_C)
  list(APPEND programs runq-cg-mpi)
endif()

foreach(program IN LISTS programs)
  target_link_libraries(${program} PRIVATE runq_cg_program runq_cg_solver)
endforeach()
install(TARGETS ${programs})

if(COMMAND runq_strict)
  foreach(target IN LISTS programs ITEMS runq_cg_solver runq_cg_program)
    runq_strict(${target})
  endforeach()
endif()
