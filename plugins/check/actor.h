/*
 * Who is running, and which earlier accesses a GPU too would have finished by now.
 *
 * A launch has one clock, which barriers and fences advance. A fence followed by an atomic *releases* the accesses
 * before the fence, and leaves its time at the atomic's address. An atomic there followed by a fence *acquires* that
 * time. An access is then taken as finished if it was released, and is older than the time that was acquired. That
 * needs no memory for each iteration. It holds wherever the kernel has ordered the two, and in a few cases more.
 */
#ifndef RUNQ_CHECK_ACTOR_H
#define RUNQ_CHECK_ACTOR_H

#include "shadow.h"

/* What the actors of a launch share. Times count from 1. */
typedef struct timeline {
    uint64_t clock;
    uint64_t round_start;      /* When the whole grid last met. */
    struct releases *releases; /* NULL if the module has no fence. */
} timeline;

/* What a thread's fences and atomics have come to, as times. */
typedef struct standing {
    uint64_t phase_start; /* Of the phase for which the rest holds. */
    uint64_t fenced,
        fenced_for_all; /* Its own accesses before the first are fenced, and its block's before the second. */
    uint64_t seen, acquired;
} standing;

/* A thread of the plugin's, as the iteration, or the thread of a block, that it is running. */
typedef struct actor {
    timeline *line;
    uint64_t unit;
    uint32_t thread;
    bool is_serial; /* The unit's threads count as one. */
    uint64_t time;
    uint64_t phase_start, round_start; /* When its block last met, and the grid. */

    /* actor.c's own, and only for fences. */
    standing *threads;
    standing at_barrier, together; /* What all its threads had then, and the most that any has now. */
    const uint64_t *polled;        /* What its last atomic's address has been left ... */
    uint64_t polled_time;          /* ... and what that was. */
} actor;

/* These two return false if there is no memory. Either way the object can then be destroyed. */
bool timeline_create(timeline *line, bool has_fences);
bool actor_create(actor *self, timeline *line);
void timeline_destroy(timeline *line);
void actor_destroy(actor *self);

/* All that has happened so far is finished. Each actor then passes a barrier. */
void timeline_start_round(timeline *line);

/* Starts on another unit, which knows nothing of the last one's fences. */
void actor_start_unit(actor *self, uint64_t unit);

void actor_start_thread(actor *self, uint32_t thread);
void actor_pass_barrier(actor *self);
void actor_pass_fence(actor *self);

/* Comes before an atomic, which may also write. */
void actor_use_atomic(actor *self, uintptr_t address, bool writes);

/* Whether fences order a mark's accesses before the actor's next. */
bool actor_has_acquired(const actor *self, mark earlier);

/*
 * Whether the atomics so far at an address come before the actor's next access there, as when the last block resets the
 * ticket. No fence has released them, but they handed a release on, and the actor has met one.
 */
bool actor_follows_atomics(const actor *self, uintptr_t address);

/* Whether anything orders a mark's accesses before the actor's next. With `is_serial`, the threads of the unit do not
 * race each other. */
static inline bool actor_follows(const actor *self, mark earlier, bool is_serial)
{
    const bool is_own =
        earlier.unit == self->unit && !earlier.other_units &&
        (is_serial || earlier.time < self->phase_start || (earlier.thread == self->thread && !earlier.other_threads));
    return is_own || (self->threads && actor_has_acquired(self, earlier));
}

#endif
