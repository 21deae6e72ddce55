#include "barrier.h"

#include "team.h"

/* The round of a broken barrier. It stays, since a round ends only when all blocks have arrived. */
#define BROKEN UINT64_MAX

void grid_barrier_wait(rq_host_barrier *base)
{
    grid_barrier *barrier = (grid_barrier *)base;
    const uint64_t round = barrier->round;
    if (round == BROKEN) {
        return;
    }
    if (++barrier->arrived == barrier->blocks) {
        barrier->arrived = 0;
        waiter_store(team_waiter(), &barrier->round, round + 1);
    } else {
        waiter_await_change(team_waiter(), &barrier->round, round);
    }
}

void grid_barrier_break(grid_barrier *barrier)
{
    waiter_store(team_waiter(), &barrier->round, BROKEN);
}
