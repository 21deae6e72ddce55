#include "cpus.h"

#include "cgroup.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static int32_t count_of(const cpu_mask *mask)
{
    return CPU_COUNT_S(sizeof *mask, mask->sets);
}

static void add_affinity_of(pid_t thread, cpu_mask *mask)
{
    cpu_mask own;
    if (sched_getaffinity(thread, sizeof own, own.sets) == 0) {
        CPU_OR_S(sizeof *mask, mask->sets, mask->sets, own.sets);
    }
}

/*
 * An OpenMP runtime that binds its threads has pinned the main thread to one place before main() begins. Its list of
 * places still tells what the process was given. Asking may start that runtime, so ask only if it was told to bind.
 */
static void add_openmp_places(cpu_mask *mask)
{
    if (!getenv("OMP_PROC_BIND") && !getenv("OMP_PLACES") && !getenv("GOMP_CPU_AFFINITY") && !getenv("KMP_AFFINITY")) {
        return;
    }
    int (*count_places)(void), (*count_cpus)(int);
    void (*list_cpus)(int, int *);
    *(void **)&count_places = dlsym(RTLD_DEFAULT, "omp_get_num_places");
    *(void **)&count_cpus = dlsym(RTLD_DEFAULT, "omp_get_place_num_procs");
    *(void **)&list_cpus = dlsym(RTLD_DEFAULT, "omp_get_place_proc_ids");
    if (!count_places || !count_cpus || !list_cpus) {
        return;
    }
    for (int place = count_places() - 1; place >= 0; place--) {
        int cpus[CPUS_MAX_THREADS];
        const int count = count_cpus(place);
        if (count <= CPUS_MAX_THREADS) {
            list_cpus(place, cpus);
            for (int k = 0; k < count; k++) {
                CPU_SET_S((size_t)cpus[k], sizeof *mask, mask->sets);
            }
        }
    }
}

static void *ask_for_every_cpu(void *answer)
{
    cpu_mask mask;
    memset(&mask, 0xff, sizeof mask);
    if (sched_setaffinity(0, sizeof mask, mask.sets) == 0) {
        add_affinity_of(0, answer);
    }
    return NULL;
}

/* The job's CPUs on this node, however its ranks are bound: what a thread is given when it asks for all. */
static int32_t count_node_cpus(void)
{
    cpu_mask mask = {0};
    pthread_t thread;
    if (pthread_create(&thread, NULL, ask_for_every_cpu, &mask) == 0) {
        pthread_join(thread, NULL);
    }
    return count_of(&mask) > 0 ? count_of(&mask) : (int32_t)sysconf(_SC_NPROCESSORS_ONLN);
}

int32_t cpus_for_each_rank(int32_t allowed, int32_t node, int32_t quota, int32_t ranks)
{
    const int32_t part = (quota < node ? quota : node) / ranks;
    const int32_t cpus = part < allowed ? part : allowed;
    return cpus > 0 ? cpus : 1;
}

/* The first number of OMP_NUM_THREADS, or 0. The variable is not runq's own, so a bad value is only warned about. */
static long openmp_threads(const rq_core_services *core)
{
    const char *value = getenv("OMP_NUM_THREADS");
    if (!value || !value[strspn(value, " \t")]) {
        return 0;
    }
    char *end = NULL;
    const long threads = strtol(value, &end, 10);
    end += strspn(end, " \t\r");
    if (threads > 0 && (*end == '\0' || *end == ',')) {
        return threads;
    }
    static _Atomic bool has_warned;
    if (!has_warned) {
        has_warned = true;
        core->log(RQ_LOG_WARNING, "host: ignoring OMP_NUM_THREADS=%s: it is not a positive number", value);
    }
    return 0;
}

cpu_share cpus_share(const rq_core_services *core)
{
    cpu_share share = {0};
    add_affinity_of(0, &share.cpus);
    add_affinity_of(getpid(), &share.cpus);
    add_openmp_places(&share.cpus);

    const int32_t allowed = count_of(&share.cpus), ranks = core->local_rank_count();
    const int32_t quota = cgroup_cpu_quota(CGROUP_MEMBERSHIP, CGROUP_ROOT);
    const int32_t cpus = cpus_for_each_rank(allowed, ranks > 1 ? count_node_cpus() : allowed, quota, ranks);

    const char *setting = core->setting("threads", &share.reason);
    long threads = setting ? strtol(setting, NULL, 10) : 0;
    if (threads < 1) {
        threads = openmp_threads(core);
        share.reason = "OMP_NUM_THREADS";
    }
    if (threads < 1) {
        threads = cpus;
        share.reason = "this process's share of its CPUs";
    }
    share.threads = threads < CPUS_MAX_THREADS ? (int32_t)threads : CPUS_MAX_THREADS;
    share.is_crowded = share.threads > cpus;
    return share;
}
