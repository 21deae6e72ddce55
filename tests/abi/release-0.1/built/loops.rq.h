/* Written by runq-cc: the launchers of the module loops. Edit the kernel file, not this one. */
#ifndef RQ_HEADER_rq_module_loops_2f7dd1e06b9c4cb030a13de9
#define RQ_HEADER_rq_module_loops_2f7dd1e06b9c4cb030a13de9

#include <runq/runq.h>

#pragma push_macro("restrict")
#if defined(__cplusplus) && !defined(restrict)
#define restrict __restrict
#endif
#include "../source/shared.h"
#pragma pop_macro("restrict")

#ifdef __cplusplus
extern "C" {
#endif

extern __attribute__((visibility("hidden"))) struct rq_module rq_module_loops_2f7dd1e06b9c4cb030a13de9;

typedef char draw_along_has_the_size_that_runq_cc_saw[sizeof(line) == 16 ? 1 : -1];
static const rq_kernel draw_kernel = {&rq_module_loops_2f7dd1e06b9c4cb030a13de9, 0};

__attribute__((unused)) static inline rq_status draw_launch(rq_queue *rq_on, rq_range rq_over, int64_t width_, line along_, double *x_)
{
    const void *const rq_arguments[] = {&width_, &along_, &x_};
    return rq_launch_loop(rq_on, &draw_kernel, &rq_over, rq_arguments);
}

typedef char survey_counted_has_the_size_that_runq_cc_saw[sizeof(parity) == 4 ? 1 : -1];
typedef char survey_all_has_the_size_that_runq_cc_saw[sizeof(bounds) == 16 ? 1 : -1];
typedef char survey_mine_has_the_size_that_runq_cc_saw[sizeof(tally) == 16 ? 1 : -1];
static const rq_kernel survey_kernel = {&rq_module_loops_2f7dd1e06b9c4cb030a13de9, 1};

__attribute__((unused)) static inline rq_status survey_launch(rq_queue *rq_on, rq_range rq_over, const double *x_, parity counted_, int64_t *sum_, float *product_, double *least_, rq_loc_f64 *peak_, bounds *all_, tally mine_)
{
    const void *const rq_arguments[] = {&x_, &counted_, &sum_, &product_, &least_, &peak_, &all_, &mine_};
    return rq_launch_loop(rq_on, &survey_kernel, &rq_over, rq_arguments);
}

static const rq_kernel contend_kernel = {&rq_module_loops_2f7dd1e06b9c4cb030a13de9, 2};

__attribute__((unused)) static inline rq_status contend_launch(rq_queue *rq_on, rq_range rq_over, uint32_t *words_, double *numbers_)
{
    const void *const rq_arguments[] = {&words_, &numbers_};
    return rq_launch_loop(rq_on, &contend_kernel, &rq_over, rq_arguments);
}

#ifdef __cplusplus
}
#endif

#endif
