/* Small programs that the tests run as processes of their own. */
#include "fixture.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Launches a module with this source, and prints what the plugin did. Two modules, if the source is "two". */
static int compile_and_launch(const char *source)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_FSIZE, &limit);
    if (getenv("MOCK_FILE_LIMIT")) { /* Room for the warning, but not for a cache entry of a long source. */
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){290, limit.rlim_max});
    }
    open_fixture(NULL);
    module_contents contents = sample_contents(source);
    contents.compile_flags = getenv("MOCK_STRICT") ? RQ_COMPILE_STRICT : 0;
    int64_t total = 0;
    RQ_CHECK(launch_count(the.queue, strcmp(source, "embedded") == 0 ? the.module : make_module(&contents), 1, &total));
    if (strcmp(source, "two") == 0) {
        contents.source = "another";
        RQ_CHECK(launch_count(the.queue, make_module(&contents), 1, &total));
    }
    setrlimit(RLIMIT_FSIZE, &limit); /* A coverage build writes its counts at exit. */
    printf("compiled %d, loaded %.40s\n", the.mock->compilations, the.mock->image);
    return 0;
}

static void launch_at_exit(void)
{
    int64_t total = 0;
    RQ_CHECK(launch_count(the.other, the.module, 1, &total));
    rq_queue_destroy(the.other);
}

/* Launches `count` 2000 times in a region, twice in a graph and once at exit, and leaves a queue undestroyed. */
static int launch_many(const char *region)
{
    atexit(launch_at_exit);
    open_fixture(NULL);
    int64_t *total = rq_alloc(the.runner, RQ_MEMORY_DEVICE, sizeof *total);
    the.mock->busy = true; /* So that the ring of pending commands fills. */
    rq_region_begin(the.runner, region);
    for (int k = 0; k < 2000; k++) {
        RQ_CHECK(launch_count(the.queue, the.module, 1, total));
    }
    rq_region_end(the.runner);

    rq_graph *graph = NULL;
    RQ_CHECK(rq_graph_begin(the.queue));
    RQ_CHECK(launch_count(the.queue, the.module, 1, total));
    RQ_CHECK(rq_graph_end(the.queue, &graph));
    RQ_CHECK(rq_graph_launch(graph, the.queue));
    RQ_CHECK(rq_graph_launch(graph, the.queue));
    rq_graph_destroy(graph);
    the.mock->busy = getenv("MOCK_STUCK") != NULL;

    if (fork() == 0) {
        exit(0);
    }
    wait(NULL);
    printf("records %d, objects %d\n", the.mock->records, the.mock->live_objects);
    return 0;
}

/* Enters each of 5000 regions twice, inside one more. */
static int nest_regions(void)
{
    open_fixture(NULL);
    rq_region_begin(the.runner, "outer");
    for (int k = 0; k < 10000; k++) {
        rq_region_begin(the.runner, text("inner %04d", k % 5000));
        rq_region_end(the.runner);
    }
    rq_region_end(the.runner);
    return 0;
}

int play_role(char **words)
{
    if (strcmp(words[0], "compile") == 0) {
        return compile_and_launch(words[1]);
    }
    return strcmp(words[0], "launch") == 0 ? launch_many(words[1]) : nest_regions();
}
