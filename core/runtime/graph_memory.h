/*
 * The memory that is allocated and freed while a graph is being made. The graph keeps what is freed, since each replay
 * uses it again.
 *
 * Its commands run in order, so scratch that one has finished with can serve a later one. Scratch is device memory
 * that was both allocated and freed in the graph, and that no command outside it has used: only the graph can have put
 * anything there.
 */
#ifndef RUNQ_CORE_GRAPH_MEMORY_H
#define RUNQ_CORE_GRAPH_MEMORY_H

#include "pool.h"

/* An allocation that a graph keeps. */
struct kept_allocation {
    struct allocation *allocation;
    size_t reused_after; /* If it was scratch before its present user got it, the commands until then. Otherwise 0. */
    struct kept_allocation *next;
};

/* Guarded by the lock of the stream whose commands go into the graph. */
struct graph_memory {
    struct pool *pool;
    uint64_t strand;                 /* Of that stream. */
    size_t command_count;            /* The graph's, so far. */
    struct kept_allocation *in_use;  /* Device memory that it allocated and has not freed. */
    struct kept_allocation *scratch; /* Such memory that is free for its next command. */
    struct kept_allocation *held;    /* All else that was freed. */
};

/* Scratch of at least this size, or NULL. */
void *graph_memory_take(struct graph_memory *memory, size_t bytes);

/* Notes device memory that has just been allocated for the graph, so that it can become scratch. */
rq_status graph_memory_adopt(struct graph_memory *memory, void *pointer, rq_error *error);

/* Frees an allocation, as far as its user is concerned. */
rq_status graph_memory_give(struct graph_memory *memory, void *pointer, rq_error *error);

/* When the graph is whole: leaves what is still in use to its user, unless the graph has also had it as scratch. */
void graph_memory_finish(struct graph_memory *memory);

/* When no replay uses it any more: gives all that was freed to the pool. */
void graph_memory_release(struct graph_memory *memory);

#endif
