/*
 * rq_exact_sum on a GPU. Part of <runq/gpu/device.h>.
 *
 * Each thread adds into three doubles with no error. What they cannot hold spills into fixed-point sums in shared
 * memory. Those have 32-bit digits, because only that atomic addition is fast there, and come in several columns, so
 * that the threads of a wave seldom want the same word.
 *
 * A branch to spill would keep the loads of an unrolled slot from going out together, so a thread only puts a slot's
 * terms aside, and `settle` adds them.
 */
#ifndef RUNQ_GPU_EXACT_SUM_H
#define RUNQ_GPU_EXACT_SUM_H

struct rq_exact_shared {
    static constexpr int columns = 16;
    static constexpr int words = sizeof(rq_exact) / sizeof(int64_t);

    /* A digit starts halfway up, so that a carry or a borrow stops at the first one that it reaches. */
    static constexpr uint32_t bias = 0x80000000;

    uint32_t digits[RQ_EXACT_DIGITS][columns];
    union {
        rq_exact total; /* The flags, and in the end the digits too. */
        unsigned long long total_words[words];
    };
};

struct rq_exact_sum {
    double rq_terms[RQ_GPU_UNROLL]; /* Put aside, the newest first, or zero. */
    double rq_sums[3];
    rq_exact_shared *rq_shared;
};

static RQ_INLINE void rq_exact_spill(rq_exact_shared &shared, double value)
{
    const rq_exact_term term = rq_exact_split(value);
    if (term.infinite || term.not_a_number) {
        const int flag = term.not_a_number ? 2 : term.negative ? 1 : 0;
        atomicAdd(&shared.total_words[RQ_EXACT_DIGITS + flag], 1ULL);
        return;
    }
    uint32_t *digit = &shared.digits[term.place][threadIdx.x % shared.columns];
    int64_t carry = 0;
    const auto add = [&](int64_t amount) {
        const uint32_t low = (uint32_t)amount;
        const uint32_t after = atomicAdd(digit, low) + low;
        carry = (amount >> 32) + (after < low ? 1 : 0);
        digit += shared.columns;
    };
#pragma unroll
    for (int k = 0; k < 3; k++) {
        add(term.negative ? carry - term.digits[k] : carry + term.digits[k]);
    }
#pragma unroll 1
    while (carry != 0) {
        add(carry);
    }
}

/* Adds a moderate term to a thread's doubles, and returns what must spill. */
static RQ_INLINE double rq_exact_absorb(rq_exact_sum &mine, double term)
{
#pragma unroll
    for (int level = 0; level < 3; level++) {
        term = rq_add_exactly(&mine.rq_sums[level], term);
    }
    return term;
}

/* Puts a term aside, and returns the oldest one. */
static RQ_INLINE double rq_exact_rotate(rq_exact_sum &mine, double term)
{
    const double oldest = mine.rq_terms[RQ_GPU_UNROLL - 1];
#pragma unroll
    for (int k = RQ_GPU_UNROLL - 1; k > 0; k--) {
        mine.rq_terms[k] = mine.rq_terms[k - 1];
    }
    mine.rq_terms[0] = term;
    return oldest;
}

/* Spills the terms that were put aside, if any is not zero, with one copy of the code. */
static RQ_INLINE void rq_exact_spill_terms(rq_exact_sum &mine)
{
    bool any = false;
#pragma unroll
    for (int k = 0; k < RQ_GPU_UNROLL; k++) {
        any |= mine.rq_terms[k] != 0;
    }
#pragma unroll 1
    for (int k = 0; any && k < RQ_GPU_UNROLL; k++) {
        const double term = rq_exact_rotate(mine, 0);
        if (term != 0) {
            rq_exact_spill(*mine.rq_shared, term);
        }
    }
#pragma unroll
    for (int k = 0; k < RQ_GPU_UNROLL; k++) {
        mine.rq_terms[k] = 0; /* It is so already, but now the compiler knows. */
    }
}

