/*
 * The rows of applications' kernels, with their baselines. Each kernel is written once, as for a GPU, with no
 * RQ_ON_DEVICE and no `omp simd`. Where the sides do the same arithmetic, they take it from baselines/formulas.h.
 */
#include "applications.h"

#define CUDA_WARPS "CUDA, a warp for each row"
#define CUDA_COPIES "CUDA, copies in shared memory"
#define CUDA_TEMPLATE "a CUDA template"
#define CUDA_FUNCTION "CUDA's own function"
#define OPENMP_ROWS "parallel for, a loop for each row"
#define OPENMP_COPIES "an OpenMP reduction of the array"
#define OPENMP_DYNAMIC "parallel for, on a dynamic schedule"
#define OPENMP_CALLS "parallel for, the C library's scalar calls"

const bench_row bench_application_rows[] = {
    {BENCH_GPU, "docking", "docking, fast math, 2^20 probes", "CUDA with fast math", 1 << 20, 128, 0, bench_docking},
    {BENCH_GPU, "lennard-jones", "Lennard-Jones, 80^3 atoms", "CUDA, a thread for each atom", 80, 6, 0, bench_forces},
    {BENCH_GPU, "csr-32", "CSR product, 2^20 rows of 32", CUDA_WARPS, 1 << 20, 50, 0, bench_csr_32},
    {BENCH_GPU, "csr-256", "CSR product, 2^17 rows of 256", CUDA_WARPS, 1 << 17, 21, 0, bench_csr_256},
    {BENCH_GPU, "deposit", "deposit by an array sum, 2^26", CUDA_COPIES, 1 << 26, 5000, 0, bench_deposit},
    {BENCH_GPU, "deposit-local", "deposit by local atomics, 2^26", CUDA_COPIES, 1 << 26, 5000, 0,
     bench_deposit_locally},
    {BENCH_GPU, "sgemm", "SGEMM as a block kernel, 4096^3", "the same kernel in CUDA", 4096, 128, 0, bench_sgemm},
    {BENCH_GPU, "elements-4", "two 4 x 4 products an item, 2^21", CUDA_TEMPLATE, 1 << 21, 50, 0, bench_elements_4},
    {BENCH_GPU, "elements-8", "two 8 x 8 products an item, 2^19", CUDA_TEMPLATE, 1 << 19, 20, 0, bench_elements_8},
    {BENCH_GPU, "search", "binary searches, 2^22 look-ups", "CUDA, a thread for each look-up", 1 << 22, 300, 0,
     bench_search},
    {BENCH_GPU, "exp-strict", "exp f64, strict, 2^25", CUDA_FUNCTION, 1 << 25, 1000, 0, bench_strict_exp},
    {BENCH_GPU, "sin-strict", "sin f64, strict, 2^25", CUDA_FUNCTION, 1 << 25, 1000, 0, bench_strict_sin},

    {BENCH_HOST, "docking", "docking, fast math, 2^16 probes", "OpenMP with fast math, simd across probes", 1 << 16,
     128, 0, bench_docking},
    {BENCH_HOST, "lennard-jones", "Lennard-Jones, 48^3 atoms", "OpenMP, simd across neighbours", 48, 6, 0,
     bench_forces},
    {BENCH_HOST, "csr-32", "CSR product, 2^19 rows of 32", OPENMP_ROWS, 1 << 19, 50, 0, bench_csr_32},
    {BENCH_HOST, "csr-256", "CSR product, 2^16 rows of 256", OPENMP_ROWS, 1 << 16, 21, 0, bench_csr_256},
    {BENCH_HOST, "csr-uneven", "CSR product, 2^17 rows of 8 or 800", OPENMP_DYNAMIC, 1 << 17, 200, 0, bench_csr_uneven},
    {BENCH_HOST, "deposit", "deposit by an array sum, 2^25", OPENMP_COPIES, 1 << 25, 5000, 0, bench_deposit},
    {BENCH_HOST, "deposit-local", "deposit by local atomics, 2^25", OPENMP_COPIES, 1 << 25, 5000, 0,
     bench_deposit_locally},
    {BENCH_HOST, "sgemm", "SGEMM as a block kernel, 1536^3", "OpenMP, a register-blocked loop nest", 1536, 256, 0,
     bench_sgemm},
    {BENCH_HOST, "elements-4", "two 4 x 4 products an item, 2^19", "parallel for, with a constant order", 1 << 19, 50,
     0, bench_elements_4},
    {BENCH_HOST, "search", "binary searches, 2^17 look-ups", OPENMP_DYNAMIC, 1 << 17, 300, 0, bench_search},
    {BENCH_HOST, "exp", "exp f64, 2^21", OPENMP_CALLS, 1 << 21, 1000, 0, bench_exp},
    {BENCH_HOST, "sin", "sin f64, 2^21", OPENMP_CALLS, 1 << 21, 1000, 0, bench_sin},
    {BENCH_HOST, "exp-strict", "exp f64, strict, 2^21", OPENMP_CALLS, 1 << 21, 1000, 0, bench_strict_exp},
    {BENCH_HOST, "sin-strict", "sin f64, strict, 2^21", OPENMP_CALLS, 1 << 21, 1000, 0, bench_strict_sin},
    {0},
};
