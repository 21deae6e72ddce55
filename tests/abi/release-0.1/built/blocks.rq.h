/* Written by runq-cc: the launchers of the module blocks. Edit the kernel file, not this one. */
#ifndef RQ_HEADER_rq_module_blocks_29be3cc84c8b77269ab7336f
#define RQ_HEADER_rq_module_blocks_29be3cc84c8b77269ab7336f

#include <runq/runq.h>


#ifdef __cplusplus
extern "C" {
#endif

extern __attribute__((visibility("hidden"))) struct rq_module rq_module_blocks_29be3cc84c8b77269ab7336f;

static const rq_kernel mirror_kernel = {&rq_module_blocks_29be3cc84c8b77269ab7336f, 0};

__attribute__((unused)) static inline rq_status mirror_launch(rq_queue *rq_on, rq_launch_args rq_over, int *items_, int *folds_, rq_index tile_)
{
    const void *const rq_arguments[] = {&items_, &folds_, &tile_};
    return rq_launch_blocks(rq_on, &mirror_kernel, &rq_over, rq_arguments);
}

static const rq_kernel pass_on_kernel = {&rq_module_blocks_29be3cc84c8b77269ab7336f, 1};

__attribute__((unused)) static inline rq_status pass_on_launch(rq_queue *rq_on, rq_launch_args rq_over, int *items_, int32_t *least_, int32_t *most_)
{
    const void *const rq_arguments[] = {&items_, &least_, &most_};
    return rq_launch_blocks(rq_on, &pass_on_kernel, &rq_over, rq_arguments);
}

#ifdef __cplusplus
}
#endif

#endif
