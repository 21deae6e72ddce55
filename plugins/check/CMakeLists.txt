runq_own_plugin(check
  arguments.c cooperative.c event.c fault.c fence.c finding.c kernel.c memory.c reduce_memory.c runtime.c schedule.c
  stream.c ../host/cgroup.c)
