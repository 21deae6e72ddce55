#include "array_sums.h"

#include "team.h"

#include <runq/host/atomics.h>

/* Parts of a share's memory are this far apart, so that no two threads write one cache line. */
#define SPACING ((size_t)128)

/* The most that a share's copies take. In a larger array threads seldom meet, and a copy would miss the cache too. */
#define MOST_BYTES ((size_t)8 << 20)

/* An atomic costs at least as much as clearing and adding up this many items of a copy ... */
#define ITEMS_PER_ATOMIC 4

/* ... and an iteration may make any number of them, so where threads could contend an array this short has copies. */
#define SHORT_ARRAY 8192

/* The items that one thread adds up at a time, and the least that are worth sharing out. */
#define BATCH 512
#define WORTH_SHARING 16384

static size_t spaced(size_t bytes)
{
    return (bytes + SPACING - 1) / SPACING * SPACING;
}

static unsigned char *memory_of(const array_copies *copies, int32_t share)
{
    return copies->memory + (size_t)share * copies->pitch;
}

static size_t first_copy(const array_copies *copies)
{
    return SPACING + spaced(copies->launch->info->argument_size);
}

/* Where a parameter's copy is in a share's memory, or 0 if it has none. `*used` is the bytes that are taken. */
static size_t place_copy(const array_copies *copies, const rq_parameter_info *parameter, size_t *used)
{
    if (!(parameter->flags & RQ_PARAMETER_IS_ARRAY_SUM)) {
        return 0;
    }
    const rq_index length = rq_array_in(copies->launch->arguments, parameter).length;
    const size_t offset = *used, end = offset + spaced((size_t)length * parameter->item_size);
    if (length == 0 || length > copies->longest || end > MOST_BYTES + first_copy(copies)) {
        return 0;
    }
    *used = end;
    return offset;
}

array_copies array_copies_plan(rq_stream *stream, const rq_launch *launch, int32_t shares)
{
    const rq_kernel_info *info = launch->info;
    const rq_index each = launch->count / shares < (rq_index)MOST_BYTES ? launch->count / shares : (rq_index)MOST_BYTES;
    const rq_index paid_for = each * (info->rank > 0 ? 1 : launch->threads_per_block) * ITEMS_PER_ATOMIC;
    array_copies copies = {launch, shares, shares > 1 && paid_for < SHORT_ARRAY ? SHORT_ARRAY : paid_for, NULL, 0};
    copies.pitch = first_copy(&copies);
    bool has_any = false;
    for (uint32_t k = 0; k < info->parameter_count; k++) {
        has_any |= place_copy(&copies, &info->parameters[k], &copies.pitch) > 0;
    }
    if (!has_any ||
        host_reserve(&stream->copies, &stream->copies_capacity, (size_t)shares * copies.pitch, NULL) != RQ_OK) {
        return (array_copies){0};
    }
    copies.memory = stream->copies;
    for (int32_t share = 0; share < shares; share++) {
        *memory_of(&copies, share) = false;
    }
    return copies;
}

/* ---- Items of each type ---- */

/* What changes no sum is -0.0, which is 0 for an integer. The additions are atomic, since any queue may add there. */
#define ITEM_FUNCTIONS(S, type)                                                           \
    static void clear_##S(void *copy, rq_index length)                                    \
    {                                                                                     \
        for (rq_index k = 0; k < length; k++) {                                           \
            ((type *)copy)[k] = -(type)0;                                                 \
        }                                                                                 \
    }                                                                                     \
    static void merge_##S(void *restrict into, const void *restrict copy, rq_index count) \
    {                                                                                     \
        for (rq_index k = 0; k < count; k++) {                                            \
            ((type *)into)[k] += ((const type *)copy)[k];                                 \
        }                                                                                 \
    }                                                                                     \
    static void deliver_##S(void *items, const void *sums, rq_index count)                \
    {                                                                                     \
        for (rq_index k = 0; k < count; k++) {                                            \
            const type sum = ((const type *)sums)[k];                                     \
            if (rq_bits_f64((double)sum) != rq_bits_f64((double)-(type)0)) {              \
                rq_atomic_add((type *)items + k, sum);                                    \
            }                                                                             \
        }                                                                                 \
    }

