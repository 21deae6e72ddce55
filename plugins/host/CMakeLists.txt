runq_own_plugin(host cgroup.c cpus.c launch.c memory.c module.c pool.c reduce_memory.c runtime.c stream.c waiter.c)
