# What all of runq's own targets share.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES) # In a project that names none. Its own flags come later.
  string(PREPEND CMAKE_C_FLAGS "-O2 ")
endif()
add_compile_definitions(_GNU_SOURCE RQ_CHECK_HEADERS)

# The build tree has the shape of an installation, so that its parts find each other in the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
file(RELATIVE_PATH runq_bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set(CMAKE_INSTALL_RPATH "$ORIGIN/${runq_bin_to_lib}" "$ORIGIN")

add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra>")
if(RUNQ_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Werror>")
endif()

# The public headers, for plugins and whatever else must not link librunq.
add_library(runq_headers INTERFACE)
target_include_directories(runq_headers INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
set_target_properties(runq_headers PROPERTIES EXPORT_NAME headers)
add_library(runq::headers ALIAS runq_headers)

# Builds every plugin of this tree. runq-cc needs their compilers, and programs need them to run.
add_custom_target(runq_plugins)

# The strict type warnings, for all code but the tests.
function(runq_strict target)
  set(warnings -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
               -Wold-style-definition -Wcast-qual -Wwrite-strings -Wvla -Wformat=2 -Wundef)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C>:${warnings}>")
endfunction()

# One of runq's own plugins: the target runq_NAME, built and installed as runq/librunq_NAME.so beside librunq.
function(runq_own_plugin name)
  add_library(runq_${name} MODULE ${ARGN})
  target_link_libraries(runq_${name} PRIVATE runq::headers Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(runq_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/runq")
  runq_strict(runq_${name})
  add_dependencies(runq_plugins runq_${name})
  install(TARGETS runq_${name} LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/runq")
endfunction()
