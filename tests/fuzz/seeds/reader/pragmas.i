#pragma STDC FP_CONTRACT OFF
#pragma GCC push_options
#pragma GCC optimize("O2")
RQ_KERNEL void k(rq_index i, int *counts, float *x, unsigned long *bits)
{
    int old;
#pragma omp atomic capture
    { old = counts[i]; counts[i] += 2; }
#pragma omp atomic
    x[old] *= 2;
#pragma omp atomic read
    old = *counts;
#pragma omp atomic write
    *bits = old;
#pragma GCC unroll 4
    while (old--) rq_atomic_max(x, old), rq_atomic_compare_exchange(bits, 1, 2);
#pragma omp simd
    for (int j = 0; j < 8; j++) x[j] = __builtin_expect(j, 1) + isnan(x[j]) + __builtin_popcount(j);
}
#pragma GCC pop_options