/* In a loop kernel that adds one term in each iteration, the compiler removes the tests. */
static RQ_INLINE void rq_exact_sum_combine(rq_exact_sum *reducer, double term)
{
    const double oldest = rq_exact_rotate(*reducer, rq_opaque(term));
    if (oldest != 0) {
        const double left = rq_is_moderate(oldest) ? rq_exact_absorb(*reducer, oldest) : oldest;
        if (left != 0) {
            rq_exact_spill(*reducer->rq_shared, left);
        }
    }
}

RQ_OVERLOAD_COMBINE(rq_exact_sum, double)

/* As rq_folder. Integers add up the same in any order, so atomics do the folding. */
struct rq_folder_rq_exact_sum {
    typedef rq_exact_shared shared;

    static RQ_INLINE void begin(rq_exact_sum &mine, shared &block)
    {
        mine = rq_exact_sum{{}, {}, &block};
#pragma unroll 1
        for (unsigned k = threadIdx.x; k < RQ_EXACT_DIGITS * shared::columns; k += blockDim.x) {
            block.digits[k / shared::columns][k % shared::columns] = shared::bias;
        }
#pragma unroll 1
        for (unsigned k = threadIdx.x; k < shared::words; k += blockDim.x) {
            block.total_words[k] = 0;
        }
        __syncthreads();
    }

    static RQ_INLINE void settle(rq_exact_sum &mine)
    {
        bool all_fit = true;
#pragma unroll
        for (int k = 0; k < RQ_GPU_UNROLL; k++) {
            all_fit &= rq_is_moderate(mine.rq_terms[k]);
        }
        if (all_fit) {
#pragma unroll
            for (int k = 0; k < RQ_GPU_UNROLL; k++) {
                mine.rq_terms[k] = rq_exact_absorb(mine, mine.rq_terms[k]);
            }
        }
        rq_exact_spill_terms(mine);
    }

    static RQ_INLINE void store(rq_exact_sum &mine, shared &block, rq_exact *to, bool is_result)
    {
#pragma unroll
        for (int level = 0; level < 3; level++) {
            mine.rq_terms[level] = mine.rq_sums[level];
        }
        rq_exact_spill_terms(mine);
        __syncthreads();
#pragma unroll 1
        for (unsigned k = threadIdx.x; k < RQ_EXACT_DIGITS; k += blockDim.x) {
            int64_t digit = 0;
#pragma unroll 2
            for (int column = 0; column < shared::columns; column++) {
                digit += (int32_t)(block.digits[k][(column + k) % shared::columns] - shared::bias);
            }
            block.total.digits[k] += digit;
        }
        __syncthreads();
        if (is_result) {
            if (threadIdx.x == 0) {
                rq_exact_normalize(&block.total);
            }
            __syncthreads();
        }
#pragma unroll 1
        for (unsigned k = threadIdx.x; k < shared::words; k += blockDim.x) {
            ((int64_t *)to)[k] = (int64_t)block.total_words[k];
        }
    }

    /* The threads form teams with one for each word, and the teams share out the partials. */
    template <class Partials>
    static RQ_INLINE void gather(rq_exact_sum &mine, shared &block, const Partials *partials,
                                 rq_exact Partials::*member)
    {
        begin(mine, block);
        const unsigned teams = blockDim.x < shared::words ? 1 : blockDim.x / shared::words;
#pragma unroll 1
        for (unsigned task = threadIdx.x; task < teams * shared::words; task += blockDim.x) {
            const unsigned word = task % shared::words;
            int64_t sum = 0;
#pragma unroll 1
            for (unsigned first = task / shared::words; first < gridDim.x; first += 8 * teams) {
#pragma unroll
                for (unsigned k = 0; k < 8; k++) { /* With no branch, so that the loads go out together. */
                    const unsigned partial = first + k * teams;
                    const int64_t got = ((const int64_t *)&(partials[partial < gridDim.x ? partial : 0].*member))[word];
                    sum += partial < gridDim.x ? got : 0;
                }
            }
            atomicAdd(&block.total_words[word], (unsigned long long)sum);
        }
    }
};

#endif
