/*
 * For plugins that run a module's host code on the CPU: choosing its instruction set, cutting a launch into chunks,
 * running them, and delivering the results. Plugins that use these functions give the same bits as each other.
 * <runq/host_stack.h> gives that code the stack that it needs.
 */
#ifndef RUNQ_HOST_PLUGIN_H
#define RUNQ_HOST_PLUGIN_H

#include <runq/plugin.h>

#include <string.h>

/* The most chunks that a launch is cut into, unless it is cooperative. */
#define RQ_HOST_MAX_CHUNKS 4096

/* Even a short loop is cut into about this many, if it is heavy or has no reducers or hooks. */
#define RQ_HOST_FEW_CHUNKS 32

/* With reducers' values of more than this many bytes, a heavy loop has no more chunks than a light one. */
#define RQ_HOST_SMALL_VALUES 1024

/* Each chunk has a partial, so reducers' values of more than this many bytes get fewer: at most 256 MiB of partials. */
#define RQ_HOST_LARGE_VALUES (64 * 1024)
#define RQ_HOST_MAX_LARGE_CHUNKS 256

/* The place of a host target among the instruction sets, from 1, or 0 for any other name. */
static inline int32_t rq_host_target_level(const char *target)
{
    static const char *const targets[] = {"baseline", "avx2", "avx512"};
    for (int32_t level = 3; level > 0; level--) {
        if (strcmp(target, targets[level - 1]) == 0) {
            return level;
        }
    }
    return 0;
}

/* The best host target that this processor runs. */
static inline const char *rq_host_best_target(void)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2")) {
        const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                            __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                            __builtin_cpu_supports("avx512cd");
        return avx512 ? "avx512" : "avx2";
    }
#endif
    return "baseline";
}

/* The target that the setting "isa" names, or else the best. Fails if the processor lacks the one named. */
static inline rq_status rq_host_choose_target(const rq_core_services *core, const char **out, rq_error *error)
{
    const char *best = rq_host_best_target();
    const char *origin = NULL;
    const char *wanted = core->setting("isa", &origin);
    const int32_t level = wanted ? rq_host_target_level(wanted) : 0;
    if (level > rq_host_target_level(best)) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "%s asks for %s, but the best that this processor has is %s",
                       origin, wanted, best);
    }
    *out = level ? wanted : best;
    return RQ_OK;
}

/* Whether an image is host code of today's layout, or of an earlier one. */
static inline bool rq_host_is_code(const rq_image *image)
{
    return strcmp(image->backend, "host") == 0 && image->layout_version >= 1 &&
           image->layout_version <= RQ_HOST_LAYOUT_VERSION;
}

/* rank_image for a CPU whose best target is `target`. */
static inline int32_t rq_host_rank_image(const char *target, const rq_image *image)
{
    if (!rq_host_is_code(image)) {
        return 0;
    }
    const int32_t level = rq_host_target_level(image->target);
    return level <= rq_host_target_level(target) ? level : 0;
}

/*
 * The iterations or blocks in each chunk but the last. It depends on the launch alone, which is why reductions give
 * the same bits for any number of threads. In a loop it is a power of two, unless it is less than the lanes.
 */
