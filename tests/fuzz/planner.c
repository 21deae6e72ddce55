/*
 * Fuzzes the judgement by which a graph joins two loops. The input is a range and their parameters. Where the planner
 * sees no clash, no pair of iterations may have one, with addresses that wrap as a device's do.
 */
#include "fuzz.h"
#include "module/module.h"
#include "runtime/footprint.h"

#include <string.h>

#define PARAMETERS 3
#define MOST_ITERATIONS 6

typedef struct fuzzed_parameter {
    uint64_t pointer;
    uint8_t is_result, access, item_size, stride;
    int8_t low, high;
    uint8_t unused[2];
} fuzzed_parameter;

typedef struct fuzzed_pair {
    int64_t begin;
    uint64_t count;
    fuzzed_parameter loops[2][PARAMETERS];
} fuzzed_pair;

/* A launch, with all that it refers to. */
typedef struct loop {
    uint64_t arguments[PARAMETERS];
    rq_parameter_info parameters[PARAMETERS];
    module_parameter_details parameter_details[PARAMETERS];
    rq_kernel_info info;
    module_kernel_details details;
    struct loaded_kernel kernel;
    struct launch_command command;
} loop;

static void make_loop(const fuzzed_pair *pair, const fuzzed_parameter *given, loop *out)
{
    for (uint32_t p = 0; p < PARAMETERS; p++) {
        const rq_parameter_kind kind = given[p].is_result ? RQ_PARAMETER_REDUCER : RQ_PARAMETER_POINTER;
        out->arguments[p] = given[p].pointer;
        out->parameters[p] = (rq_parameter_info){"x", kind, 8 * p, 8, 8, .item_size = given[p].item_size};
        out->parameter_details[p] = (module_parameter_details){.access = given[p].access,
                                                               .item_size = given[p].item_size,
                                                               .reads = {given[p].stride, given[p].low, given[p].high}};
    }
    out->info = (rq_kernel_info){.rank = 1, .parameter_count = PARAMETERS, .parameters = out->parameters};
    out->details.parameters = out->parameter_details;
    out->kernel.details = &out->details;
    out->command.loaded = &out->kernel;
    out->command.launch = (rq_launch){
        .info = &out->info, .count = (rq_index)pair->count, .begin = {pair->begin}, .arguments = out->arguments};
}

/* Bytes that may wrap around the end of memory. */
typedef struct bytes {
    uint64_t first, size;
} bytes;

static bytes touched_by(const fuzzed_parameter *of, uint64_t index, bool writes)
{
    if (of->is_result) {
        return (bytes){of->pointer, writes ? of->item_size : 0};
    }
    if (!(of->access & (MODULE_ACCESS_ATOMIC | (writes ? MODULE_ACCESS_WRITES_ANY : MODULE_ACCESS_READS_ANY)))) {
        const bool does = of->access & (writes ? MODULE_ACCESS_WRITES_OWN : MODULE_ACCESS_READS_OWN);
        return (bytes){of->pointer + index * of->item_size, does ? of->item_size : 0};
    }
    if (!writes && of->low < of->high) {
        return (bytes){of->pointer + index * of->stride + (uint64_t)of->low, (uint64_t)(of->high - of->low)};
    }
    return (bytes){0, UINT64_MAX};
}

static bool overlap(bytes one, bytes other)
{
    return one.size > 0 && other.size > 0 &&
           (other.first - one.first < one.size || one.first - other.first < other.size);
}

/* Joined, the iterations run in any order but for those of one index, and then the results are stored. */
static void check_independence(const fuzzed_pair *pair, const fuzzed_parameter *earlier, const fuzzed_parameter *later)
{
    if (later->is_result && !earlier->is_result) {
        return;
    }
    for (uint64_t i = 0; i < pair->count; i++) {
        for (uint64_t j = 0; j < pair->count; j++) {
            for (int writers = 1; writers < 4 && (i != j || earlier->is_result); writers++) {
                REQUIRE(!overlap(touched_by(earlier, (uint64_t)pair->begin + i, writers & 1),
                                 touched_by(later, (uint64_t)pair->begin + j, writers & 2)));
            }
        }
    }
}

/* Leaves only what a launch can have: no result is at the end of memory, and the range's end is an index. */
static void make_plausible(fuzzed_pair *pair)
{
    pair->count = pair->count % MOST_ITERATIONS + 1;
    pair->begin -= pair->begin > INT64_MAX - MOST_ITERATIONS ? MOST_ITERATIONS : 0;
    for (int k = 0; k < 2 * PARAMETERS; k++) {
        fuzzed_parameter *next = &pair->loops[k / PARAMETERS][k % PARAMETERS];
        next->is_result &= 1;
        next->access &= MODULE_ACCESS_ALL;
        next->pointer &= next->is_result ? INT64_MAX : UINT64_MAX;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
    fuzzed_pair pair = {0};
    loop loops[2] = {0};
    memcpy(&pair, input, size < sizeof pair ? size : sizeof pair);
    make_plausible(&pair);
    make_loop(&pair, pair.loops[0], &loops[0]);
    make_loop(&pair, pair.loops[1], &loops[1]);
    if (!footprints_clash(&loops[0].command, &loops[1].command, &(struct clash){0})) {
        for (int k = 0; k < PARAMETERS * PARAMETERS; k++) {
            check_independence(&pair, &pair.loops[0][k / PARAMETERS], &pair.loops[1][k % PARAMETERS]);
        }
    }
    return 0;
}
