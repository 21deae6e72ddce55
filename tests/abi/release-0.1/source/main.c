/* Launches every kernel of this folder once, and prints what they give. */
#include <blocks.rq.h>
#include <loops.rq.h>
#include <strict.rq.h>

#include <string.h>

static rq_runner *runner;
static rq_queue *queue;

static void *zeros(size_t bytes)
{
    void *memory = rq_alloc(runner, RQ_MEMORY_UNIFIED, bytes);
    RQ_CHECK(memory ? RQ_OK : rq_last_status());
    return memset(memory, 0, bytes);
}

static void run_loops(void)
{
    double *x = zeros(1000 * sizeof *x), *numbers = zeros(2 * sizeof *numbers), least;
    int64_t *count = zeros(sizeof *count), sum;
    uint32_t *words = zeros(5 * sizeof *words);
    float product;
    rq_loc_f64 peak;
    bounds all;
    RQ_CHECK(draw_launch(queue, rq_range2(100, 10), 10, (line){2, 1}, x));
    RQ_CHECK(survey_launch(queue, rq_range1(999), x, ODD, &sum, &product, &least, &peak, &all, (tally){0, count}));
    printf("sum %d, product %g, least %g, peak %g at %d, from %g to %g, %d odd\n", (int)sum, product, least, peak.value,
           (int)peak.index, all.low, all.high, (int)*count);
    RQ_CHECK(contend_launch(queue, rq_range1(1000), words, numbers));
    RQ_CHECK(rq_queue_barrier(queue));
    printf("atomics %u %u %u %u %u %g %g\n", words[0], words[1], words[2], words[3], words[4], numbers[0], numbers[1]);
}

static void run_blocks(void)
{
    int *items = zeros(200 * sizeof *items), *folds = zeros(6 * sizeof *folds), least, most;
    for (int k = 0; k < 200; k++) {
        items[k] = k;
    }
    RQ_CHECK(mirror_launch(queue, rq_blocks(2, 100), items, folds, 100));
    RQ_CHECK(rq_queue_barrier(queue));
    printf("mirrored %d %d, folds %d %d %d\n", items[0], items[199], folds[3], folds[4], folds[5]);

    rq_launch_args grid = rq_blocks(0, 64);
    rq_kernel_plan plan;
    grid.cooperative = true;
    RQ_CHECK(rq_plan_blocks(runner, &pass_on_kernel, grid, &plan));
    RQ_CHECK(pass_on_launch(queue, grid, zeros((size_t)plan.blocks * 64 * sizeof(int)), &least, &most));
    printf("passed on %d %d\n", least, most);
}

static void run_strict(void)
{
    rq_exact exact;
    rq_loc_i32 lowest;
    double unfused;
    RQ_CHECK(strict_residue_launch(queue, rq_range1(100), 1 + 0x1p-30, -(1 + 0x1p-29), &exact, &lowest, &unfused));
    printf("exact %g, lowest %d at %d, unfused %g\n", rq_exact_value(&exact), lowest.value, (int)lowest.index, unfused);
}

int main(void)
{
    RQ_CHECK(rq_runner_create(NULL, &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    run_loops();
    run_blocks();
    run_strict();
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    return 0;
}
