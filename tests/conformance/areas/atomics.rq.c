#include <runq/kernel.h>

#include "atomics.h"

/* Applies each operation with its operand, and keeps the old values. A comparison expects operands[EXCHANGED]. */
#define APPLY(S, type)                                                                 \
    old->S[ADDED] = rq_atomic_add(&at->S[ADDED], operands->S[ADDED]);                  \
    old->S[LEAST] = rq_atomic_min(&at->S[LEAST], operands->S[LEAST]);                  \
    old->S[MOST] = rq_atomic_max(&at->S[MOST], operands->S[MOST]);                     \
    old->S[EXCHANGED] = rq_atomic_exchange(&at->S[EXCHANGED], operands->S[EXCHANGED]); \
    old->S[COMPARED] = rq_atomic_compare_exchange(&at->S[COMPARED], operands->S[EXCHANGED], operands->S[COMPARED]);

static void apply_all(places *at, const places *operands, places *old)
{
    ATOMIC_TYPES(APPLY);
}

RQ_KERNEL void contend(rq_index i, places *at, const places *operands, places *old)
{
    apply_all(at, &operands[i], &old[i]);
}

RQ_KERNEL void contend_locally(rq_block block, places *at, const places *operands, places *old, RQ_LOCAL places *local)
{
    RQ_ONCE(block) {
        *local = *at;
    }
    RQ_EACH_THREAD(block, t) {
        apply_all(local, &operands[t], &old[t]);
    }
    RQ_ONCE(block) {
        *at = *local;
    }
}

/* C has two names for each 64-bit integer. The last count goes up by a loop of comparisons. */
RQ_KERNEL void count_in_bins(rq_index i, long long *signed_bins, unsigned long long *unsigned_bins, double *compared)
{
    rq_atomic_add(&signed_bins[i % 7], -1);
    rq_atomic_add(&unsigned_bins[i % 7], 1ULL << 32);
    for (double seen = -1, expected = 0; i % 1000 == 0 && seen != expected;) {
        expected = seen < 0 ? 0 : seen;
        seen = rq_atomic_compare_exchange(compared, expected, expected + 1);
    }
}
