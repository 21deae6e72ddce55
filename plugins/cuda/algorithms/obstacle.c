#include "../symbols.h"
#include "companion.h"

/* The companion carries its own runtime, which reports an old driver or an unknown GPU as an ordinary failure. */
const char *companion_obstacle(void)
{
    return NULL;
}

void companion_load_all_kernels(void *kernel)
{
    CUmodule module = NULL;
    if (kernel && driver.module_of && driver.module_of(&module, kernel) == CUDA_SUCCESS) {
        load_kernels_early(module);
    }
}
