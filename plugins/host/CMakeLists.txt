runq_own_plugin(host
  array_sums.c barrier.c cgroup.c cpus.c guard.c join.c launch.c memory.c module.c team.c reduce_memory.c runtime.c sharing.c
  stream.c waiter.c)
