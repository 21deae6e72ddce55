/* Uses the host backend, with --openmp also from a parallel region, and prints what its team is like. */
#include "team.rq.h"

#include <dirent.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#define TERMS 300000
#define ROWS 20000

static double sum_on(rq_runner *runner)
{
    rq_queue *queue = NULL;
    double total = 0;
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    RQ_CHECK(wobble_launch(queue, rq_range1(TERMS), &total));
    rq_queue_destroy(queue);
    return total;
}

static void print_uneven_sums(rq_queue *queue)
{
    double of_rows = 0, of_blocks = 0;
    int64_t visits[2] = {0};
    RQ_CHECK(uneven_rows_launch(queue, rq_range1(ROWS), ROWS, &of_rows, visits, 2));
    RQ_CHECK(uneven_blocks_launch(queue, rq_blocks(256, 8), &of_blocks));
    printf(" uneven=%a,%a visits=%d,%d\n", of_rows, of_blocks, (int)visits[0], (int)visits[1]);
}

static void sum_in_a_parallel_region(rq_runner *runner, double total)
{
#ifdef _OPENMP
    int differing = 0;
#pragma omp parallel num_threads(3) reduction(+ : differing)
    differing += sum_on(runner) != total;
    printf("openmp differing=%d\n", differing);
#else
    (void)runner, (void)total;
#endif
}

/* Counts the team's threads, those of them that are not asleep, and the fewest CPUs that one may use. */
static void survey_team(int *threads, int *awake, int *cpus)
{
    *threads = *awake = *cpus = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (const struct dirent *task; tasks && (task = readdir(tasks));) {
        char path[300], line[256] = "";
        snprintf(path, sizeof path, "/proc/self/task/%s/stat", task->d_name);
        FILE *file = fopen(path, "r");
        cpu_set_t mask;
        if (file && fgets(line, sizeof line, file) && strstr(line, "(runq)") &&
            sched_getaffinity((pid_t)strtol(line, NULL, 10), sizeof mask, &mask) == 0) {
            *awake += !strstr(line, "(runq) S");
            *cpus = ++*threads == 1 || CPU_COUNT(&mask) < *cpus ? CPU_COUNT(&mask) : *cpus;
        }
        if (file) {
            fclose(file);
        }
    }
    if (tasks) {
        closedir(tasks);
    }
}

int main(int argc, char **argv)
{
    const bool with_openmp = argc > 1 && strcmp(argv[1], "--openmp") == 0;
    rq_runner *runner = NULL;
    rq_queue *queue = NULL;
    RQ_CHECK(rq_runner_create("host", &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));

    const double total = sum_on(runner);
    int64_t blocks = 0;
    RQ_CHECK(count_blocks_launch(queue, (rq_launch_args){.threads_per_block = 4, .cooperative = true}, &blocks));
    printf("threads=%d blocks=%d sum=%a", rq_runner_device(runner)->multiprocessors, (int)blocks, total);
    print_uneven_sums(queue);

    if (with_openmp) {
        sum_in_a_parallel_region(runner, total);
    }

    int threads = 0, awake = 1, cpus = 0;
    for (int attempt = 0; awake && attempt < 1000; attempt++) {
        usleep(10000);
        survey_team(&threads, &awake, &cpus);
    }
    printf("team=%d awake=%d cpus=%d\n", threads, awake, cpus);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    return 0;
}
