#include "compare.h"

#include <inttypes.h>
#include <string.h>

static rq_status launch_cases(rq_queue *queue, const language_topic *topic, const rq_kernel *kernel,
                              const int64_t *seeds, uint64_t *out)
{
    const int seed_count = LANGUAGE_SEED_COUNT, items = topic->count * seed_count;
    const rq_index tile = topic->block_size;
    const void *const arguments[] = {&seed_count, &seeds, &out, &tile};
    if (topic->block_size > 0) {
        const rq_launch_args grid = rq_blocks(items, topic->block_size);
        return rq_launch_blocks(queue, kernel, &grid, arguments);
    }
    const rq_range range = rq_range1(items);
    return rq_launch_loop(queue, kernel, &range, arguments);
}

/* Returns how many cases differ. */
static int report_differences(const language_topic *topic, const uint64_t *got, FILE *report)
{
    int count = 0;
    for (const language_case *each = topic->cases; each < topic->cases + topic->count; each++) {
        for (int k = 0; k < LANGUAGE_SEED_COUNT; k++) {
            const uint64_t wanted = each->expected(language_seeds[k]);
            if (got[k] != wanted) {
                fprintf(report, "%s(%" PRId64 ") is %" PRIu64 " in the kernel, not %" PRIu64 "\n", each->name,
                        language_seeds[k], got[k], wanted);
                count++;
                break;
            }
        }
        got += LANGUAGE_SEED_COUNT;
    }
    return count;
}

int compare_cases(rq_runner *runner, const language_topic *topic, const rq_kernel *kernel, FILE *report)
{
    int count = -1;
    rq_queue *queue = NULL;
    int64_t *seeds = rq_alloc(runner, RQ_MEMORY_PINNED, sizeof language_seeds);
    uint64_t *got = rq_alloc(runner, RQ_MEMORY_PINNED, (size_t)topic->count * LANGUAGE_SEED_COUNT * sizeof *got);
    if (seeds && got && rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue) == RQ_OK) {
        memcpy(seeds, language_seeds, sizeof language_seeds);
        if (launch_cases(queue, topic, kernel, seeds, got) == RQ_OK && rq_queue_barrier(queue) == RQ_OK) {
            count = report_differences(topic, got, report);
        }
    }
    if (count < 0) {
        fprintf(report, "%s\n", rq_last_error());
    }
    rq_queue_destroy(queue);
    rq_free(runner, got);
    rq_free(runner, seeds);
    return count;
}
