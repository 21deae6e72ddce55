runq_own_plugin(host
  array_sums.c barrier.c cpus.c guard.c join.c launch.c memory.c module.c reduce_memory.c runtime.c sharing.c stream.c
  team.c waiter.c)
target_link_libraries(runq_host PRIVATE runq_cgroup)
