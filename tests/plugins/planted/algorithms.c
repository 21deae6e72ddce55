#include "algorithms.h"

#include <string.h>

typedef struct pair {
    uint64_t key;
    rq_index origin;
} pair;

static bool is_mode(const char *wanted)
{
    const char *mode = getenv("TUNED_MODE");
    return mode && strcmp(mode, wanted) == 0;
}

static uint64_t load_item(const rq_algorithm_call *call, rq_index i)
{
    return call->item_size == 4 ? ((const uint32_t *)call->in)[i] : ((const uint64_t *)call->in)[i];
}

static void store_item(const rq_algorithm_call *call, rq_index i, uint64_t item)
{
    memcpy((char *)call->out + i * call->item_size, &item, call->item_size);
}

static void sum_items(const rq_algorithm_call *call)
{
    uint64_t running = 0;
    for (rq_index i = 0; i < call->count; i++) {
        const uint64_t before = running;
        running += load_item(call, i);
        store_item(call, i, call->algorithm == RQ_ALGORITHM_EXCLUSIVE_SUM ? before : running);
    }
}

static void select_flagged(const rq_algorithm_call *call)
{
    *call->selected = 0;
    for (rq_index i = 0; i < call->count; i++) {
        if (call->flags[i]) {
            store_item(call, (*call->selected)++, load_item(call, i));
        }
    }
}

static int compare_pairs(const void *left, const void *right)
{
    const pair *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (a->origin > b->origin) - (a->origin < b->origin);
}

static void sort_items(const rq_algorithm_call *call)
{
    pair *pairs = call->scratch;
    for (rq_index i = 0; i < call->count; i++) {
        pairs[i] = (pair){load_item(call, i), i};
    }
    qsort(pairs, (size_t)call->count, sizeof *pairs, compare_pairs);
    for (rq_index i = 0; i < call->count; i++) {
        store_item(call, i, load_item(call, pairs[i].origin));
        if (call->algorithm == RQ_ALGORITHM_SORT_PAIRS) {
            call->values_out[i] = call->values_in[pairs[i].origin];
        }
    }
}

static const char *name_library(rq_device *device)
{
    (void)device;
    return is_mode("decline") ? NULL : "stand-in 1.0";
}

static bool plan_call(rq_device *device, const rq_algorithm_call *call, size_t *scratch_bytes)
{
    *scratch_bytes = is_mode("greedy") ? (size_t)1 << 60 : (size_t)call->count * sizeof(pair);
    return name_library(device) != NULL;
}

static rq_status run_call(rq_stream *stream, const rq_algorithm_call *call, rq_error *error)
{
    (void)stream;
    if (is_mode("fail") || is_mode("decline")) {
        return rq_fail(error, RQ_ERROR_DEVICE, "the stand-in was told to fail");
    }
    if (call->count < 1 || (uintptr_t)call->scratch % 256 != 0 ||
        call->scratch_bytes < (size_t)call->count * sizeof(pair)) {
        return rq_fail(error, RQ_ERROR_INVALID_ARGUMENT, "the call breaks the table's contract");
    }
    memset(call->scratch, 0x5a, call->scratch_bytes);
    if (call->algorithm == RQ_ALGORITHM_SELECT) {
        select_flagged(call);
    } else if (call->algorithm == RQ_ALGORITHM_SORT || call->algorithm == RQ_ALGORITHM_SORT_PAIRS) {
        sort_items(call);
    } else {
        sum_items(call);
    }
    return RQ_OK;
}

const IAlgorithms stand_in_algorithms = {sizeof stand_in_algorithms, name_library, plan_call, run_call};
