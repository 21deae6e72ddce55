/*
 * How far the work on each of a runner's streams has come, which is what lets the pool reuse memory safely.
 *
 * Time is counted in ticks of the runner's clock, which the pool advances each time it is given memory. A mark stands
 * for all that was issued on one lane before a tick.
 */
#ifndef RUNQ_CORE_LANE_H
#define RUNQ_CORE_LANE_H

#include "stream.h"

/* The most other lanes that a lane remembers waiting for. Forgetting one costs only a chance to reuse memory. */
#define LANE_FOLLOWS 4

struct mark {
    uint64_t lane; /* Its number, which is never used again, or 0 for none. */
    uint64_t tick;
};

/* A queue's stream, as the rest of its runner sees it. */
struct lane {
    struct stream stream;
    uint64_t number;
    _Atomic uint64_t done; /* The latest tick whose work is known to be finished. */

    /* Guarded by the stream's lock. */
    rq_stream_event *fence;
    uint64_t fence_tick;

    /* Guarded by the lanes' lock. */
    struct mark follows[LANE_FOLLOWS]; /* What its later commands wait for. */
    unsigned next_follow;
    unsigned borrowers, borrowed_in; /* Threads that use it on the runner's account, and their fork_generation. */
    bool closing;
    LIST_ENTRY(lane) link;
};

/* A runner's lanes. */
struct lanes {
    struct brief_lock lock; /* It guards the runner's memory too. */
    LIST_HEAD(, lane) list;
    uint64_t last_number;
    _Atomic uint64_t tick;

    rq_status fault_status; /* The first failure that was met while removing a lane, kept for lanes_barrier. */
    rq_error fault;
};

/* Adds a lane whose stream is open. */
void lanes_add(struct lanes *lanes, struct lane *lane);

/* Waits for the lane's work, takes it out, and destroys its stream. */
void lanes_remove(struct lanes *lanes, struct lane *lane);

/* Keeps a lane from being removed until lanes_give_back. NULL if it is gone, and then its work is done. */
struct lane *lanes_borrow(struct lanes *lanes, uint64_t number);
void lanes_give_back(struct lanes *lanes, struct lane *lane);

/* Notes that the lane's work before a tick is finished. A race can only leave an earlier tick, which is true too. */
static inline void lane_note_done(struct lane *lane, uint64_t tick)
{
    if (tick > atomic_load_explicit(&lane->done, memory_order_relaxed)) {
        atomic_store_explicit(&lane->done, tick, memory_order_release);
    }
}

/* Waits for the commands that the lane has been given, and reports any fault. `error` may be NULL. */
rq_status lane_barrier(struct lanes *lanes, struct lane *lane, rq_error *error);

/* Waits likewise, but leaves any fault for the lane's next barrier to report. */
void lane_settle(struct lanes *lanes, struct lane *lane);

/* Those two for every lane. The barrier reports the first fault, which may be that of a removed lane. */
rq_status lanes_barrier(struct lanes *lanes, rq_error *error);
void lanes_settle(struct lanes *lanes);

/* Whether a mark's work is finished or, if `user` is not NULL, comes before its next command. Needs the lock. */
bool lanes_have_passed(const struct lanes *lanes, struct mark mark, const struct lane *user);

/* Notes that a mark's work is finished or, if `user` is not NULL, only that it has been made to wait for it. */
void lanes_note_passed(struct lanes *lanes, struct mark mark, struct lane *user);

/* Asks the device, without waiting, whether a mark's work is finished. lanes_have_passed then has the answer. */
void lanes_poll(struct lanes *lanes, struct mark mark);

#endif
