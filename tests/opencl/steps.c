/* Launches the kernels that its arguments name, and prints what each gives or why it failed. */
#include <steps.rq.h>

#include <string.h>

static rq_status take_step(rq_queue *queue, const char *name)
{
    float singles = 0;
    double doubles = 0;
    const rq_status status = strcmp(name, "singles") == 0   ? add_singles_launch(queue, rq_range1(100), &singles)
                             : strcmp(name, "doubles") == 0 ? add_doubles_launch(queue, rq_range1(100), &doubles)
                             : strcmp(name, "greet") == 0   ? greet_launch(queue, rq_range1(1), -(1LL << 40), 0.25F)
                                                            : chatter_launch(queue, rq_range1(2000000));
    if (singles + doubles > 0) {
        printf("%g\n", singles + doubles);
    }
    return status == RQ_OK ? rq_queue_barrier(queue) : status;
}

int main(int count, char **words)
{
    rq_runner *runner = NULL;
    rq_queue *queue = NULL;
    RQ_CHECK(rq_runner_create(NULL, &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    fprintf(stderr, "on %s\n", rq_runner_backend(runner));
    for (int k = 1; k < count; k++) {
        const rq_status status = take_step(queue, words[k]);
        if (status != RQ_OK) {
            fprintf(stderr, "%s: %s\n", status == RQ_ERROR_UNSUPPORTED ? "unsupported" : "failed", rq_last_error());
        }
    }
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    return 0;
}
