#include <runq/kernel.h>

#include "language_forms.h"

#include <complex.h>

RQ_KERNEL void modulate(rq_index i, char offset, float complex gain, double complex carrier, signal_sample bias,
                        const signal_sample *in, double complex *out)
{
    out[i] += (in[i].value * gain + bias.value) * carrier + offset;
}

RQ_KERNEL void add_complex(rq_index i, const double complex *z, rq_sum_c32 *single, rq_sum_c64 *wide)
{
    rq_combine(single, z[i]);
    rq_combine(wide, z[i] * I);
    rq_combine(wide, 1);
}

RQ_KERNEL void add_complex_in_blocks(rq_block block, const double complex *z, rq_sum_c64 *total,
                                     RQ_LOCAL double complex *tile)
{
    RQ_EACH_THREAD(block, t) {
        tile[t] = z[block.index * block.size + t];
    }
    RQ_EACH_THREAD(block, t) {
        rq_combine(total, conj(tile[block.size - 1 - t]));
    }
}

RQ_KERNEL void transpose_rows(rq_index i, rq_index j, int n, int64_t m, const double from[n][m], double (*to)[n + 1])
{
    to[j][i] = from[i][j] + (double)sizeof from[0];
}

// clang-format off
#define CONTEND(S, type)                                                                                              \
    _Pragma("omp atomic") at->S[OMP_ADDED] += 3;                                                                      \
    _Pragma("omp atomic update") at->S[OMP_SUBTRACTED] = at->S[OMP_SUBTRACTED] - 1;                                   \
    _Pragma("omp atomic") at->S[OMP_MIRRORED] = 9 - at->S[OMP_MIRRORED];                                              \
    _Pragma("omp atomic") at->S[OMP_DOUBLED] *= i < 20 ? 2 : 1;                                                       \
    _Pragma("omp atomic write") at->S[OMP_WRITTEN] = (type)(i + 1);                                                   \
    _Pragma("omp atomic read") seen->S[OMP_WRITTEN] = at->S[OMP_WRITTEN];                                             \
    _Pragma("omp atomic capture") seen->S[OMP_POST_INCREMENTED] = at->S[OMP_POST_INCREMENTED]++;                      \
    _Pragma("omp atomic capture") seen->S[OMP_GROWN] = at->S[OMP_GROWN] += 1;                                         \
    _Pragma("omp atomic capture") { seen->S[OMP_READ_THEN_GROWN] = at->S[OMP_READ_THEN_GROWN]; at->S[OMP_READ_THEN_GROWN] += 1; } \
    _Pragma("omp atomic capture") { ++at->S[OMP_GROWN_THEN_READ]; seen->S[OMP_GROWN_THEN_READ] = at->S[OMP_GROWN_THEN_READ]; }    \
    _Pragma("omp atomic capture") { seen->S[OMP_SWAPPED] = at->S[OMP_SWAPPED]; at->S[OMP_SWAPPED] = (type)(i + 1); }
// clang-format on

__attribute__((noinline)) static void contend_once(rq_index i, omp_places *at, omp_places *seen)
{
    OMP_TYPES(CONTEND)
#pragma omp atomic
    at->set |= 1U << i % 31;
#pragma omp atomic
    at->cleared &= ~(1U << i % 31);
#pragma omp atomic
    at->flipped ^= (uint64_t)i << 30;
#pragma omp atomic
    at->truncated += 1.5; // NOLINT(bugprone-narrowing-conversions): the conversion is what is tested
}

RQ_KERNEL void contend_by_pragma(rq_index i, omp_places *at, omp_places *seen)
{
    contend_once(i, at, &seen[i]);
}

/* Each round reads outside the loops what its loop then overwrites, and no barrier is written. */
RQ_KERNEL void add_the_first(rq_block block, int rounds, int64_t *x, RQ_LOCAL int64_t *tile)
{
    int64_t *row = x + block.index * block.size;
    RQ_EACH_THREAD(block, t) {
        tile[t] = t;
    }
    for (int round = 0; round < rounds; round++) {
        const int64_t first = tile[0] + row[0];
        RQ_EACH_THREAD(block, t) {
            tile[t] += 1;
            row[t] += first % 1000;
        }
    }
}
