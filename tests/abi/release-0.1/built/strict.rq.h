/* Written by runq-cc: the launchers of the module strict. Edit the kernel file, not this one. */
#ifndef RQ_HEADER_strict_rq_module_strict_c40cdab3544519678eb92cad
#define RQ_HEADER_strict_rq_module_strict_c40cdab3544519678eb92cad

#include <runq/runq.h>


#ifdef __cplusplus
extern "C" {
#endif

extern __attribute__((visibility("hidden"))) struct rq_module rq_module_strict_c40cdab3544519678eb92cad;

static const rq_kernel strict_residue_kernel = {&rq_module_strict_c40cdab3544519678eb92cad, 0};

__attribute__((unused)) static inline rq_status strict_residue_launch(rq_queue *rq_on, rq_range rq_over, double a_, double c_, rq_exact *exact_, rq_loc_i32 *lowest_, double *unfused_)
{
    const void *const rq_arguments[] = {&a_, &c_, &exact_, &lowest_, &unfused_};
    return rq_launch_loop(rq_on, &strict_residue_kernel, &rq_over, rq_arguments);
}

#ifdef __cplusplus
}
#endif

#endif
