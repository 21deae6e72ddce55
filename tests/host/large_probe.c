/* Usage: host_large_probe SCENE. Runs kernels with large variables, from a thread with a small stack. */
#include "large.rq.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <sys/resource.h>

static rq_runner *runner;
static rq_queue *queue;

static void *pinned_zeros(size_t bytes)
{
    void *memory = rq_alloc(runner, RQ_MEMORY_PINNED, bytes);
    RQ_CHECK(memory ? RQ_OK : rq_last_status());
    return memset(memory, 0, bytes);
}

static void reduce_a_mebibyte(void)
{
    static mebibyte all;
    RQ_CHECK(count_by_parity_launch(queue, rq_range1(70), &all));
    printf("even %" PRId64 " odd %" PRId64 "\n", all.at[MEBIBYTE_COUNTS - 1], all.at[MEBIBYTE_COUNTS - 2]);
}

static void replay_two_reducers_and_hooks(void)
{
    quarter *results = pinned_zeros(2 * sizeof *results);
    int64_t *calls = pinned_zeros(sizeof *calls);
    rq_graph *graph;
    RQ_CHECK(rq_graph_begin(queue));
    RQ_CHECK(count_twice_launch(queue, rq_blocks(10, 7), &results[0], &results[1], (visits){.total = calls}));
    RQ_CHECK(rq_graph_end(queue, &graph));
    RQ_CHECK(rq_graph_launch(graph, queue));
    RQ_CHECK(rq_graph_launch(graph, queue));
    RQ_CHECK(rq_queue_barrier(queue));
    printf("indices %" PRId64 " sizes %" PRId64 " calls %" PRId64 "\n", results[0].at[QUARTER_COUNTS - 1],
           results[1].at[QUARTER_COUNTS - 1], *calls);
    rq_graph_destroy(graph);
}

static void print_columns(rq_launch_args grid)
{
    int64_t total = 0;
    if (keep_columns_launch(queue, grid, 0, COLUMN_LENGTH - 1, &total) == RQ_OK) {
        printf("%" PRId64 "\n", total);
    } else {
        printf("%s\n", rq_last_error());
    }
}

static void keep_columns_in_blocks(void)
{
    print_columns(rq_blocks(4, 1));
    print_columns(rq_blocks(4, 33));
    print_columns(rq_blocks(4, 1024));
}

static void keep_columns_together(void)
{
    print_columns((rq_launch_args){.blocks_per_grid = 3, .threads_per_block = 33, .cooperative = true});
}

static void call_a_deep_helper(void)
{
    int64_t total = 0;
    RQ_CHECK(add_ramps_launch(queue, rq_range1(200), SCRATCH_LENGTH, &total));
    printf("%" PRId64 "\n", total);
}

/* After deep launches: whether most of the address space can be had, and how much memory they took. */
static void look_at_what_is_left(void)
{
    keep_columns_in_blocks();
    void *volatile rest = malloc((size_t)1 << 30);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("a GiB is %s, and the peak was %s 128 MiB\n", rest ? "free" : "taken",
           usage.ru_maxrss < 128 << 10 ? "under" : "over");
    free(rest);
}

static void *play_scene(void *name)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {{"reducer", reduce_a_mebibyte},      {"graph", replay_two_reducers_and_hooks},
                  {"private", keep_columns_in_blocks}, {"cooperative", keep_columns_together},
                  {"helper", call_a_deep_helper},      {"afterwards", look_at_what_is_left}};
    RQ_CHECK(rq_runner_create(NULL, &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    for (size_t k = 0; k < sizeof scenes / sizeof *scenes; k++) {
        if (strcmp(scenes[k].name, name) == 0) {
            scenes[k].play();
        }
    }
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_attr_t attributes;
    pthread_t thread;
    return argc != 2 || pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, 128 << 10) ||
           pthread_create(&thread, &attributes, play_scene, argv[1]) || pthread_join(thread, NULL);
}
