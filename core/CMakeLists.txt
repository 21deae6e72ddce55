add_library(runq SHARED)
add_library(runq::runq ALIAS runq)

# A folder may include only those before it, which .ci/layers checks.
foreach(folder support loader module runtime)
  add_subdirectory(${folder})
endforeach()
target_include_directories(runq PRIVATE .)
target_link_libraries(runq PUBLIC runq::headers PRIVATE runq_format runq_support Threads::Threads ${CMAKE_DL_LIBS})
runq_strict(runq)

file(RELATIVE_PATH library_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_PREFIX}")
set_source_files_properties(support/installation.c PROPERTIES
  COMPILE_DEFINITIONS RUNQ_LIBRARY_TO_PREFIX="${library_to_prefix}")

# nodelete: plugins keep pointers into the core for good, so dlclose must never unmap it.
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(runq PRIVATE "LINKER:--version-script=${exports}" "LINKER:-z,nodelete")
# support/signals.c takes the compiler's unwinder into the library, which then needs no other but the C library.
target_link_options(runq PRIVATE -static-libgcc)
set_target_properties(runq PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS "${exports}" INSTALL_RPATH "")

install(TARGETS runq EXPORT runq-targets LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
install(DIRECTORY include/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
