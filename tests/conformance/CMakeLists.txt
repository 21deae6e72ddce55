if(NOT COMMAND runq_add_kernels OR NOT TARGET runq OR NOT TARGET runq_host OR NOT TARGET runq-cc)
  return()
endif()

# What a set of tests needs. A set in a folder of its own is an OBJECT library that links this.
add_library(runq_conformance_kit INTERFACE)
target_include_directories(runq_conformance_kit INTERFACE .)
target_link_libraries(runq_conformance_kit INTERFACE runq_test_support runq::runq)

file(GLOB sources CONFIGURE_DEPENDS driver/*.c areas/*.c)
file(GLOB kernels CONFIGURE_DEPENDS areas/*.rq.c)
list(REMOVE_ITEM sources ${kernels})

add_executable(runq-conformance ${sources})
target_include_directories(runq-conformance PRIVATE areas)
target_link_libraries(runq-conformance PRIVATE runq_conformance_kit)
runq_add_kernels(runq-conformance ${kernels})
add_dependencies(runq-conformance runq_plugins)
install(TARGETS runq-conformance RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/algorithms/CMakeLists.txt")
  add_subdirectory(algorithms)
endif()

function(add_conformance_run name environment)
  add_test(NAME conformance_${name} COMMAND runq-conformance ${ARGN})
  set_tests_properties(conformance_${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 1200 SKIP_RETURN_CODE 77)
endfunction()

add_conformance_run(host "" host)
add_conformance_run(host_1_thread RUNQ_THREADS=1 --quick host)
add_conformance_run(host_3_threads RUNQ_THREADS=3 --quick host)
foreach(isa baseline avx2 avx512)
  add_conformance_run(host_${isa} RUNQ_ISA=${isa} --quick --skip-if-absent host)
endforeach()
add_conformance_run(check "" --quick check)
add_conformance_run(cuda "" --skip-if-absent cuda)
add_conformance_run(hip "" --skip-if-absent hip)
