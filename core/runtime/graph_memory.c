#include "graph_memory.h"

#include "support/errors.h"

/* The pool rounds the smallest sizes up to this. */
#define SMALL_SCRATCH 256

atomic_size_t graph_memory_recordings;
_Atomic uint64_t graph_memory_other_work;

static void push_kept(struct kept_allocation **list, struct kept_allocation *kept)
{
    kept->next = *list;
    *list = kept;
}

static struct kept_allocation *unlink_kept(struct kept_allocation **link)
{
    struct kept_allocation *kept = *link;
    *link = kept->next;
    return kept;
}

static void let_go_of(const struct graph_memory *memory, struct kept_allocation **link)
{
    struct kept_allocation *kept = unlink_kept(link);
    pool_let_go(memory->pool, kept->allocation);
    free(kept);
}

static rq_status start_keeping(const struct graph_memory *memory, void *pointer, struct kept_allocation **list,
                               rq_error *error)
{
    struct kept_allocation *kept = calloc(1, sizeof *kept);
    if (!kept) {
        return out_of_memory(error, "a graph's record of an allocation");
    }
    const rq_status status = pool_keep(memory->pool, pointer, &kept->allocation, error);
    if (status != RQ_OK) {
        free(kept);
        return status;
    }
    push_kept(list, kept);
    return RQ_OK;
}

static void add_limit(struct graph_memory *memory, const struct allocation *allocation, size_t usable)
{
    if (!memory->pool->is_guarded || memory->lacks_a_limit) {
        return;
    }
    struct memory_limit *limits = reallocarray(memory->limits, memory->limit_count + 1, sizeof *limits);
    if (!limits) {
        memory->lacks_a_limit = true;
        memory->limit_count = 0;
        return;
    }
    memory->limits = limits;
    limits[memory->limit_count++] =
        (struct memory_limit){memory->command_count, allocation->start, usable, allocation->capacity};
}

/* An allocation that the graph does not keep may be gone by the time of a replay. */
static void drop_limits(struct graph_memory *memory, const struct allocation *allocation)
{
    size_t count = 0;
    for (size_t k = 0; k < memory->limit_count; k++) {
        if (memory->limits[k].start != allocation->start) {
            memory->limits[count++] = memory->limits[k];
        }
    }
    memory->limit_count = count;
}

void *graph_memory_take(struct graph_memory *memory, size_t bytes, bool for_library)
{
    const bool must_match = memory->pool->exact_sizes;
    struct kept_allocation **best = NULL;
    for (struct kept_allocation **link = &memory->scratch; *link; link = &(*link)->next) {
        const size_t capacity = (*link)->allocation->capacity;
        const bool fits = must_match ? capacity == bytes : capacity >= bytes && capacity / 2 <= bytes + SMALL_SCRATCH;
        if (fits && (for_library || !(*link)->is_librarys) && (!best || capacity < (*best)->allocation->capacity)) {
            best = link;
        }
    }
    if (!best) {
        return NULL;
    }
    struct kept_allocation *kept = unlink_kept(best);
    kept->reused_after = memory->command_count;
    kept->other_work = graph_memory_other_work;
    push_kept(&memory->in_use, kept);
    pool_reuse(memory->pool, kept->allocation, bytes);
    add_limit(memory, kept->allocation, pool_usable_bytes(bytes));
    return kept->allocation->start;
}

rq_status graph_memory_adopt(struct graph_memory *memory, void *pointer, bool for_library, rq_error *error)
{
    RQ_TRY(start_keeping(memory, pointer, &memory->in_use, error));
    memory->in_use->other_work = graph_memory_other_work;
    memory->in_use->is_librarys = for_library;
    add_limit(memory, memory->in_use->allocation, pool_usable_bytes(memory->in_use->allocation->size));
    return RQ_OK;
}

rq_status graph_memory_give(struct graph_memory *memory, void *pointer, rq_error *error)
{
    struct kept_allocation **link = &memory->in_use;
    while (*link && (*link)->allocation->start != pointer) {
        link = &(*link)->next;
    }
    if (!*link) {
        RQ_TRY(start_keeping(memory, pointer, &memory->held, error));
        add_limit(memory, memory->held->allocation, 0);
        return pool_give(memory->pool, memory->strand, pointer, error);
    }
    RQ_TRY(pool_give(memory->pool, memory->strand, pointer, error));
    struct kept_allocation *kept = unlink_kept(link);
    add_limit(memory, kept->allocation, 0);
    if (!kept->is_librarys && kept->other_work != graph_memory_other_work) {
        push_kept(&memory->held, kept);
        return RQ_OK;
    }
    if (kept->reused_after > 0) {
        pool_note_shared_scratch(memory->pool, kept->allocation);
    }
    push_kept(&memory->scratch, kept);
    return RQ_OK;
}

void graph_memory_finish(struct graph_memory *memory)
{
    while (memory->in_use) {
        if (memory->in_use->reused_after > 0) {
            push_kept(&memory->held, unlink_kept(&memory->in_use));
        } else {
            drop_limits(memory, memory->in_use->allocation);
            let_go_of(memory, &memory->in_use);
        }
    }
}

/* Between replays, other queues may use all that holds its last user's data. */
void graph_memory_end_limits(struct graph_memory *memory)
{
    const struct kept_allocation *lists[] = {memory->scratch, memory->held};
    for (size_t k = 0; k < sizeof lists / sizeof *lists; k++) {
        for (const struct kept_allocation *kept = lists[k]; kept; kept = kept->next) {
            if (lists[k] == memory->held || kept->reused_after == 0) {
                add_limit(memory, kept->allocation, pool_usable_bytes(kept->allocation->size));
            }
        }
    }
}

void graph_memory_release(struct graph_memory *memory)
{
    struct kept_allocation **lists[] = {&memory->in_use, &memory->scratch, &memory->held};
    for (size_t k = 0; k < sizeof lists / sizeof *lists; k++) {
        while (*lists[k]) {
            let_go_of(memory, lists[k]);
        }
    }
    free(memory->limits);
    pool_shed_without_waiting(memory->pool);
}
