/*
 * rq_exact_sum on the CPU.
 *
 * Each lane adds into three doubles with no error. What they cannot hold spills into one fixed-point sum for the
 * chunk, which is slow but rare. A branch to spill would keep the kernel's loop from vectorising, so a lane only puts
 * its term aside, and rq_settle adds the terms of all lanes at once.
 */
#ifndef RUNQ_HOST_EXACT_SUM_H
#define RUNQ_HOST_EXACT_SUM_H

#include <runq/exact.h>
#include <runq/host/lanes.h>
#include <runq/kernel/reducers.h>

/* The fixed-point sum, and how many terms it took since it was last normalized. */
typedef struct rq_exact_spill {
    rq_exact rq_sum;
    int32_t rq_deposits;
} rq_exact_spill;

struct rq_exact_sum {
    double rq_term;
    bool rq_has_term;
    rq_exact_spill *rq_spill;
};

typedef struct rq_lanes_rq_exact_sum {
    double rq_terms[RQ_HOST_LANES];
    double rq_sums[3][RQ_HOST_LANES];
    rq_exact_spill rq_spill;
} rq_lanes_rq_exact_sum;

/* All lanes share the spill. Being a call, this keeps any loop that may reach it from running them at once. */
static __attribute__((noinline, unused)) void rq_exact_spill_term(rq_exact_spill *rq_spill, double rq_term)
{
    rq_exact_deposit(&rq_spill->rq_sum, rq_term);
    if (++rq_spill->rq_deposits == 1 << 30) {
        rq_exact_normalize(&rq_spill->rq_sum);
        rq_spill->rq_deposits = 0;
    }
}

/* In a kernel that adds one term in each iteration, the compiler removes the test. */
RQ_FUNCTION void rq_exact_sum_combine(rq_exact_sum *rq_reducer, double rq_term)
{
    if (rq_reducer->rq_has_term) {
        rq_exact_spill_term(rq_reducer->rq_spill, rq_reducer->rq_term);
    }
    rq_reducer->rq_term = rq_term;
    rq_reducer->rq_has_term = true;
}

RQ_OVERLOAD_COMBINE(rq_exact_sum, double)

RQ_FUNCTION rq_exact rq_identity_rq_exact_sum(void)
{
    const rq_exact rq_zero = {{0}, 0, 0, 0, 0};
    return rq_zero;
}

RQ_FUNCTION rq_exact rq_merge_rq_exact_sum(rq_exact rq_left, rq_exact rq_right)
{
    rq_exact_merge(&rq_left, &rq_right);
    return rq_left;
}

RQ_FUNCTION rq_exact rq_finish_rq_exact_sum(rq_exact rq_merged)
{
    return rq_merged;
}

RQ_FUNCTION void rq_open_rq_exact_sum(rq_lanes_rq_exact_sum *rq_lanes, int rq_count)
{
    (void)rq_count;
    __builtin_memset(rq_lanes, 0, sizeof *rq_lanes);
}

RQ_FUNCTION rq_exact_sum *rq_enter_rq_exact_sum(rq_lanes_rq_exact_sum *rq_lanes, int rq_lane, rq_exact_sum *rq_spare)
{
    (void)rq_lane;
    rq_spare->rq_term = 0;
    rq_spare->rq_has_term = false;
    rq_spare->rq_spill = &rq_lanes->rq_spill;
    return rq_spare;
}

/* Adding zero keeps a product from being fused into the sums, and a plain loop from becoming a slow memcpy. */
RQ_FUNCTION void rq_leave_rq_exact_sum(rq_lanes_rq_exact_sum *rq_lanes, int rq_lane, rq_exact_sum *rq_spare)
{
    rq_lanes->rq_terms[rq_lane] = rq_spare->rq_term + 0.0;
}

/* Empties one double of each lane into the spill. */
static __attribute__((noinline, unused)) void rq_exact_spill_lanes(rq_exact_spill *rq_spill, double *rq_each)
{
    for (int rq_lane = 0; rq_lane < RQ_HOST_LANES; rq_lane++) {
        if (rq_each[rq_lane] != 0) {
            rq_exact_spill_term(rq_spill, rq_each[rq_lane]);
            rq_each[rq_lane] = 0;
        }
    }
}

/* Adds the lanes' terms to one level of their sums, and leaves in their place what it lost. True if that is anything.
 */
RQ_FUNCTION bool rq_exact_add_lanes(double *__restrict__ rq_sums, double *__restrict__ rq_terms)
{
    int64_t rq_lost = 0;
    RQ_ACROSS_LANES_WITH_UNION(rq_lost)
    for (int rq_lane = 0; rq_lane < RQ_HOST_LANES; rq_lane++) {
        rq_terms[rq_lane] = rq_add_exactly(&rq_sums[rq_lane], rq_terms[rq_lane]);
        rq_lost |= rq_bits_f64(rq_terms[rq_lane]);
    }
    return (uint64_t)rq_lost << 1 != 0;
}

/* Leaves each lane's term at zero, for the lanes that have no next iteration. */
RQ_FUNCTION void rq_settle_rq_exact_sum(rq_lanes_rq_exact_sum *rq_lanes)
{
    int64_t rq_room = 0;
    RQ_ACROSS_LANES_WITH_UNION(rq_room)
    for (int rq_lane = 0; rq_lane < RQ_HOST_LANES; rq_lane++) {
        rq_room |= rq_headroom(rq_lanes->rq_terms[rq_lane]);
    }
    if (__builtin_expect(rq_room >= 0, 1)) {
        (void)rq_exact_add_lanes(rq_lanes->rq_sums[0], rq_lanes->rq_terms);
        (void)rq_exact_add_lanes(rq_lanes->rq_sums[1], rq_lanes->rq_terms);
        if (__builtin_expect(!rq_exact_add_lanes(rq_lanes->rq_sums[2], rq_lanes->rq_terms), 1)) {
            return;
        }
    }
    rq_exact_spill_lanes(&rq_lanes->rq_spill, rq_lanes->rq_terms);
}

RQ_FUNCTION void rq_close_rq_exact_sum(rq_lanes_rq_exact_sum *rq_lanes, int rq_count, rq_exact *rq_partial)
{
    (void)rq_count;
    for (int rq_level = 0; rq_level < 3; rq_level++) {
        rq_exact_spill_lanes(&rq_lanes->rq_spill, rq_lanes->rq_sums[rq_level]);
    }
    rq_exact_normalize(&rq_lanes->rq_spill.rq_sum);
    *rq_partial = rq_lanes->rq_spill.rq_sum;
}

#endif
