/*
 * The stack of kernels that recurse. A driver has one limit for all of them, which the program may set too. NVIDIA's
 * reserves that much for every thread that the device can hold, so it is raised only when such a kernel is loaded.
 *
 * The lock keeps two threads that load kernels from lowering each other's limit.
 */
#include "gpu.h"

/* What recursion gets beyond the entry point's own frame, and the least that is worth asking for. */
enum {
    USUAL_STACK = 16 << 10,
    LEAST_STACK = 2 << 10
};

/* A quarter of it, or at most this, is kept for the functions that the deepest frame calls. */
#define MOST_MARGIN ((size_t)4 << 10)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

atomic_bool gpu_may_have_recursed;

/* On a device that is short of memory, shallow recursion should still run. `*granted` is 0 if nothing could be added.
 */
static vendor_result raise_limit(size_t own_frame, size_t *granted)
{
    size_t limit = 0;
    VENDOR_TRY(vendor_stack_limit(&limit));
    for (*granted = USUAL_STACK; *granted >= LEAST_STACK; *granted /= 2) {
        const vendor_result result = limit < own_frame + *granted ? vendor_set_stack_limit(own_frame + *granted) : 0;
        if (!gpu_is(result, VENDOR_OUT_OF_MEMORY) && !gpu_is(result, VENDOR_INVALID_VALUE)) {
            return result;
        }
    }
    *granted = 0;
    return 0;
}

vendor_result gpu_reserve_stack(const char *kernel, int32_t own_frame)
{
    size_t granted = 0;
    pthread_mutex_lock(&lock);
    const vendor_result result = raise_limit((size_t)own_frame, &granted);
    pthread_mutex_unlock(&lock);
    if (result == 0 && granted < USUAL_STACK) {
        gpu_core->log(RQ_LOG_WARNING,
                      "%s: the recursive kernel '%s' gets less stack than usual, since the GPU cannot "
                      "give %d KiB more to every thread that it can hold",
                      vendor_name, kernel, USUAL_STACK >> 10);
    }
    gpu_may_have_recursed = true;
    return result;
}

vendor_result gpu_stack_room(int32_t own_frame, uint32_t *room)
{
    size_t limit = 0;
    VENDOR_TRY(vendor_stack_limit(&limit));
    const size_t spare = limit > (size_t)own_frame ? limit - (size_t)own_frame : 0;
    *room = (uint32_t)(spare - (spare / 4 < MOST_MARGIN ? spare / 4 : MOST_MARGIN));
    return 0;
}
