/* Built with --fp=strict, --prefix=strict_ and --fortran. */
#include <runq/kernel.h>

RQ_KERNEL void residue(rq_index i, double a, double c, rq_exact_sum *exact, rq_minloc_i32 *lowest, rq_sum_f64 *unfused)
{
    rq_combine(exact, i == 0 ? 1e100 : i == 1 ? -1e100 : 1.0);
    rq_combine_at(lowest, (int32_t)((i - 7) * (i - 7)) + 3, i);
    rq_combine(unfused, a * a + c);
}
