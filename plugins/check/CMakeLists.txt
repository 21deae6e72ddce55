runq_own_plugin(check
  actor.c arguments.c compile.c compiler.c cooperative.c event.c fault.c fence.c finding.c kernel.c memory.c module.c
  race.c reduce_memory.c report.c runtime.c schedule.c shadow.c stream.c watch.c)
target_link_libraries(runq_check PRIVATE runq_cgroup)
runq_embed_header(runq_check watched_code.h compile.c)

# These run for each access of a kernel, where ThreadSanitizer would take minutes. It still sees their lock in actor.c.
set_source_files_properties(race.c shadow.c watch.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
