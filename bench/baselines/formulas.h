/* The arithmetic of an item, for the rows where runq's kernel and the baselines differ only in how they run it. */
#ifndef RUNQ_BENCH_FORMULAS_H
#define RUNQ_BENCH_FORMULAS_H

#include <stdint.h>

#ifdef __CUDACC__
#define BENCH_FORMULA static __host__ __device__ __forceinline__
#else
#define BENCH_FORMULA static inline
#endif

/* A step of diffusion along a line, which has a fixed item beyond each end. */
BENCH_FORMULA double bench_smoothed(const double *item)
{
    return 0.5 * item[0] + 0.25 * (item[-1] + item[1]);
}

/* Where textbook CG keeps its dot products among the scalars. An iteration reads one r.r, and writes the other. */
enum {
    BENCH_R_DOT_R = 0,
    BENCH_P_DOT_AP = 2,
    BENCH_CG_SCALARS
};

/* Row i of the 7-point Poisson matrix on a cube of that edge, times p. */
BENCH_FORMULA double bench_laplacian(int64_t i, uint32_t edge, const double *p)
{
    const uint32_t at = (uint32_t)i, x = at % edge, y = at / edge % edge, plane = edge * edge;
    return 6 * p[i] - (x > 0 ? p[i - 1] : 0) - (x < edge - 1 ? p[i + 1] : 0) - (y > 0 ? p[i - edge] : 0) -
           (y < edge - 1 ? p[i + edge] : 0) - (at >= plane ? p[i - plane] : 0) -
           (at < plane * (edge - 1) ? p[i + plane] : 0);
}

#endif
