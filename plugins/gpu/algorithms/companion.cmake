# Builds a GPU plugin's companion with its vendor's own compiler. See companion.h.
option(RUNQ_VENDOR_ALGORITHMS "Build CUB and rocPRIM into the plugins' companions: about half a minute for each target" ON)

# The vendor's targets to build for: those that RUNQ_TARGETS names or, if that is empty, `usual`.
function(runq_companion_targets vendor usual out)
  set(targets "${usual}")
  if(NOT RUNQ_VENDOR_ALGORITHMS)
    set(targets "")
  elseif(RUNQ_TARGETS)
    string(REPLACE "," ";" targets "${RUNQ_TARGETS}")
    list(FILTER targets INCLUDE REGEX "^${vendor}:")
    list(TRANSFORM targets REPLACE "^${vendor}:([^:]*).*" "\\1")
    list(REMOVE_DUPLICATES targets)
  endif()
  set(${out} "${targets}" PARENT_SCOPE)
endfunction()

# Builds and installs runq/VENDOR-algorithms.so from `source`. The other arguments are the compiler and its flags.
function(runq_add_companion vendor source)
  set(shared "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(folder "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/runq")
  set(companion "${folder}/${vendor}-algorithms.so")
  add_custom_command(OUTPUT "${companion}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND ${ARGN} -O2 -std=c++17 -shared -Xlinker "--version-script=${shared}/companion.map" "-I${shared}"
            "-I${PROJECT_SOURCE_DIR}/core/include" "-I${PROJECT_SOURCE_DIR}/algorithms/include"
            -o "${companion}" "${CMAKE_CURRENT_SOURCE_DIR}/${source}"
    DEPENDS "${source}" "${shared}/companion.h" "${shared}/companion.map" "${shared}/dispatch.hpp"
            "${PROJECT_SOURCE_DIR}/algorithms/include/runq/algorithms_plugin.h"
    COMMENT "Building ${vendor}-algorithms.so" VERBATIM)
  add_custom_target(runq_${vendor}_algorithms ALL DEPENDS "${companion}")
  install(FILES "${companion}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/runq")
endfunction()
