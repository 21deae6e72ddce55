#include "loops.h"

RQ_KERNEL void count_loads(rq_index i, rq_index j, rq_index k, load *mine)
{
    (void)i, (void)j, (void)k;
    mine->own++;
}

/* Counts the bytes of a fresh array that hold GCC's pattern. C lets any byte be read, as an unsigned char. */
RQ_KERNEL void count_filled(rq_index i, int *filled)
{
    unsigned char scratch[SCRATCH_BYTES];
    const volatile unsigned char *volatile bytes = scratch;
    for (int k = 0; k < SCRATCH_BYTES; k++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult) */
        filled[i] += bytes[k] == 0xfe;
    }
}

/* A vectoriser could make scatters of both stores. Neither is to the first item, and the compiler knows it. */
static double pick_from_a_table(int64_t choice, double x)
{
    double table[512];
    table[1 + (choice & 1)] = x;
    table[2 - (choice & 1)] = -x;
    return table[1 + (choice >> 1 & 1)];
}

RQ_KERNEL void pick(rq_index i, const int64_t *restrict choices, double *restrict out)
{
    out[i] = pick_from_a_table(choices[i], out[i]);
}

RQ_KERNEL void add_lightly(rq_index i, rq_sum_f64 *total)
{
    rq_combine(total, (double)i);
}

RQ_KERNEL void add_heavily(rq_index i, int steps, rq_sum_f64 *total)
{
    double term = 0.1 * (double)i;
    for (int k = 0; k < steps; k++) {
        term = 1 / (term + k + 1);
    }
    rq_combine(total, term);
}
