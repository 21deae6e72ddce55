# What a set of tests needs. A set in a folder of its own is an OBJECT library that links this.
add_library(runq_conformance_kit INTERFACE)
target_include_directories(runq_conformance_kit INTERFACE .)
target_link_libraries(runq_conformance_kit INTERFACE runq_test_support runq::runq)

add_library(runq_conformance_driver OBJECT
  driver/catalog.c driver/fixture.c driver/main.c driver/supervisor.c driver/tools.c driver/worker.c)
target_link_libraries(runq_conformance_driver PUBLIC runq_conformance_kit)

file(GLOB sources CONFIGURE_DEPENDS areas/*.c)
list(FILTER sources EXCLUDE REGEX "\\.rq\\.c$")
file(GLOB kernels CONFIGURE_DEPENDS areas/*.rq.c)
list(FILTER kernels EXCLUDE REGEX "/strict\\.rq\\.c$")

add_executable(runq-conformance ${sources})
target_include_directories(runq-conformance PRIVATE areas)
# The host's unfused arithmetic is a reference. GCC would remark on each strictly aligned argument.
target_compile_options(runq-conformance PRIVATE -ffp-contract=off -Wno-psabi)
target_link_libraries(runq-conformance PRIVATE runq_conformance_driver)
runq_add_kernels(runq-conformance ${kernels} OPTIONS -Wno-psabi)
runq_add_kernels(runq-conformance areas/strict.rq.c FP strict)
add_dependencies(runq-conformance runq_plugins)
install(TARGETS runq-conformance RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")

add_subdirectory(algorithms)

function(add_conformance_run name environment)
  add_test(NAME conformance_${name} COMMAND runq-conformance ${ARGN})
  set_tests_properties(conformance_${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 1200 SKIP_RETURN_CODE 77)
endfunction()

if(CMAKE_C_FLAGS MATCHES "-fsanitize")
  add_conformance_run(host "" --quick host)
else()
  add_conformance_run(host "" --timeout 600 host)
endif()
add_conformance_run(host_1_thread RUNQ_THREADS=1 --quick host)
add_conformance_run(host_3_threads RUNQ_THREADS=3 --quick host)
foreach(isa baseline avx2 avx512)
  add_conformance_run(host_${isa} RUNQ_ISA=${isa} --quick --skip-if-absent host)
endforeach()
add_conformance_run(check "" --quick check)
add_conformance_run(check_sync RUNQ_SYNC=1 --quick --area queues,events,results,pool,graphs,programs check)
add_conformance_run(check_profile RUNQ_PROFILE=1 --quick --area queues,events,graphs,threads,programs,process check)
add_conformance_run(check_faults "" --area faults check)
add_conformance_run(cuda "" --skip-if-absent cuda)
add_conformance_run(hip "" --skip-if-absent hip)
set_tests_properties(conformance_host_3_threads conformance_check PROPERTIES LABELS threads)

add_executable(conformance_specimens self/specimens.c)
target_link_libraries(conformance_specimens PRIVATE runq_conformance_driver)
set_target_properties(conformance_specimens PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
runq_add_test(test_conformance_driver self/test_driver.c)
add_dependencies(test_conformance_driver conformance_specimens)
