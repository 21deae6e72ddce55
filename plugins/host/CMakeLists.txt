runq_own_plugin(host cgroup.c cpus.c kernel.c launch.c memory.c pool.c reduce_memory.c runtime.c stream.c waiter.c)
