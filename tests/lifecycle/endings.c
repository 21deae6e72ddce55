/* Usage: lifecycle_endings SCENE. Uses runq on many threads, and ends in one of the ways that a program may. */
#include "strict.rq.h"

#include <dirent.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define ITEMS 300000

static rq_runner *runner;
static rq_queue *queue;
static double *x;
static pthread_t main_thread;
static atomic_int launches;

static void open_runner(void)
{
    RQ_CHECK(rq_runner_create(NULL, &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    x = rq_alloc(runner, RQ_MEMORY_PINNED, ITEMS * sizeof *x);
    RQ_CHECK(rq_fill(queue, x, 0, ITEMS * sizeof *x));
}

static void *add_one(void *unused)
{
    RQ_CHECK(affine_launch(queue, rq_range1(ITEMS), 1, 1, x));
    RQ_CHECK(rq_queue_barrier(queue));
    launches++;
    return unused;
}

static void start_detached(void *(*work)(void *))
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, NULL) != 0 || pthread_detach(thread) != 0) {
        abort();
    }
}

static void *outlive_main(void *unused)
{
    pthread_join(main_thread, NULL);
    add_one(NULL);
    printf("%g\n", x[ITEMS - 1]);
    return unused;
}

static void *terminate_after_main(void *unused)
{
    pthread_join(main_thread, NULL);
    kill(getpid(), SIGTERM);
    return unused;
}

static void await_launches(void)
{
    while (launches < 5) {
        usleep(1000);
    }
}

static void *exit_meanwhile(void *unused)
{
    (void)unused;
    await_launches();
    exit(3);
}

static void *signal_meanwhile(void *unused)
{
    await_launches();
    pthread_kill(main_thread, SIGUSR1);
    return unused;
}

static void exit_in_handler(int number)
{
    (void)number;
    exit(4); /* NOLINT(bugprone-signal-handler): programs do. */
}

/* The sum of the threads' numbers changes when any of them is replaced. */
static long sum_of_team_threads(void)
{
    long sum = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (const struct dirent *task; tasks && (task = readdir(tasks));) {
        char path[300], name[32] = "";
        snprintf(path, sizeof path, "/proc/self/task/%s/comm", task->d_name);
        FILE *file = fopen(path, "r");
        if (file) {
            sum += fgets(name, sizeof name, file) && strcmp(name, "runq\n") == 0 ? strtol(task->d_name, NULL, 10) : 0;
            fclose(file);
        }
    }
    if (tasks) {
        closedir(tasks);
    }
    return sum;
}

static int launch_from_a_passing_thread(void)
{
    const long before = sum_of_team_threads();
    pthread_t thread;
    if (pthread_create(&thread, NULL, add_one, NULL) != 0 || pthread_join(thread, NULL) != 0) {
        abort();
    }
    add_one(NULL);
    printf("%g on %s threads\n", x[ITEMS - 1], before && before == sum_of_team_threads() ? "the same" : "other");
    return 0;
}

int main(int argc, char **argv)
{
    const char *scene = argc > 1 ? argv[1] : "";
    main_thread = pthread_self();
    open_runner();
    add_one(NULL);

    if (strcmp(scene, "passing") == 0) {
        return launch_from_a_passing_thread();
    }
    if (strcmp(scene, "exit") == 0 || strcmp(scene, "handler") == 0) {
        signal(SIGUSR1, exit_in_handler);
        start_detached(strcmp(scene, "exit") == 0 ? exit_meanwhile : signal_meanwhile);
        for (;;) {
            add_one(NULL);
        }
    }
    if (strcmp(scene, "destroyed") == 0) {
        rq_queue_destroy(queue);
        rq_runner_destroy(runner);
    } else if (strcmp(scene, "outlived") == 0) {
        start_detached(outlive_main);
    } else if (strcmp(scene, "terminated") == 0) {
        start_detached(terminate_after_main);
    }
    pthread_exit(NULL);
}
