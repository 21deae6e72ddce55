/* The types in the signatures of races.rq.c. */
#ifndef RUNQ_TESTS_RACES_H
#define RUNQ_TESTS_RACES_H

#include <runq/kernel.h>

/* Each worker counts in a slot of its own in memory, and at its end adds that to the first. */
typedef struct tally {
    int *slots, *mine;
    bool races;
} tally;

static inline void tally_begin(tally *state, rq_index worker)
{
    state->mine = &state->slots[1 + worker];
    *state->mine = 0;
}

static inline void tally_end(tally *state, rq_index worker)
{
    (void)worker;
    if (state->races) {
        state->slots[0] += *state->mine;
    } else {
        rq_atomic_add(&state->slots[0], *state->mine);
    }
}

RQ_HOOKS(tally, tally_begin, tally_end, false);

#endif
