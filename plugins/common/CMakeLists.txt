# Opening a vendor's libraries, which any plugin for a real device needs.
add_library(runq_vendor_library STATIC EXCLUDE_FROM_ALL library.c)
target_include_directories(runq_vendor_library PUBLIC .)
target_link_libraries(runq_vendor_library PUBLIC runq::headers ${CMAKE_DL_LIBS})
runq_strict(runq_vendor_library)

# What the process may use of its machine, for the plugins that run kernels on it.
add_library(runq_cgroup STATIC EXCLUDE_FROM_ALL cgroup.c)
target_include_directories(runq_cgroup PUBLIC .)
runq_strict(runq_cgroup)

# Gives a plugin the front end, and the names of embedded.h for a `header`. The other files also shape what it compiles.
function(runq_embed_header plugin header)
  set(include_dir "${PROJECT_SOURCE_DIR}/core/include")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake")
  list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" OUTPUT_VARIABLE makers)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${include_dir}/*.h" "${CMAKE_CURRENT_SOURCE_DIR}/*.h")
  add_custom_command(OUTPUT embedded.c
    COMMAND "${CMAKE_COMMAND}" -DOUTPUT=embedded.c "-DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/${header}"
            "-DINCLUDE_DIR=${include_dir}" "-DMAKERS=$<TARGET_FILE:runq_frontend>;${makers}" -P "${script}"
    DEPENDS "${script}" runq_frontend ${headers} ${makers}
    COMMENT "Embedding ${header}" VERBATIM)
  target_sources(${plugin} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded.c")
  target_include_directories(${plugin} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  target_link_libraries(${plugin} PRIVATE runq_frontend)
endfunction()
