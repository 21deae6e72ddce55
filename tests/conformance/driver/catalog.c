/* The areas in the order in which they run, and the tests that have registered in them. */
#include "driver.h"

#include <string.h>

static const struct {
    const char *name, *summary;
} areas[] = {
    {"runners", "runners, devices, errors and profiling regions"},
    {"memory", "allocation, pointer kinds, prefetch and advice"},
    {"copies", "copies and fills"},
    {"loops", "loop kernels of each rank"},
    {"arguments", "what kernels take"},
    {"language", "the C that kernels are written in"},
    {"queues", "order, barriers and host calls"},
    {"events", "events and waits between queues"},
    {"reducers", "each built-in reducer and type"},
    {"results", "where and when the results of reductions arrive"},
    {"blocks", "block kernels and shared memory"},
    {"collectives", "blocks of a declared size, their shared variables, and what their threads work out together"},
    {"cooperative", "cooperative launches"},
    {"hooks", "the user's own remaining arguments and reducers"},
    {"large", "large reducers, private variables and arrays"},
    {"atomics", "atomic operations and fences"},
    {"array_sums", "sums into the items of an array"},
    {"variants", "kernels with RQ_SPECIALIZE"},
    {"pool", "allocation in queue order"},
    {"graphs", "recording and replaying"},
    {"joins", "graphs whose launches are joined, overlapped or reversed"},
    {"scratch", "memory that a graph allocates and frees"},
    {"exact", "exact sums"},
    {"strict", "arithmetic under --fp=strict"},
    {"functions", "exp, sin and the other elementary functions"},
    {"fast", "arithmetic under --fp=fast"},
    {"stops", "assertions, other stops, and recursion"},
    {"threads", "many threads at once"},
    {"programs", "random programs against a serial model"},
    {"algorithms", "librunq-algorithms"},
    {"process", "exit, fork and many creations"},
    {"faults", "kernels that fault"},
};

static const test_case *tests[1024];
static size_t test_count;

static size_t area_place(const char *area)
{
    for (size_t k = 0; k < COUNT(areas); k++) {
        if (strcmp(areas[k].name, area) == 0) {
            return k;
        }
    }
    fail_at(__FILE__, __LINE__, "the table of areas lacks \"%s\"", area);
}

const char *area_summary(const char *area)
{
    return areas[area_place(area)].summary;
}

void register_test(const test_case *test)
{
    expect(test_count + 1 < COUNT(tests), "the catalog is full");
    tests[test_count++] = test;
}

/* Within an area, tests keep the order in which they are written. */
static int compare_tests(const void *left, const void *right)
{
    const test_case *a = *(const test_case *const *)left, *b = *(const test_case *const *)right;
    const int by_area = (int)area_place(a->area) - (int)area_place(b->area);
    const int by_file = strcmp(a->file, b->file);
    return by_area ? by_area : by_file ? by_file : a->line - b->line;
}

const test_case *const *all_tests(void)
{
    qsort(tests, test_count, sizeof *tests, compare_tests);
    return tests;
}
