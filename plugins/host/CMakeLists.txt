runq_own_plugin(host cgroup.c cpus.c launch.c memory.c module.c team.c reduce_memory.c runtime.c stream.c waiter.c)
