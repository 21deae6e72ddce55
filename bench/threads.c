/* Keeps one side's idle threads, which spin, from taking the processors in the other side's turn. */
#include "harness.h"

#include <dirent.h>
#include <string.h>
#include <time.h>

/* How long to wait for threads to fall asleep: two seconds. */
#define POLL_NANOSECONDS 500000
#define MOST_POLLS 4000

static bool is_running(const char *thread)
{
    char text[BENCH_TEXT_SIZE];
    snprintf(text, sizeof text, "/proc/self/task/%s/stat", thread);
    FILE *file = fopen(text, "r");
    if (!file) {
        return false;
    }
    const char *name_end = fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
    fclose(file);
    return name_end && strncmp(name_end, ") R", 3) == 0;
}

static int count_running_threads(void)
{
    DIR *threads = opendir("/proc/self/task");
    if (!threads) {
        bench_fail("cannot list this process's threads");
    }
    int count = 0;
    for (const struct dirent *thread; (thread = readdir(threads));) {
        count += thread->d_name[0] != '.' && is_running(thread->d_name);
    }
    closedir(threads);
    return count;
}

void bench_quiet_threads(void)
{
    bench_rest_baselines();
    for (int polls = 0; count_running_threads() > 1; polls++) {
        if (polls == MOST_POLLS) {
            bench_fail("an idle thread keeps running, and would slow the other side");
        }
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
    }
}
