add_executable(runq-cc
  arguments.c arithmetic.c bindings.c compiler.c depfile.c details.c devices.c files.c flags.c fortran.c fortran_types.c
  header.c installation.c jobs.c layout.c main.c object.c options.c outputs.c preprocess.c remarks.c report.c rounds.c
  shared_types.c stack.c symbol.c tools.c warnings.c)
add_executable(runq::runq-cc ALIAS runq-cc)
target_link_libraries(runq-cc PRIVATE runq_frontend runq_format runq_support runq::runq)
runq_strict(runq-cc)

# Not in runq/stubs, where an installation over release 0.1 would find stubs of the C library.
set(stub_folder "${CMAKE_INSTALL_DATADIR}/runq/cc/stubs")
file(RELATIVE_PATH bin_to_include "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(RELATIVE_PATH bin_to_stubs "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/runq/cc/stubs")
set_source_files_properties(installation.c PROPERTIES
  COMPILE_DEFINITIONS "BIN_TO_INCLUDE=\"${bin_to_include}\";BIN_TO_STUBS=\"${bin_to_stubs}\"")

# Copies files to where runq-cc looks for them in the build tree. It is linked again when one of them changes, and so
# every kernel file is compiled again.
function(copy_for_runq_cc from bin_to_folder)
  foreach(file IN LISTS ARGN)
    get_filename_component(copy "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${bin_to_folder}/${file}" ABSOLUTE)
    add_custom_command(OUTPUT "${copy}" COMMAND "${CMAKE_COMMAND}" -E copy "${from}/${file}" "${copy}"
                       DEPENDS "${from}/${file}" COMMENT "Copying ${file} for runq-cc" VERBATIM)
    target_sources(runq-cc PRIVATE "${copy}")
    set_property(TARGET runq-cc APPEND PROPERTY LINK_DEPENDS "${copy}")
  endforeach()
endfunction()

# These real headers are their own stubs.
set(header_folder "${PROJECT_SOURCE_DIR}/core/include")
set(shared_headers runq/exact.h runq/module.h runq/runq.h runq/types.h)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${header_folder}" "${header_folder}/*.h")
file(GLOB_RECURSE stubs CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/stubs" stubs/*.h)
copy_for_runq_cc("${header_folder}" "${bin_to_include}" ${headers})
copy_for_runq_cc("${header_folder}" "${bin_to_stubs}" ${shared_headers})
copy_for_runq_cc("${CMAKE_CURRENT_SOURCE_DIR}/stubs" "${bin_to_stubs}" ${stubs})

list(TRANSFORM shared_headers PREPEND "${header_folder}/")
install(TARGETS runq-cc EXPORT runq-targets RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
install(DIRECTORY stubs/ DESTINATION "${stub_folder}")
install(FILES ${shared_headers} DESTINATION "${stub_folder}/runq")
install(FILES "${PROJECT_SOURCE_DIR}/config/runq-c-command.cmake" DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/runq")
