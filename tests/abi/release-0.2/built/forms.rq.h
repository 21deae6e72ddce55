/* Written by runq-cc. Edit the kernel file, not this one. */
/* Kernel file: ../source/forms.rq.c */
#ifndef RQ_HEADER_rq_module_forms_0251364fe0398628166123d9
#define RQ_HEADER_rq_module_forms_0251364fe0398628166123d9

#include <runq/runq.h>
#pragma push_macro("restrict")
#if defined(__cplusplus) && !defined(restrict)
#define restrict __restrict
#endif
#include "../source/shared.h"
#pragma pop_macro("restrict")

#if __INCLUDE_LEVEL__
#pragma GCC system_header
#endif

#ifdef __cplusplus
extern "C" {
#endif

extern __attribute__((visibility("hidden"))) struct rq_module rq_module_forms_0251364fe0398628166123d9;

typedef char line_by_has_the_size_that_runq_cc_saw[sizeof(tuning) == 24 ? 1 : -1];
typedef char line_by_has_the_offsets_that_runq_cc_saw[1
    && __builtin_offsetof(tuning, shift) == 0
    && __builtin_offsetof(tuning, factor) == 8 ? 1 : -1];
static const rq_kernel line_kernel = {&rq_module_forms_0251364fe0398628166123d9, 0};

__attribute__((unused)) static inline rq_status line_launch(rq_queue *rq_on, rq_range rq_over, tuning by_, double *x_)
{
    const void *const rq_arguments[] = {&by_, &x_};
    return rq_launch_loop(rq_on, &line_kernel, &rq_over, rq_arguments);
}

static const rq_kernel slope_kernel = {&rq_module_forms_0251364fe0398628166123d9, 1};

__attribute__((unused)) static inline rq_status slope_launch(rq_queue *rq_on, rq_range rq_over, const double *x_, double *y_, double _Complex *sum_)
{
    const void *const rq_arguments[] = {&x_, &y_, &sum_};
    return rq_launch_loop(rq_on, &slope_kernel, &rq_over, rq_arguments);
}

static const rq_kernel power_kernel = {&rq_module_forms_0251364fe0398628166123d9, 2};

__attribute__((unused)) static inline rq_status power_launch(rq_queue *rq_on, rq_range rq_over, int order_, const double *y_, double *sum_)
{
    const void *const rq_arguments[] = {&order_, &y_, &sum_};
    return rq_launch_loop(rq_on, &power_kernel, &rq_over, rq_arguments);
}

static const rq_kernel tally_kernel = {&rq_module_forms_0251364fe0398628166123d9, 3};

__attribute__((unused)) static inline rq_status tally_launch(rq_queue *rq_on, rq_range rq_over, int64_t *counts_, rq_index counts_length, int64_t *bits_)
{
    const rq_array counts_array = {counts_, counts_length, 0};
    const void *const rq_arguments[] = {&counts_array, &bits_};
    return rq_launch_loop(rq_on, &tally_kernel, &rq_over, rq_arguments);
}

static const rq_kernel running_kernel = {&rq_module_forms_0251364fe0398628166123d9, 4};

__attribute__((unused)) static inline rq_status running_launch(rq_queue *rq_on, rq_launch_args rq_over, int64_t *sum_)
{
    const void *const rq_arguments[] = {&sum_};
    return rq_launch_blocks(rq_on, &running_kernel, &rq_over, rq_arguments);
}

static const rq_kernel insist_kernel = {&rq_module_forms_0251364fe0398628166123d9, 5};

__attribute__((unused)) static inline rq_status insist_launch(rq_queue *rq_on, rq_range rq_over, int64_t limit_)
{
    const void *const rq_arguments[] = {&limit_};
    return rq_launch_loop(rq_on, &insist_kernel, &rq_over, rq_arguments);
}

#ifdef __cplusplus
}
#endif

#endif
