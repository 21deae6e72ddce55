set(include_dir "${PROJECT_SOURCE_DIR}/core/include")
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${include_dir}/*.h")
add_custom_command(OUTPUT header.c
  COMMAND "${CMAKE_COMMAND}" -DOUTPUT=header.c "-DINPUT=${here}/watched_code.h" "-DINCLUDE_DIR=${include_dir}"
          "-DMAKERS=$<TARGET_FILE:runq_frontend>;${here}/compile.c" -P "${here}/embed.cmake"
  DEPENDS embed.cmake watched_code.h hooks.h compile.c runq_frontend ${headers}
          ../../tools/runq-cc/stubs/runq/vector_math.h
  COMMENT "Embedding the header of watched code" VERBATIM)

runq_own_plugin(check
  actor.c arguments.c compile.c compiler.c cooperative.c event.c fault.c fence.c finding.c kernel.c memory.c module.c
  race.c reduce_memory.c report.c runtime.c schedule.c shadow.c stream.c watch.c ../host/cgroup.c
  "${CMAKE_CURRENT_BINARY_DIR}/header.c")
target_include_directories(runq_check PRIVATE .)
target_link_libraries(runq_check PRIVATE runq_frontend)

# These run for each access of a kernel, where ThreadSanitizer would take minutes. It still sees their lock in actor.c.
set_source_files_properties(race.c shadow.c watch.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
