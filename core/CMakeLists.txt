# The module format, which runq-cc and `runq inspect` share with the core.
add_library(runq_format STATIC format/module_read.c format/module_write.c format/sha256.c)
target_include_directories(runq_format PUBLIC format)
target_link_libraries(runq_format PUBLIC runq::headers)
runq_strict(runq_format)

add_library(runq SHARED
  backend.c cache.c cache_entry.c choice.c command.c default_event.c default_reduce_memory.c default_stream.c device.c
  errors.c event.c files.c graph.c image.c installation.c lane.c launch.c launcher.c loader.c lock.c log.c memory.c
  module.c plugin.c plugin_tables.c pool.c profile.c queue.c recording.c region.c runner.c settings.c settings_file.c
  settings_value.c span.c stream.c text.c timer.c trace.c transfer.c version.c)
add_library(runq::runq ALIAS runq)
target_link_libraries(runq PUBLIC runq::headers PRIVATE runq_format Threads::Threads ${CMAKE_DL_LIBS})
runq_strict(runq)

file(RELATIVE_PATH library_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_PREFIX}")
set_source_files_properties(installation.c PROPERTIES COMPILE_DEFINITIONS RUNQ_LIBRARY_TO_PREFIX="${library_to_prefix}")

# nodelete: plugins keep pointers into the core for good, so dlclose must never unmap it.
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(runq PRIVATE "LINKER:--version-script=${exports}" "LINKER:-z,nodelete")
set_target_properties(runq PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS "${exports}" INSTALL_RPATH "")

install(TARGETS runq EXPORT runq-targets LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
install(DIRECTORY include/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
