# A plugin that only the tests use: tests/plugins/NAME/librunq_NAME.so, alone in its folder and never installed.
function(add_test_plugin name)
  add_library(runq_${name} MODULE ${ARGN})
  target_link_libraries(runq_${name} PRIVATE runq::headers ${CMAKE_DL_LIBS})
  set_target_properties(runq_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}")
endfunction()

set(example "${PROJECT_SOURCE_DIR}/examples/plugin/plugin.c")
add_test_plugin(example "${example}")
runq_strict(runq_example)

# The example with its factory under another name: a library with no factory, and the base of other plugins.
add_library(renamed_example OBJECT "${example}")
target_link_libraries(renamed_example PRIVATE runq::headers)
target_compile_definitions(renamed_example PRIVATE rq_plugin_create=example_plugin_create)
add_test_plugin(nofactory $<TARGET_OBJECTS:renamed_example>)

add_test_plugin(unresolved unresolved.c)

add_library(fake_compiler STATIC fake_compiler.c)
target_include_directories(fake_compiler PUBLIC .)
target_link_libraries(fake_compiler PUBLIC runq::headers)

# One plugin under three names. The tests copy it to others.
add_library(planted OBJECT planted/algorithms.c planted/plugin.c)
target_include_directories(planted PRIVATE "${PROJECT_SOURCE_DIR}/algorithms/include")
target_link_libraries(planted PUBLIC fake_compiler)
target_compile_definitions(planted PRIVATE
  CHECK_PLUGIN="$<TARGET_FILE:runq_check>" HOST_PLUGIN="$<TARGET_FILE:runq_host>")
foreach(name planted mock tuned)
  add_test_plugin(${name} $<TARGET_OBJECTS:renamed_example>)
  target_link_libraries(runq_${name} PRIVATE planted)
endforeach()
set_target_properties(runq_mock PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/cc/plugins")

set(includes "${PROJECT_SOURCE_DIR}/core/include")
file(GLOB_RECURSE device_headers serial/*.h "${includes}/*.h")
set(digest "")
foreach(header IN LISTS device_headers)
  file(SHA256 "${header}" part)
  string(SHA256 digest "${digest}${part}")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${device_headers})
add_test_plugin(serial serial/runtime.c serial/compile.c $<TARGET_OBJECTS:renamed_example>)
target_compile_definitions(runq_serial PRIVATE C_COMPILER="${CMAKE_C_COMPILER}" RUNQ_HEADERS="${includes}"
  DEVICE_HEADER="${CMAKE_CURRENT_SOURCE_DIR}/serial/device.h" HEADER_DIGEST="${digest}")

# A set-id program may not find libraries through $ORIGIN, and the tests run copies of this one from elsewhere.
add_executable(plugins_probe probe.c)
runq_add_kernels(plugins_probe probe.rq.c TARGETS none)
set_target_properties(plugins_probe PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin" BUILD_RPATH_USE_ORIGIN OFF)

runq_add_test(test_plugin_loading test_loading.c common.c)
add_dependencies(test_plugin_loading plugins_probe runq_example runq_nofactory runq_unresolved runq_planted)

runq_add_test(test_plugin_compiler test_compiler.c common.c)
add_dependencies(test_plugin_compiler plugins_probe runq_serial)

runq_add_test(test_plugin_faults test_faults.c common.c)
add_dependencies(test_plugin_faults runq-conformance runq_planted)

foreach(plugin example serial)
  add_test(NAME conformance_${plugin} COMMAND runq-conformance --quick ${plugin})
  set_tests_properties(conformance_${plugin} PROPERTIES TIMEOUT 1200 ENVIRONMENT
    "RUNQ_PLUGIN_PATH=${CMAKE_CURRENT_BINARY_DIR}/${plugin};RUNQ_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
endforeach()
set_tests_properties(conformance_serial PROPERTIES LABELS slow)

if(RUNQ_BUILD_EXAMPLES) # The guide runs runq-cg.
  runq_add_test(test_plugin_guide test_guide.c)
  target_compile_definitions(test_plugin_guide PRIVATE CMAKE="${CMAKE_COMMAND}")
  set_tests_properties(test_plugin_guide PROPERTIES LABELS slow TIMEOUT 1200)
endif()
