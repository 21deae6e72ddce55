/*
 * How far the work on each of a runner's streams has come, which is what lets the pool reuse memory safely.
 *
 * Time is counted in ticks of the runner's clock, which the pool advances each time it is given memory. A mark stands
 * for all that was issued on one strand before a tick.
 */
#ifndef RUNQ_CORE_STRAND_H
#define RUNQ_CORE_STRAND_H

#include "stream.h"

/* The most other strands that a strand remembers waiting for. Forgetting one costs only a chance to reuse memory. */
#define STRAND_FOLLOWS 4

struct mark {
    uint64_t strand; /* Its number, which is never used again, or 0 for none. */
    uint64_t tick;
};

/* A queue's stream, as the rest of its runner sees it. */
struct strand {
    struct stream stream;
    uint64_t number;
    _Atomic uint64_t done; /* The latest tick whose work is known to be finished. */

    /* Guarded by the stream's lock. */
    rq_stream_event *fence;
    uint64_t fence_tick;
    atomic_bool wants_fence; /* Another thread would have recorded it, but for the risk of a capture. */

    /* Guarded by the strands' lock. */
    struct mark follows[STRAND_FOLLOWS]; /* What its later commands wait for. */
    unsigned next_follow;
    unsigned borrowers, borrowed_in; /* Threads that use it on the runner's account, and their fork_generation. */
    bool closing;
    LIST_ENTRY(strand) link;
};

/* A runner's strands. */
struct strands {
    struct brief_lock lock; /* It guards the runner's memory too. */
    LIST_HEAD(, strand) list;
    uint64_t last_number;
    _Atomic uint64_t tick;

    rq_status fault_status; /* The first failure that was met while removing a strand, kept for strands_barrier. */
    rq_error fault;
};

/* Adds a strand whose stream is open. */
void strands_add(struct strands *strands, struct strand *strand);

/* Waits for the strand's work, takes it out, and destroys its stream. */
void strands_remove(struct strands *strands, struct strand *strand);

/* Keeps a strand from being removed until strands_give_back. NULL if it is gone, and then its work is done. */
struct strand *strands_borrow(struct strands *strands, uint64_t number);
void strands_give_back(struct strands *strands, struct strand *strand);

/* Notes that the strand's work before a tick is finished. A race can only leave an earlier tick, which is true too. */
static inline void strand_note_done(struct strand *strand, uint64_t tick)
{
    if (tick > atomic_load_explicit(&strand->done, memory_order_relaxed)) {
        atomic_store_explicit(&strand->done, tick, memory_order_release);
    }
}

/* Waits for the commands that the strand has been given, and reports any fault. `error` may be NULL. */
rq_status strand_barrier(struct strands *strands, struct strand *strand, rq_error *error);

/* Waits likewise, but leaves any fault for the strand's next barrier to report. */
void strand_settle(struct strands *strands, struct strand *strand);

/* Those two for every strand. The barrier reports the first fault, which may be that of a removed strand. */
rq_status strands_barrier(struct strands *strands, rq_error *error);
void strands_settle(struct strands *strands);

/* Whether some call, on any thread, holds what those would wait for. It never waits. */
bool strands_are_in_use(struct strands *strands);

/* Whether a mark's work is finished or, if `user` is not NULL, comes before its next command. Needs the lock. */
bool strands_have_passed(const struct strands *strands, struct mark mark, const struct strand *user);

/* Notes that a mark's work is finished or, if `user` is not NULL, only that it has been made to wait for it. */
void strands_note_passed(struct strands *strands, struct mark mark, struct strand *user);

/* Records a wanted fence. Only for the queue's own calls, without its stream's lock, and outside a capture. */
void strand_offer_fence(struct strands *strands, struct strand *strand);

/* Asks the device, without waiting, whether a mark's work is finished. strands_have_passed then has the answer. */
void strands_poll(struct strands *strands, struct mark mark);

#endif
