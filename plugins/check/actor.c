#include "actor.h"

#include <stdlib.h>

#define SLOT_BITS 16

/* The latest times, by a hash. Keys that share a slot can hide a race from each other, but never make one up. */
struct releases {
    uint64_t by_thread[1 << SLOT_BITS];
    uint64_t by_address[1 << SLOT_BITS];
};

static size_t slot_of(uint64_t key)
{
    return key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS);
}

static uint64_t *release_of(const timeline *line, uint64_t unit, uint64_t thread)
{
    return &line->releases->by_thread[slot_of(unit * (RQ_WATCH_ALL_THREADS + 1) + thread)];
}

static void raise_to(uint64_t *time, uint64_t later)
{
    *time = later > *time ? later : *time;
}

bool timeline_create(timeline *line, bool has_fences)
{
    *line = (timeline){.clock = 1, .round_start = 1, .releases = has_fences ? calloc(1, sizeof *line->releases) : NULL};
    return line->releases || !has_fences;
}

void timeline_destroy(timeline *line)
{
    free(line->releases);
}

void timeline_start_round(timeline *line)
{
    line->round_start = ++line->clock;
}

bool actor_create(actor *self, timeline *line)
{
    *self = (actor){.line = line,
                    .is_serial = true,
                    .time = line->clock,
                    .phase_start = line->clock,
                    .round_start = line->round_start};
    self->threads = line->releases ? calloc(RQ_WATCH_ALL_THREADS, sizeof *self->threads) : NULL;
    return self->threads || !line->releases;
}

void actor_destroy(actor *self)
{
    free(self->threads);
}

/* ---- Fences and atomics ---- */

static bool acts_together(const actor *self)
{
    return self->is_serial || self->thread == RQ_WATCH_ALL_THREADS;
}

static standing own_standing(const actor *self)
{
    if (acts_together(self)) {
        return self->together;
    }
    return self->threads[self->thread].phase_start == self->phase_start ? self->threads[self->thread]
                                                                        : self->at_barrier;
}

static void set_standing(actor *self, standing now)
{
    now.phase_start = self->phase_start;
    *(acts_together(self) ? &self->at_barrier : &self->threads[self->thread]) = now;
    raise_to(&self->together.fenced, now.fenced);
    raise_to(&self->together.fenced_for_all, now.fenced_for_all);
    raise_to(&self->together.seen, now.seen);
    raise_to(&self->together.acquired, now.acquired);
}

/* The blocks of a cooperative launch may run at once, so a release may have come between a hook and its atomic. */
static void finish_atomic(actor *self)
{
    if (self->polled && *self->polled != self->polled_time) {
        standing now = own_standing(self);
        raise_to(&now.seen, *self->polled);
        set_standing(self, now);
    }
    self->polled = NULL;
}

void actor_use_atomic(actor *self, uintptr_t address, bool writes)
{
    if (!self->threads) {
        return;
    }
    finish_atomic(self);
    uint64_t *left = &self->line->releases->by_address[slot_of(address)];
    standing now = own_standing(self);
    raise_to(&now.seen, *left);
    set_standing(self, now);
    if (writes && now.fenced) {
        raise_to(left, now.fenced);
        raise_to(release_of(self->line, self->unit, self->thread), now.fenced);
        raise_to(release_of(self->line, self->unit, RQ_WATCH_ALL_THREADS), now.fenced_for_all);
    }
    self->polled = left;
    self->polled_time = *left;
}

void actor_pass_fence(actor *self)
{
    if (self->thread == RQ_WATCH_ALL_THREADS) {
        actor_pass_barrier(self); /* So that each thread starts afresh from what the fence gives them all. */
    }
    finish_atomic(self);
    standing now = own_standing(self);
    now.fenced = self->time = ++self->line->clock;
    now.fenced_for_all = self->is_serial ? self->time : self->phase_start;
    now.acquired = now.seen;
    set_standing(self, now);
}

bool actor_has_acquired(const actor *self, mark earlier)
{
    const uint64_t acquired = own_standing(self).acquired;
    if (earlier.unit == self->unit &&
        (earlier.other_units || (earlier.other_threads && earlier.thread == self->thread))) {
        return acquired > 0; /* The mark does not say who the others were. */
    }
    return earlier.time < acquired && (earlier.time < *release_of(self->line, earlier.unit, earlier.thread) ||
                                       earlier.time < *release_of(self->line, earlier.unit, RQ_WATCH_ALL_THREADS));
}

bool actor_follows_atomics(const actor *self, uintptr_t address)
{
    const struct releases *releases = self->line->releases;
    return releases && own_standing(self).seen > 0 &&
           (releases->by_address[slot_of(address / 4 * 4)] || releases->by_address[slot_of(address / 8 * 8)]);
}

/* ---- Turns ---- */

void actor_start_unit(actor *self, uint64_t unit)
{
    self->unit = unit;
    self->time = self->line->clock;
    if (self->threads) {
        self->at_barrier = self->together = (standing){0};
        self->polled = NULL;
    }
}

void actor_start_thread(actor *self, uint32_t thread)
{
    finish_atomic(self);
    self->thread = thread;
}

void actor_pass_barrier(actor *self)
{
    finish_atomic(self);
    self->time = ++self->line->clock;
    if (self->together.fenced > self->phase_start) { /* Each thread may have fenced its own, for one to release all. */
        self->together.fenced = self->together.fenced_for_all = self->time;
    }
    self->phase_start = self->time;
    self->round_start = self->line->round_start;
    self->at_barrier = self->together;
}
