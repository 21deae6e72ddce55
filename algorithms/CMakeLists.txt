add_library(runq_algorithms SHARED indexed.c job.c scan.c sort.c split.c typed.c vendor.c)
add_library(runq::algorithms ALIAS runq_algorithms)

# Unrolling the wide blocks' short loops, which a CPU only runs in tests, would nearly double GCC's time.
set(options "")
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set(options --param=max-completely-peel-times=8)
endif()
runq_add_kernels(runq_algorithms kernels/indexed.rq.c kernels/keys.rq.c kernels/radix.rq.c kernels/result.rq.c
                 kernels/scan.rq.c kernels/split.rq.c OPTIONS ${options})

target_include_directories(runq_algorithms PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(runq_algorithms PUBLIC runq::runq)
target_link_options(runq_algorithms PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(runq_algorithms PROPERTIES OUTPUT_NAME runq-algorithms EXPORT_NAME algorithms
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
runq_strict(runq_algorithms)

configure_file(runq-algorithms.pc.in runq-algorithms.pc @ONLY)
install(TARGETS runq_algorithms EXPORT runq-targets)
install(DIRECTORY include/runq DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/runq-algorithms.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
