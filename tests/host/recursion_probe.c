/* Usage: host_recursion_probe DEPTH [small]. Prints whether recursion that deep gives its answers, or the failure. */
#include "recursion.h"
#include "recursion.rq.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    ITEMS = 40,
    SMALL_STACK = 1 << 20 /* Less than a recursive kernel needs. A sanitizer takes most of it. */
};

static rq_runner *runner;
static rq_queue *queue;
static uint32_t *answers;
static int64_t depth;
static rq_status status;

static void *recurse(void *unused)
{
    status = recurse_directly_launch(queue, rq_range1(ITEMS), depth, answers);
    if (status == RQ_OK) {
        status = rq_queue_barrier(queue);
    }
    if (status != RQ_OK) {
        puts(rq_last_error());
    }
    return unused;
}

static void recurse_on_a_small_thread(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, SMALL_STACK) ||
        pthread_create(&thread, &attributes, recurse, NULL) || pthread_join(thread, NULL)) {
        abort();
    }
    pthread_attr_destroy(&attributes);
}

int main(int argc, char **argv)
{
    depth = strtol(argv[1], NULL, 10);
    RQ_CHECK(rq_runner_create(NULL, &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    answers = rq_alloc(runner, RQ_MEMORY_PINNED, ITEMS * sizeof *answers);
    if (argc > 2) {
        recurse_on_a_small_thread();
    } else {
        recurse(NULL);
    }
    if (status == RQ_OK) {
        int right = 0;
        for (uint32_t i = 0; i < ITEMS; i++) {
            right += answers[i] == descend(depth, i);
        }
        printf("%d right\n", right);
    }
    rq_free(runner, answers);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    return 0;
}
