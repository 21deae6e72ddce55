/*
 * rq_exact_sum, with the functions that fold.h lists. Each thread adds into three doubles with no error, and what they
 * cannot hold spills into the block's digits. Integers add up the same in any order, so atomics do the folding. Part of
 * device.h.
 */
#ifndef RUNQ_OPENCL_DEVICE_EXACT_SUM_H
#define RUNQ_OPENCL_DEVICE_EXACT_SUM_H

#define RQ_EXACT_WORDS (sizeof(rq_exact) / sizeof(long))

typedef rq_exact rq_shared_rq_exact_sum;

struct rq_exact_sum {
    double sums[3];
    long zero; /* Which the compiler does not know, so that it fuses no term with the product that made it. */
    long *words;
};

/* A digit that has grown very large passes some of that on, so that none can overflow. */
RQ_FUNCTION void rq_add_to_digit(long *digit, long amount)
{
    const long before = rq_atomic_add(digit, amount);
    if (abs(before) >> 61) {
        rq_atomic_add(digit, -(before >> 32) * (1L << 32));
        rq_atomic_add(digit + 1, before >> 32);
    }
}

RQ_OUTLINED void rq_exact_spill(long *words, double value)
{
    const rq_exact_term term = rq_exact_split(value);
    if (term.infinite || term.not_a_number) {
        rq_atomic_add((long *)words + RQ_EXACT_DIGITS + (term.not_a_number ? 2 : term.negative), 1L);
        return;
    }
    for (int k = 0; k < 3; k++) {
        rq_add_to_digit(words + term.place + k, term.negative ? -(long)term.digits[k] : term.digits[k]);
    }
}

RQ_FUNCTION void rq_exact_sum_combine(rq_exact_sum *worker, double term)
{
    term = rq_sealed(term, worker->zero);
    if (rq_is_moderate(term)) {
        term =
            rq_add_exactly(&worker->sums[2], rq_add_exactly(&worker->sums[1], rq_add_exactly(&worker->sums[0], term)));
    }
    if (term != 0) {
        rq_exact_spill(worker->words, term);
    }
}

RQ_OVERLOAD_COMBINE(rq_exact_sum, double)

RQ_WITH_BARRIERS void rq_begin_rq_exact_sum(rq_thread *rq_self, rq_exact_sum *worker, rq_exact *shared,
                                            const void *first, ulong step)
{
    const rq_exact_sum empty = {{0, 0, 0}, rq_self->launch->count >> 63, (long *)shared};
    *worker = empty;
    for (uint k = rq_thread_number(); k < RQ_EXACT_WORDS; k += rq_thread_count()) {
        long sum = 0;
        for (uint block = 0; block < rq_self->launch->gathers; block++) {
            sum += ((const long *)((const char *)first + block * step))[k];
        }
        worker->words[k] = sum;
    }
    rq_meet();
}

RQ_WITH_BARRIERS void rq_store_rq_exact_sum(rq_thread *rq_self, rq_exact_sum *worker, rq_exact *partial)
{
    for (int level = 0; level < 3; level++) {
        if (worker->sums[level] != 0) {
            rq_exact_spill(worker->words, worker->sums[level]);
        }
    }
    rq_meet_and_heed(rq_self);
    if (rq_thread_number() == 0) {
        rq_exact_normalize((rq_exact *)worker->words);
        *partial = *(rq_exact *)worker->words;
    }
}

#define rq_deliver_rq_exact_sum(result, partial) (*(result) = *(partial))

#endif
