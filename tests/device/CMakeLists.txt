set(marking "${PROJECT_SOURCE_DIR}/plugins/gpu/subtraction.c")
include_directories("${PROJECT_SOURCE_DIR}/plugins/gpu")
runq_add_test(test_subtraction test_subtraction.c "${marking}")

# The shared GPU code on an emulated GPU, at both wave widths. Its fibers would confuse a sanitizer.
find_program(RUNQ_EMULATOR_CXX g++)
if(NOT RUNQ_EMULATOR_CXX OR CMAKE_C_FLAGS MATCHES "-fsanitize" OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  message(STATUS "Skipping the GPU emulator, which needs g++ on x86-64 and no sanitizer")
  return()
endif()

set(example "${PROJECT_SOURCE_DIR}/examples/plugin/plugin.c")
set(folder "${PROJECT_BINARY_DIR}/tests/emulator")
add_library(runq_emulator MODULE block.c plugin.c "${example}" "${marking}")
set_source_files_properties("${example}" PROPERTIES COMPILE_DEFINITIONS rq_plugin_create=example_plugin_create)
target_link_libraries(runq_emulator PRIVATE runq::headers Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(runq_emulator PRIVATE -fcf-protection=none)
target_compile_definitions(runq_emulator PRIVATE CXX_COMPILER="${RUNQ_EMULATOR_CXX}"
  EMULATOR_DIR="${CMAKE_CURRENT_SOURCE_DIR}" INCLUDE_DIR="${PROJECT_SOURCE_DIR}/core/include")
set_target_properties(runq_emulator PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${folder}")

# The two widths share one cache, which starts empty because the headers may have changed.
add_test(NAME emulator_cache COMMAND "${CMAKE_COMMAND}" -E rm -rf "${folder}/cache")
set_tests_properties(emulator_cache PROPERTIES FIXTURES_SETUP emulator_cache LABELS slow)
set(areas loops,reducers,results,blocks,collectives,cooperative,hooks,atomics,array_sums,variants,exact,language,stops)
string(APPEND areas ,joins)
set(areas_32 ${areas})
set(areas_64 ${areas},large) # Its shuffles are slow here, so one width does.
foreach(width 32 64)
  add_test(NAME conformance_waves_of_${width}
    COMMAND runq-conformance --quick --area ${areas_${width}} emulator)
  set_tests_properties(conformance_waves_of_${width} PROPERTIES LABELS slow FIXTURES_REQUIRED emulator_cache TIMEOUT 1200
    ENVIRONMENT "EMULATOR_WAVE_SIZE=${width};RUNQ_PLUGIN_PATH=${folder};RUNQ_CACHE_DIR=${folder}/cache")
endforeach()
