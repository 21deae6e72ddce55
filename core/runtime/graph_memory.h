/*
 * The memory that is allocated and freed while a graph is being made. The graph keeps what is freed, since each replay
 * uses it again.
 *
 * Its commands run in order, so scratch that one has finished with can serve a later one. Scratch is device memory
 * that was both allocated and freed in the graph while no other queue was given work: only the graph can have put
 * anything there. A library's scratch goes only to libraries, so a user who frees nothing shares nothing.
 */
#ifndef RUNQ_CORE_GRAPH_MEMORY_H
#define RUNQ_CORE_GRAPH_MEMORY_H

#include "pool.h"

/* An allocation that a graph keeps. */
struct kept_allocation {
    struct allocation *allocation;
    size_t reused_after; /* If it was scratch before its present user got it, the commands until then. Otherwise 0. */
    uint64_t other_work; /* graph_memory_other_work when that user got it. */
    bool is_librarys;    /* rq_alloc_scratch made it. */
    struct kept_allocation *next;
};

/* For a guarded pool: from a point of each replay on, only so many of an allocation's bytes are in use. */
struct memory_limit {
    size_t after; /* The commands until then. */
    char *start;
    size_t usable, capacity;
};

/* Guarded by the lock of the stream whose commands go into the graph. */
struct graph_memory {
    struct pool *pool;
    uint64_t strand;                 /* Of that stream. */
    size_t command_count;            /* The graph's, so far. */
    struct kept_allocation *in_use;  /* Device memory that it allocated and has not freed. */
    struct kept_allocation *scratch; /* Such memory that is free for its next command. */
    struct kept_allocation *held;    /* All else that was freed. */
    struct memory_limit *limits;     /* In order. */
    size_t limit_count;
    bool lacks_a_limit; /* There was no memory for one, so the graph has to do without all. */
};

/* How many recordings the process has under way, and how many commands and replays it has issued during any. */
extern atomic_size_t graph_memory_recordings;
extern _Atomic uint64_t graph_memory_other_work;

/* Call it for each command or replay that runs, since it might write to memory that a recording has allocated. */
static inline void graph_memory_note_other_work(void)
{
    if (atomic_load_explicit(&graph_memory_recordings, memory_order_relaxed) > 0) {
        graph_memory_other_work++;
    }
}

/* Scratch of this size or up to twice that, or NULL. */
void *graph_memory_take(struct graph_memory *memory, size_t bytes, bool for_library);

/* Notes device memory that has just been allocated for the graph, so that it can become scratch. */
rq_status graph_memory_adopt(struct graph_memory *memory, void *pointer, bool for_library, rq_error *error);

/* Frees an allocation, as far as its user is concerned. */
rq_status graph_memory_give(struct graph_memory *memory, void *pointer, rq_error *error);

/* When the graph is whole: leaves what is still in use to its user, unless the graph has also had it as scratch. */
void graph_memory_finish(struct graph_memory *memory);

/* When it frees nothing more: adds the limits that hold between replays. */
void graph_memory_end_limits(struct graph_memory *memory);

/* When no replay uses it any more: gives all that was freed to the pool. */
void graph_memory_release(struct graph_memory *memory);

#endif
