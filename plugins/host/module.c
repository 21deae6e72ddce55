/* Modules and kernels. Host code is linked into the program, so loading it is keeping a pointer. */
#include "host.h"
#include "team.h"

#include <runq/host_stack.h>

struct rq_device_module {
    const rq_host_kernel *kernels;
};

int32_t host_rank_image(rq_device *device, const rq_image *image)
{
    return rq_host_rank_image(device->target, image);
}

rq_status host_load_module(rq_device *device, const rq_image *image, rq_device_module **out, rq_error *error)
{
    (void)device;
    rq_device_module *module = malloc(sizeof *module);
    if (!module) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for a module");
    }
    module->kernels = image->data;
    *out = module;
    return RQ_OK;
}

rq_status host_find_kernel(rq_device_module *module, const rq_kernel_info *info, rq_device_kernel **out,
                           rq_error *error)
{
    rq_device_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for the kernel %s", info->name);
    }
    kernel->code = &module->kernels[info->index];
    kernel->stack_need = rq_host_stack_need(info);
    kernel->needs_guard = (info->flags & RQ_KERNEL_NEEDS_GUARD) != 0;
    /* A module that does not know its stack may not know its kernels' weight either. */
    kernel->may_vary = (info->flags & RQ_KERNEL_IS_HEAVY) || info->flags >> RQ_KERNEL_STACK_SHIFT == 0;
    *out = kernel;
    return RQ_OK;
}

/* The team decides, not the device's description: that was made earlier, and the process's share may have changed. */
rq_status host_occupancy(rq_device_kernel *kernel, int32_t threads_per_block, int32_t shared_memory_size,
                         rq_occupancy *out, rq_error *error)
{
    (void)kernel, (void)error;
    const bool fits = threads_per_block <= RQ_MAX_THREADS_PER_BLOCK && shared_memory_size <= HOST_MAX_SHARED_MEMORY;
    *out = (rq_occupancy){.max_threads_per_block = RQ_MAX_THREADS_PER_BLOCK,
                          .max_shared_memory = HOST_MAX_SHARED_MEMORY,
                          .blocks_per_multiprocessor = fits,
                          .max_cooperative_blocks = fits ? team_threads() : 0};
    return RQ_OK;
}