static inline rq_index rq_host_chunk_size(const rq_launch *launch)
{
    rq_index least = (launch->count - 1) / RQ_HOST_MAX_CHUNKS + 1;
    if (__builtin_expect(launch->info->value_size > RQ_HOST_LARGE_VALUES, 0)) {
        least = (launch->count - 1) / RQ_HOST_MAX_LARGE_CHUNKS + 1;
    }
    if (launch->info->rank == 0) {
        return launch->cooperative || least < 1 ? 1 : least;
    }
    /* About four times the count's square root: few enough chunks to cost little, and enough to share out. */
    const uint32_t flags = launch->info->flags, value_size = launch->info->value_size;
    const int bits = 64 - __builtin_clzll((unsigned long long)launch->count | 1);
    rq_index size = (rq_index)1 << ((bits + 1) / 2 + 2);

    /* Heavy iterations pay for more chunks, the more so the less it takes to open and close the lanes. */
    const bool is_heavy = (flags & RQ_KERNEL_IS_HEAVY) && value_size <= RQ_HOST_SMALL_VALUES;
    const bool has_lanes = value_size > 0 || (flags & RQ_KERNEL_HAS_HOOKS);
    if (is_heavy && (!(flags & RQ_KERNEL_HAS_HOOKS) || (flags & RQ_KERNEL_SUMS_ARRAYS))) {
        size >>= has_lanes ? 3 : 5;
    }
    size = size > RQ_HOST_LANES ? size : RQ_HOST_LANES;
    if (launch->count < RQ_HOST_FEW_CHUNKS * size && (is_heavy || !has_lanes)) {
        size = launch->count / RQ_HOST_FEW_CHUNKS + 1;
        return size < RQ_HOST_LANES ? size : (rq_index)1 << (63 - __builtin_clzll((unsigned long long)size));
    }
    while (size < least) {
        size *= 2;
    }
    return size;
}

/* plan_launch for host code: one block of the grid for each chunk. */
static inline rq_grid rq_host_plan_launch(const rq_launch *launch)
{
    const rq_index size = rq_host_chunk_size(launch);
    const bool is_loop = launch->info->rank > 0;
    rq_grid grid;
    grid.blocks = launch->count <= size ? 1 : (int32_t)((launch->count - 1) / size + 1);
    grid.threads_per_block = is_loop ? RQ_HOST_LANES : launch->threads_per_block;
    grid.workers = (rq_index)grid.blocks * (is_loop ? RQ_HOST_LANES : 1);
    return grid;
}

/* What all the chunks of a launch share. The caller adds `shared_memory`, and `barrier` if it is cooperative. */
static inline rq_host_chunk rq_host_chunk_of(const rq_launch *launch)
{
    rq_host_chunk chunk;
    memset(&chunk, 0, sizeof chunk);
    chunk.arguments = launch->arguments;
    chunk.begin = launch->begin;
    chunk.extent = launch->extent;
    chunk.block_count = launch->info->rank == 0 ? (int32_t)launch->count : 0;
    chunk.block_size = launch->threads_per_block;
    return chunk;
}

/* Runs the chunks from `first` up to `last`, on a `chunk` that rq_host_chunk_of made. */
static inline void rq_host_run_chunks(const rq_host_kernel *code, const rq_launch *launch, rq_host_chunk *chunk,
                                      int32_t first, int32_t last)
{
    const rq_index size = rq_host_chunk_size(launch), count = launch->count;
    const rq_index workers = launch->info->rank > 0 ? RQ_HOST_LANES : 1;
    const size_t value_size = launch->info->value_size;
    char *const partials = (char *)launch->grid_memory.partials;
    for (rq_index index = first; index < last; index++) {
        chunk->first = index * size;
        chunk->last = count - chunk->first < size ? count : chunk->first + size;
        chunk->first_worker = index * workers;
        chunk->partial = value_size ? partials + (size_t)index * value_size : NULL;
        code->run(chunk);
    }
}

/* After the last chunk: folds the partials in order, and stores each reducer's value where its argument points. */
static inline void rq_host_deliver_results(const rq_host_kernel *code, const rq_launch *launch)
{
    const rq_kernel_info *info = launch->info;
    if (info->value_size == 0) {
        return;
    }
    char *values = (char *)launch->grid_memory.partials;
    for (size_t block = 1; block < (size_t)launch->grid.blocks; block++) {
        code->merge(values, values + block * info->value_size);
    }
    code->finish(values);
    for (uint32_t k = 0; k < info->parameter_count; k++) {
        const rq_parameter_info *parameter = &info->parameters[k];
        if (parameter->kind == RQ_PARAMETER_REDUCER) {
            void *result;
            memcpy(&result, (const char *)launch->arguments + parameter->offset, sizeof result);
            memcpy(result, values + parameter->value_offset, parameter->item_size);
        }
    }
}

