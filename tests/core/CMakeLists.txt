# The core's own objects are linked in, so that it finds no plugins but the mocks.
runq_add_test(test_core main.c fixture.c roles.c cache.c failures.c features.c format.c graphs.c launches.c memory.c
  process.c profile.c sections.c settings.c variants.c $<TARGET_OBJECTS:runq>)
add_dependencies(test_core runq)
target_link_libraries(test_core PRIVATE runq_format runq_support linked_injector)
target_compile_options(test_core PRIVATE -O1 -Wno-unused-parameter)
set_tests_properties(test_core PROPERTIES LABELS threads)

foreach(name mock bare)
  add_library(core_test_${name} MODULE mock.c)
  target_link_libraries(core_test_${name} PRIVATE fake_compiler)
  target_compile_definitions(core_test_${name} PRIVATE MOCK_NAME="${name}")
  set_target_properties(core_test_${name} PROPERTIES
    OUTPUT_NAME runq_${name} LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/plugins")
  add_dependencies(test_core core_test_${name})
endforeach()
