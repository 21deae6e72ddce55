runq_add_test(test_abi test_layout.c)
target_include_directories(test_abi PRIVATE
  "${PROJECT_SOURCE_DIR}/algorithms/include" "${PROJECT_SOURCE_DIR}/core/module/format")
target_compile_definitions(test_abi PRIVATE C_COMPILER="${CMAKE_C_COMPILER}" NM="${CMAKE_NM}")
add_dependencies(test_abi runq runq_algorithms)

# A plugin and a program that see only the headers of release 0.1.
add_library(runq_frozen MODULE release-0.1/plugin.c)
target_include_directories(runq_frozen PRIVATE release-0.1)
set_target_properties(runq_frozen PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# The same for the plugin of release 0.2.
add_library(runq_kept MODULE release-0.2/plugin.c)
target_include_directories(runq_kept PRIVATE release-0.2)
target_link_libraries(runq_kept PRIVATE Threads::Threads)
set_target_properties(runq_kept PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_executable(frozen_program release-0.1/program.c)
target_include_directories(frozen_program BEFORE PRIVATE release-0.1)
target_link_libraries(frozen_program PRIVATE runq::runq)
set_target_properties(frozen_program PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

runq_add_test(test_releases test_releases.c)
add_dependencies(test_releases runq_frozen runq_kept frozen_program plugins_probe runq_serial)

# Today's modules on that plugin, and on one with a compiler.
add_library(runq_elder MODULE elder.c)
target_include_directories(runq_elder PRIVATE release-0.1)
target_compile_definitions(runq_elder PRIVATE SERIAL_PLUGIN="$<TARGET_FILE:runq_serial>")
target_link_libraries(runq_elder PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(runq_elder PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

runq_add_test(test_old_plugins test_old_plugins.c)
runq_add_kernels(test_old_plugins newer.rq.c ../plugins/probe.rq.c TARGETS none)
target_link_libraries(test_old_plugins PRIVATE runq_format)
add_dependencies(test_old_plugins runq_frozen runq_elder runq_serial)

# The objects that each release's runq-cc made, and the same source built by today's.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  message(STATUS "runq: skipping the stored objects, which hold code for x86-64")
  return()
endif()
set(source "${CMAKE_CURRENT_SOURCE_DIR}/release-0.1/source")
set(built "${CMAKE_CURRENT_SOURCE_DIR}/release-0.1/built")
add_library(stored_objects INTERFACE)
target_include_directories(stored_objects INTERFACE "${built}")
target_link_libraries(stored_objects INTERFACE "${built}/blocks.o" "${built}/loops.o" "${built}/strict.o" runq::runq m)

add_executable(stored_program "${source}/main.c")
target_link_libraries(stored_program PRIVATE stored_objects)
add_executable(rebuilt_program "${source}/main.c")
runq_add_kernels(rebuilt_program "${source}/blocks.rq.c" "${source}/loops.rq.c" TARGETS none)
runq_add_kernels(rebuilt_program "${source}/strict.rq.c" TARGETS none FP strict PREFIX strict_)

set(second "${CMAKE_CURRENT_SOURCE_DIR}/release-0.2")
add_executable(stored_program_0_2 "${second}/source/main.c" "${second}/built/forms.o" "${second}/built/strict.o")
target_include_directories(stored_program_0_2 BEFORE PRIVATE "${second}" "${second}/built")
target_link_libraries(stored_program_0_2 PRIVATE runq::runq m)
add_executable(rebuilt_program_0_2 "${second}/source/main.c")
runq_add_kernels(rebuilt_program_0_2 "${second}/source/forms.rq.c" TARGETS none)
runq_add_kernels(rebuilt_program_0_2 "${second}/source/strict.rq.c" TARGETS none FP strict)
set(programs stored_program rebuilt_program stored_program_0_2 rebuilt_program_0_2)

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  add_executable(stored_fortran "${source}/main.f90" "${built}/strict.rq.f90"
                 "${PROJECT_SOURCE_DIR}/core/include/runq/runq.f90")
  target_link_libraries(stored_fortran PRIVATE stored_objects)
  list(APPEND programs stored_fortran)
endif()
set_target_properties(${programs} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

runq_add_test(test_stored_objects test_stored_objects.c)
set_tests_properties(test_stored_objects PROPERTIES LABELS lengthy)
target_link_libraries(test_stored_objects PRIVATE stored_objects runq_format)
add_dependencies(test_stored_objects ${programs} runq_kept)
