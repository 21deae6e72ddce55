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

/* Iteration i sets, clears and flips one bit, and counts the times that it found the bit as it was at the start. */
#define CHANGE_BITS(at, type)                                                        \
    rq_combine(firsts, !(rq_atomic_or(&(at)[0], (type)1 << i % 31) >> i % 31 & 1));  \
    rq_combine(firsts, rq_atomic_and(&(at)[1], ~((type)1 << i % 31)) >> i % 31 & 1); \
    rq_atomic_xor(&(at)[2], (type)((type)(i + 1) << (8 * sizeof(type) - 20) / 2 | 1))

static void change_all_bits(rq_index i, int32_t *narrow, uint64_t *wide, rq_sum_i64 *firsts)
{
    CHANGE_BITS(narrow, int32_t);
    CHANGE_BITS(wide, uint64_t);
}

RQ_KERNEL void change_bits(rq_index i, int32_t *narrow, uint64_t *wide, rq_sum_i64 *firsts)
{
    change_all_bits(i, narrow, wide, firsts);
}

RQ_KERNEL void change_bits_locally(rq_block block, int32_t *narrow, uint64_t *wide, rq_sum_i64 *firsts)
{
    RQ_LOCAL int32_t own_narrow[3];
    RQ_LOCAL uint64_t own_wide[3];
    RQ_EACH_INDEX(block, k, 0, 3) {
        own_narrow[k] = narrow[k];
        own_wide[k] = wide[k];
    }
    RQ_EACH_INDEX(block, i, 0, BIT_CHANGES) {
        change_all_bits(i, own_narrow, own_wide, firsts);
    }
    RQ_EACH_INDEX(block, k, 0, 3) {
        narrow[k] = own_narrow[k];
        wide[k] = own_wide[k];
    }
}

/* Whichever iteration of a group is the last to finish adds up what all of them stored. */
RQ_KERNEL void add_when_last(rq_index i, int64_t groups, int64_t size, int64_t *restrict stored, int64_t *finished,
                             int64_t *sums)
{
    const rq_index group = i % groups;
    stored[i] = i;
    rq_fence();
    if (rq_atomic_add(&finished[group], 1) == size - 1) {
        rq_fence();
        for (rq_index k = 0; k < size; k++) {
            sums[group] += stored[group + k * groups];
        }
    }
}
