# The front end and the tests' support both have a `text` and a `run`, so what calls the front end is kept apart.
add_library(frontend_callers STATIC assertions.c judge.c reading.c)
target_link_libraries(frontend_callers PRIVATE runq_frontend)

runq_add_test(test_frontend_effects test_effects.c)
target_link_libraries(test_frontend_effects PRIVATE frontend_callers)

runq_add_test(test_frontend_types test_types.c)
target_link_libraries(test_frontend_types PRIVATE frontend_callers runq_cc_test_project)

add_library(runq_reprinter MODULE reprinter.c)
target_link_libraries(runq_reprinter PRIVATE frontend_callers runq::headers ${CMAKE_DL_LIBS})
set_target_properties(runq_reprinter PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

runq_add_test(test_frontend_modules test_modules.c)
target_link_libraries(test_frontend_modules PRIVATE frontend_callers runq_format)
add_dependencies(test_frontend_modules runq_reprinter runq_serial runq-conformance frozen_program)
if(TARGET runq_emulator)
  add_dependencies(test_frontend_modules runq_emulator stored_program)
endif()
