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
    double rq_lost[3][RQ_HOST_LANES]; /* What each level's last addition lost. */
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
        if ((uint64_t)rq_bits_f64(rq_each[rq_lane]) << 1 != 0) { /* With --fp=fast, a NaN may equal zero. */
            rq_exact_spill_term(rq_spill, rq_each[rq_lane]);
            rq_each[rq_lane] = 0;
        }
    }
}

/* For rq_sealed: a zero that is kept from a compiler that may reassociate. */
RQ_FUNCTION int64_t rq_seal(void)
{
    int64_t rq_zero = 0;
#ifdef RQ_FAST
    __asm__("" : "+r"(rq_zero));
#endif
    return rq_zero;
}

/*
 * A level takes what the one above it lost in the round before, so that no addition waits for another. Each lane's
 * term is left at zero, for the lanes that have no next iteration.
 */
RQ_FUNCTION void rq_settle_rq_exact_sum(rq_lanes_rq_exact_sum *rq_lanes)
{
    double(*const rq_sums)[RQ_HOST_LANES] = rq_lanes->rq_sums, (*const rq_lost)[RQ_HOST_LANES] = rq_lanes->rq_lost;
    const int64_t rq_zero = rq_seal();
    int64_t rq_any_left = 0;
    RQ_ACROSS_LANES_WITH_UNION(rq_any_left)
    for (int rq_lane = 0; rq_lane < RQ_HOST_LANES; rq_lane++) {
        const int64_t rq_term = rq_bits_f64(rq_lanes->rq_terms[rq_lane]);
        const int64_t rq_too_large = rq_is_moderate(rq_lanes->rq_terms[rq_lane]) ? 0 : rq_term;
        rq_lanes->rq_terms[rq_lane] = rq_from_bits_f64(rq_too_large);
        const double rq_moderate = rq_sealed(rq_from_bits_f64(rq_term ^ rq_too_large), rq_zero);
        rq_lost[2][rq_lane] = rq_add_sealed(&rq_sums[2][rq_lane], rq_lost[1][rq_lane], rq_zero);
        rq_lost[1][rq_lane] = rq_add_sealed(&rq_sums[1][rq_lane], rq_lost[0][rq_lane], rq_zero);
        rq_lost[0][rq_lane] = rq_add_sealed(&rq_sums[0][rq_lane], rq_moderate, rq_zero);
        rq_any_left |= rq_too_large | rq_bits_f64(rq_lost[2][rq_lane]);
    }
    if (__builtin_expect((uint64_t)rq_any_left << 1 != 0, 0)) {
        rq_exact_spill_lanes(&rq_lanes->rq_spill, rq_lanes->rq_terms);
        rq_exact_spill_lanes(&rq_lanes->rq_spill, rq_lost[2]);
    }
}

RQ_FUNCTION void rq_close_rq_exact_sum(rq_lanes_rq_exact_sum *rq_lanes, int rq_count, rq_exact *rq_partial)
{
    (void)rq_count;
    for (int rq_level = 0; rq_level < 3; rq_level++) {
        rq_exact_spill_lanes(&rq_lanes->rq_spill, rq_lanes->rq_sums[rq_level]);
        rq_exact_spill_lanes(&rq_lanes->rq_spill, rq_lanes->rq_lost[rq_level]);
    }
    rq_exact_normalize(&rq_lanes->rq_spill.rq_sum);
    *rq_partial = rq_lanes->rq_spill.rq_sum;
}

#endif
