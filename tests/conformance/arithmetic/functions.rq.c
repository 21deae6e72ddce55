/* A loop over each function, in both types. It is built once for each --fp. */
#include <runq/kernel.h>

#include "functions.h"

#include <math.h>

#define rsqrt rq_rsqrt
#define rsqrtf rq_rsqrtf

#define APPLY(type, function, arguments, xs, ys, results) \
    {                                                     \
        const type x = xs[i], y = ys[i];                  \
        (void)y;                                          \
        results[i] = function arguments;                  \
    }

#define DEFINE_KERNEL(name, arguments)                                                            \
    RQ_KERNEL void apply_##name(rq_index i, const double *restrict xs, const double *restrict ys, \
                                double *restrict results, const float *restrict narrow_xs,        \
                                const float *restrict narrow_ys, float *restrict narrow_results)  \
    {                                                                                             \
        APPLY(double, name, arguments, xs, ys, results)                                           \
        APPLY(float, name##f, arguments, narrow_xs, narrow_ys, narrow_results)                    \
    }

#ifdef ALL_FUNCTIONS
ELEMENTARY_FUNCTIONS(DEFINE_KERNEL)
#else
COMMON_FUNCTIONS(DEFINE_KERNEL)
#endif
