/*
 * rq_exact_sum on a GPU. Part of <runq/gpu/device.h>.
 *
 * Each thread adds into three doubles with no error. What they cannot hold spills into fixed-point sums in shared
 * memory. Those have 32-bit digits, because only that atomic addition is fast there, and come in several columns, so
 * that the threads of a wave seldom want the same word.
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

static RQ_INLINE void rq_exact_sum_combine(rq_exact_sum *reducer, double term)
{
    double left = rq_opaque(term);
    if (rq_headroom(left) >= 0) {
#pragma unroll
        for (int level = 0; level < 3; level++) {
            left = rq_add_exactly(&reducer->rq_sums[level], left);
        }
    }
    if (left != 0) {
        rq_exact_spill(*reducer->rq_shared, left);
    }
}

RQ_OVERLOAD_COMBINE(rq_exact_sum, double)

/* As rq_folder. Integers add up the same in any order, so atomics do the folding. */
struct rq_folder_rq_exact_sum {
    typedef rq_exact_shared shared;

    static RQ_INLINE void begin(rq_exact_sum &mine, shared &block)
    {
        mine.rq_sums[0] = mine.rq_sums[1] = mine.rq_sums[2] = 0;
        mine.rq_shared = &block;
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

    static RQ_INLINE void store(rq_exact_sum &mine, shared &block, rq_exact *to, bool is_result)
    {
#pragma unroll 1
        for (int level = 0; level < 3; level++) {
            if (mine.rq_sums[0] != 0) {
                rq_exact_spill(block, mine.rq_sums[0]);
            }
            mine.rq_sums[0] = mine.rq_sums[1];
            mine.rq_sums[1] = mine.rq_sums[2];
        }
        __syncthreads();
#pragma unroll 1
        for (unsigned k = threadIdx.x; k < RQ_EXACT_DIGITS; k += blockDim.x) {
            int64_t digit = 0;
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
#pragma unroll 8
            for (unsigned partial = task / shared::words; partial < gridDim.x; partial += teams) {
                sum += ((const int64_t *)&(partials[partial].*member))[word];
            }
            atomicAdd(&block.total_words[word], (unsigned long long)sum);
        }
    }
};

#endif