ITEM_FUNCTIONS(u32, uint32_t)
ITEM_FUNCTIONS(u64, uint64_t)
ITEM_FUNCTIONS(f32, float)
ITEM_FUNCTIONS(f64, double)

typedef struct item_functions {
    void (*clear)(void *copy, rq_index length);
    void (*merge)(void *into, const void *copy, rq_index count);
    void (*deliver)(void *items, const void *sums, rq_index count);
} item_functions;

static const item_functions *functions_for(const rq_parameter_info *parameter)
{
    static const item_functions all[2][2] = {
        {{clear_u32, merge_u32, deliver_u32}, {clear_u64, merge_u64, deliver_u64}},
        {{clear_f32, merge_f32, deliver_f32}, {clear_f64, merge_f64, deliver_f64}}};
    return &all[(parameter->flags & RQ_PARAMETER_IS_FLOATING) != 0][parameter->item_size == sizeof(uint64_t)];
}

/* ---- A share's beginning, and the launch's end ---- */

const void *array_copies_arguments(const array_copies *copies, int32_t share)
{
    const rq_kernel_info *info = copies->launch->info;
    unsigned char *memory = memory_of(copies, share), *arguments = memory + SPACING;
    if (*memory) {
        return arguments;
    }
    *memory = true;
    memcpy(arguments, copies->launch->arguments, info->argument_size);
    size_t used = first_copy(copies);
    for (const rq_parameter_info *next = info->parameters; next < info->parameters + info->parameter_count; next++) {
        const size_t offset = place_copy(copies, next, &used);
        if (offset > 0) {
            rq_array *own = (rq_array *)(arguments + next->offset);
            own->copy = (uintptr_t)(memory + offset);
            functions_for(next)->clear(memory + offset, own->length);
        }
    }
    return arguments;
}

/* The adding up of one array's copies. Each share of it takes a part of the items. */
typedef struct delivery {
    team_job job;
    const array_copies *copies;
    const rq_parameter_info *parameter;
    size_t offset;
} delivery;

static void deliver_part(team_job *job, int32_t part)
{
    const delivery *work = (const delivery *)job;
    const item_functions *items = functions_for(work->parameter);
    const rq_array array = rq_array_in(work->copies->launch->arguments, work->parameter);
    const size_t end = team_boundary((size_t)array.length, part + 1, job->shares);
    for (size_t first = team_boundary((size_t)array.length, part, job->shares); first < end; first += BATCH) {
        const rq_index count = (rq_index)(end - first < BATCH ? end - first : BATCH);
        const size_t skipped = first * work->parameter->item_size;
        unsigned char *sums = NULL;
        for (int32_t share = 0; share < work->copies->shares; share++) {
            unsigned char *memory = memory_of(work->copies, share), *copy = memory + work->offset + skipped;
            if (*memory && sums) {
                items->merge(sums, copy, count);
            } else if (*memory) {
                sums = copy;
            }
        }
        if (sums) {
            items->deliver((char *)array.items + skipped, sums, count);
        }
    }
}

void array_copies_deliver(const array_copies *copies)
{
    const rq_kernel_info *info = copies->launch->info;
    int32_t begun = 0;
    for (int32_t share = 0; share < copies->shares; share++) {
        begun += *memory_of(copies, share);
    }
    size_t used = first_copy(copies);
    for (const rq_parameter_info *next = info->parameters; next < info->parameters + info->parameter_count; next++) {
        delivery work = {{deliver_part, 1, 0}, copies, next, place_copy(copies, next, &used)};
        if (work.offset == 0) {
            continue;
        }
        if (begun > 1 && rq_array_in(copies->launch->arguments, next).length * begun >= WORTH_SHARING) {
            work.job.shares = begun;
            team_run(&work.job);
        } else {
            deliver_part(&work.job, 0);
        }
    }
}
