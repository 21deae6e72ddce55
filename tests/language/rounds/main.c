/* Launches each case as it was built with rounds and without, and names those that differ. */
#include "round_case.h"

#include "plain/cases.rq.h"
#include "spread/cases.rq.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct outcome {
    uint32_t out[ROWS * ROW], bins[ROWS];
    double results[ROWS * ROW], sum;
    rq_exact exact;
    rq_loc_f64 peak;
} outcome;

static rq_queue *queue;
static uint32_t *words;
static double *reals;
static outcome plain, spread;

/* Memory that ends where a page faults. If it is a whole page, one before it faults too. */
static void *between_guards(size_t size)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    RQ_CHECK(pages != MAP_FAILED && mprotect(pages + page, page, PROT_READ | PROT_WRITE) == 0 ? RQ_OK
                                                                                              : RQ_ERROR_OUT_OF_MEMORY);
    return pages + 2 * page - size;
}

static rq_range starting_at(rq_range range, rq_index first)
{
    range.begin[range.rank - 1] += first;
    range.end[range.rank - 1] += first;
    return range;
}

#define FROM(items, first) (void *)((uintptr_t)(items) - (uintptr_t)(first) * sizeof *(items))
#define GIVEN(to, first) 11, 0, words, reals, NULL, FROM((to).out, first), FROM((to).results, first)

#define LAUNCH_LOOP_CASE(launch, to) launch(queue, starting_at(rq_range1(ROW), first), GIVEN(to, first), &(to).sum)
#define LAUNCH_SCALAR_CASE LAUNCH_LOOP_CASE
#define LAUNCH_THREAD_CASE(launch, to) launch(queue, rq_blocks(ROW / THREADS, THREADS), GIVEN(to, 0), &(to).sum)
#define LAUNCH_GRID_CASE(launch, to) \
    launch(queue, starting_at(rq_range2(ROWS, ROW), first), GIVEN(to, first), &(to).exact, &(to).peak, (to).bins, ROWS)

#define COMPARE(kind, name)                                  \
    memset(&plain, 0, sizeof plain);                         \
    memset(&spread, 0, sizeof spread);                       \
    RQ_CHECK(LAUNCH_##kind(plain_##name##_launch, plain));   \
    RQ_CHECK(LAUNCH_##kind(spread_##name##_launch, spread)); \
    RQ_CHECK(rq_queue_barrier(queue));                       \
    differences += differs(#name, first);

static int differs(const char *name, rq_index first)
{
    const int does = memcmp(&plain, &spread, sizeof plain) != 0;
    if (does) {
        printf("%s differs in the launch from index %lld\n", name, (long long)first);
    }
    return does;
}

static int compare_from(rq_index first)
{
    int differences = 0;
#include "list.h"
    return differences;
}

int main(void)
{
    rq_runner *runner;
    RQ_CHECK(rq_runner_create("host", &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    words = between_guards(WORDS * sizeof *words);
    reals = between_guards(REALS * sizeof *reals);
    uint64_t state = 1;
    for (int k = 0; k < WORDS; k++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        words[k] = (uint32_t)(state >> 32);
        reals[k % REALS] = (double)(state >> 11) * 0x1p-53;
    }
    const int differences = compare_from(-21) + compare_from(INT32_MAX - 500);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    return differences > 0;
}