/* A thread's floating-point control word. */
typedef uint64_t rq_host_float_mode;

/* This thread's floating-point mode. */
static inline rq_host_float_mode rq_host_get_float_mode(void)
{
#if defined(__x86_64__)
    uint32_t mode;
    __asm__ volatile("stmxcsr %0" : "=m"(mode));
#elif defined(__aarch64__)
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
#else
    const uint64_t mode = 0;
#endif
    return mode;
}

/* Sets this thread's floating-point mode, as rq_host_get_float_mode returned it. */
static inline void rq_host_set_float_mode(rq_host_float_mode mode)
{
#if defined(__x86_64__)
    const uint32_t word = (uint32_t)mode;
    __asm__ volatile("ldmxcsr %0" : : "m"(word) : "memory");
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
#else
    (void)mode;
#endif
}

/*
 * Host code runs as a GPU does, rounding to nearest and keeping denormals, whatever -Ofast or fesetround did to the
 * thread. Returns the mode to give to rq_host_leave_float_mode, which is 0 if nothing had to change.
 */
static inline rq_host_float_mode rq_host_enter_float_mode(void)
{
    const rq_host_float_mode mode = rq_host_get_float_mode();
#ifdef __x86_64__
    const rq_host_float_mode wanted = (mode & 0x3f) | 0x1f80; /* Keeps the flags, and masks every trap. */
#else
    const rq_host_float_mode wanted = 0;
#endif
    if (mode == wanted) {
        return 0;
    }
    rq_host_set_float_mode(wanted);
    return mode | (rq_host_float_mode)1 << 63;
}

/* Gives the thread back the mode that it had. */
static inline void rq_host_leave_float_mode(rq_host_float_mode saved)
{
    if (saved) {
        rq_host_set_float_mode(saved << 1 >> 1);
    }
}

/* Traps on an invalid operation, a division by zero and an overflow, as their bits in the control word. */
typedef uint32_t rq_host_traps;

#if defined(__x86_64__)
#define RQ_HOST_ALL_TRAPS 0x680U
#elif defined(__aarch64__)
#define RQ_HOST_ALL_TRAPS 0x700U
#else
#define RQ_HOST_ALL_TRAPS 0U
#endif

/*
 * The traps to run a kernel with, from the mode that rq_host_enter_float_mode returned: the program's, if the kernel
 * traps exactly. Optimised code also computes what a branch then throws away, so it gets none, and one warning.
 */
static inline rq_host_traps rq_host_choose_traps(const rq_core_services *core, const rq_kernel_info *info,
                                                 rq_host_float_mode saved)
{
    static bool has_warned;
#ifdef __x86_64__
    const rq_host_traps traps = saved ? ~(rq_host_traps)saved & RQ_HOST_ALL_TRAPS : 0; /* There a bit masks its trap. */
#else
    const rq_host_traps traps = (rq_host_traps)saved & RQ_HOST_ALL_TRAPS;
#endif
    if (!traps || (info->flags & RQ_KERNEL_TRAPS_EXACTLY)) {
        return traps;
    }
    if (!__atomic_exchange_n(&has_warned, true, __ATOMIC_RELAXED)) {
        core->log(RQ_LOG_WARNING,
                  "floating-point traps are on, but optimised kernels, such as '%s', will not trap: to get traps in a "
                  "kernel of yours, build its file with runq-cc -O0",
                  info->name);
    }
    return 0;
}

/* After rq_host_enter_float_mode: gives this thread just those traps. */
static inline void rq_host_set_traps(rq_host_traps traps)
{
#ifdef __x86_64__
    const rq_host_float_mode mode = rq_host_get_float_mode(), wanted = (mode | RQ_HOST_ALL_TRAPS) & ~traps;
#else
    const rq_host_float_mode mode = rq_host_get_float_mode(), wanted = traps;
#endif
    if (mode != wanted) {
        rq_host_set_float_mode(wanted);
    }
}

#endif
