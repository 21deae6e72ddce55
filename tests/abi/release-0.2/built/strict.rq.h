/* Written by runq-cc. Edit the kernel file, not this one. */
/* Kernel file: ../source/strict.rq.c */
#ifndef RQ_HEADER_rq_module_strict_79c76d422f5739ecb6cd053c
#define RQ_HEADER_rq_module_strict_79c76d422f5739ecb6cd053c

#include <runq/runq.h>

#if __INCLUDE_LEVEL__
#pragma GCC system_header
#endif

#ifdef __cplusplus
extern "C" {
#endif

extern __attribute__((visibility("hidden"))) struct rq_module rq_module_strict_79c76d422f5739ecb6cd053c;

static const rq_kernel elementary_kernel = {&rq_module_strict_79c76d422f5739ecb6cd053c, 0};

__attribute__((unused)) static inline rq_status elementary_launch(rq_queue *rq_on, rq_range rq_over, double x_, double *sum_)
{
    const void *const rq_arguments[] = {&x_, &sum_};
    return rq_launch_loop(rq_on, &elementary_kernel, &rq_over, rq_arguments);
}

#ifdef __cplusplus
}
#endif

#endif
