/* For a plugin that uses the shared GPU code: choosing a launch's grid, and describing it to the entry point. */
#ifndef RUNQ_GPU_PLAN_H
#define RUNQ_GPU_PLAN_H

#include <runq/gpu/launch.h>
#include <runq/plugin.h>

/* A guess at the shared memory that a block takes besides what it asks for. */
#define RQ_GPU_BLOCK_OVERHEAD 1536

/* What a device allows one kernel. */
typedef struct rq_gpu_limits {
    int32_t multiprocessors;
    int32_t max_threads_per_block;
    int32_t resident_threads; /* On each multiprocessor, in blocks of RQ_GPU_THREADS. */

    /* The most for a block. With 0, as for a device header without RQ_HAS_LANE_GROUPS, nothing is packed or copied. */
    int32_t shared_memory;
} rq_gpu_limits;

static inline uint64_t rq_gpu_divide_up(uint64_t count, uint64_t size)
{
    return (count + size - 1) / size;
}

static inline uint64_t rq_gpu_at_most(uint64_t count, uint64_t limit)
{
    return count < limit ? count : limit;
}

/* How many tiles of 2^bits cover an extent. */
static inline uint64_t rq_gpu_tiles(rq_index extent, int bits)
{
    return ((uint64_t)extent + ((uint64_t)1 << bits) - 1) >> bits;
}

/* Picks the widest tile that leaves few threads idle at the edges, or none. At rank 2 the unrolling makes its rows. */
static inline void rq_gpu_choose_tile(const rq_launch *launch, rq_gpu_launch *out)
{
    const int32_t rank = launch->info->rank;
    const rq_index columns = launch->extent[rank - 1], rows = launch->extent[rank - 2];
    out->column_bits = out->row_bits = out->idle_columns = 0;
    for (uint8_t column_bits = 6; column_bits >= 5 && launch->count < INT64_MAX / 2; column_bits--) {
        const uint8_t row_bits = (uint8_t)(rank > 2 ? 8 - column_bits : 0);
        const uint64_t width = rq_gpu_tiles(columns, column_bits) << column_bits;
        const uint64_t height = rq_gpu_tiles(rows, row_bits) << row_bits;
        if ((double)width * (double)height <= 1.125 * (double)columns * (double)rows) {
            const uint64_t misalignment = (uint64_t)launch->begin[rank - 1] % 32;
            out->column_bits = column_bits;
            out->row_bits = row_bits;
            out->idle_columns = (uint8_t)(misalignment + (uint64_t)columns <= width ? misalignment : 0);
            return;
        }
    }
}

/* Fills in the slots of a loop, and the radices of their digits. */
static inline void rq_gpu_lay_out(const rq_launch *launch, bool unrolled, rq_gpu_launch *out)
{
    const int32_t rank = launch->info->rank;
    out->unrolled = unrolled;
    if (rank == 1) {
        out->slots = unrolled ? (uint64_t)launch->count / RQ_GPU_STRIDE / RQ_GPU_UNROLL * RQ_GPU_STRIDE : 0;
        return;
    }
    rq_gpu_choose_tile(launch, out);
    out->slots = rq_gpu_tiles(launch->extent[0], unrolled ? 2 : 0) << (out->column_bits + out->row_bits);
    for (int32_t d = 1; d < rank; d++) {
        const int bits = d == rank - 1 ? out->column_bits : d == rank - 2 ? out->row_bits : 0;
        out->divisors[d - 1].value = rq_gpu_tiles(launch->extent[d], bits);
        out->slots *= out->divisors[d - 1].value;
    }
}

static inline bool rq_gpu_is_heavy(const rq_launch *launch)
{
    return (launch->info->flags & RQ_KERNEL_IS_HEAVY) != 0;
}

/* Whether a loop's iterations may take long, or some much longer than others. */
static inline bool rq_gpu_may_be_uneven(const rq_launch *launch)
{
    return rq_gpu_is_heavy(launch) && !(launch->info->flags & RQ_KERNEL_IS_BRIEF);
}

/*
 * Whether a heavy loop has whole slots on a grid of so many threads. A brief one of higher rank then finds its place
 * once for several iterations. It runs them in turn, so its slots must keep three quarters of the threads busy.
 */
static inline bool rq_gpu_heavy_loop_has_slots(const rq_launch *launch, uint64_t workers)
{
    return launch->info->rank > 1 && !rq_gpu_may_be_uneven(launch) &&
           (uint64_t)launch->count / RQ_GPU_UNROLL >= workers / 4 * 3;
}

/*
 * The most blocks of a loop. Each worker pays for its hooks or for a large reducer once, so there are no more of those
 * than run at a time. Small reducers can afford more rounds of blocks, and uneven iterations need many. An even loop of
 * rank 1 with one number to fold has three, which still fill the device if it is joined and takes more registers.
 */
static inline uint64_t rq_gpu_most_blocks(const rq_launch *launch, uint64_t threads, uint64_t resident_blocks)
{
    const rq_kernel_info *info = launch->info;
    if ((info->flags & RQ_KERNEL_HAS_HOOKS) || info->value_size > RQ_SMALL_VALUES) {
        return resident_blocks;
    }
    if (info->value_size > 0) {
        return resident_blocks * (rq_gpu_may_be_uneven(launch)                            ? 16
                                  : info->rank == 1 && info->value_size <= sizeof(double) ? 3
                                                                                          : 1);
    }
    return rq_gpu_at_most(UINT32_MAX / threads, INT32_MAX);
}

/* The blocks of a loop kernel. From their number, rq_gpu_describe_launch tells whether it is unrolled. */
static inline uint64_t rq_gpu_loop_blocks(const rq_launch *launch, const rq_gpu_limits *limits, uint64_t threads,
                                          uint64_t resident_blocks)
{
    const uint64_t count = (uint64_t)launch->count;
    const bool reduces = launch->info->value_size > 0, is_light = !rq_gpu_is_heavy(launch);
    if (count <= threads * (reduces && is_light ? RQ_GPU_UNROLL : 1)) {
        return 1; /* A lone block needs no ticket and no second fold. */
    }
    /* Unrolling pays once every multiprocessor still gets a block, or half of one if that saves partials. */
    const uint64_t enough = (uint64_t)limits->multiprocessors * RQ_GPU_THREADS * RQ_GPU_UNROLL / (reduces ? 2 : 1);
    rq_gpu_launch layout;
    rq_gpu_lay_out(launch, is_light ? count >= enough : rq_gpu_heavy_loop_has_slots(launch, resident_blocks * threads),
                   &layout);
    const uint64_t blocks = rq_gpu_divide_up(layout.slots > 0 ? layout.slots : count, threads);
    return rq_gpu_at_most(blocks, rq_gpu_most_blocks(launch, threads, resident_blocks));
}

/*
 * Heavy iterations take small blocks, which spread over the device and leave it soon after their slowest thread. A long
 * reduction takes larger ones if as many threads still run: there are then fewer partials or copies to fold.
 */
static inline int32_t rq_gpu_choose_threads(const rq_launch *launch, const rq_gpu_limits *limits)
{
    const uint32_t value_size = launch->info->value_size;
    const bool has_copies = value_size > RQ_SMALL_VALUES || (launch->info->flags & RQ_KERNEL_SUMS_ARRAYS);
    if (rq_gpu_is_heavy(launch) && !has_copies) {
        const bool is_short = launch->count < (rq_index)limits->multiprocessors * RQ_GPU_THREADS;
        return RQ_GPU_THREADS / (is_short ? 4 : value_size == 0 ? 2 : 1);
    }
    int32_t threads = has_copies ? 4 * RQ_GPU_THREADS : value_size > 0 ? 2 * RQ_GPU_THREADS : RQ_GPU_THREADS;
    while (threads > RQ_GPU_THREADS && (limits->resident_threads % threads != 0 ||
                                        launch->count < (rq_index)limits->multiprocessors * threads * RQ_GPU_UNROLL)) {
        threads /= 2;
    }
    return threads;
}

/* The bytes from one packed block's shared memory to the next one's. */
static inline uint64_t rq_gpu_memory_pitch(const rq_launch *launch)
{
    uint64_t alignment = sizeof(uint64_t);
    for (uint32_t k = 0; launch->shared_memory_size > 0 && k < launch->info->parameter_count; k++) {
        const uint32_t needed = launch->info->parameters[k].item_alignment;
        alignment = needed > alignment ? needed : alignment;
    }
    return rq_gpu_divide_up((uint64_t)launch->shared_memory_size, alignment) * alignment;
}

/* How many of a launch's blocks share one of the hardware: fewer if they need much memory, or would leave it idle. */
static inline int32_t rq_gpu_pack(const rq_launch *launch, const rq_gpu_limits *limits)
{
    if (!(launch->info->flags & RQ_KERNEL_PACKS) || launch->cooperative || limits->shared_memory == 0) {
        return 1;
    }
    const int32_t width = RQ_GPU_PACKED_WIDTH(launch->threads_per_block);
    int32_t pack = RQ_GPU_PACKED_THREADS / width;
    while (pack * width > RQ_MAX_PACKED_THREADS && launch->count < (rq_index)pack * limits->multiprocessors) {
        pack /= 2;
    }
    while (pack > 1 && (uint64_t)pack * rq_gpu_memory_pitch(launch) > (uint64_t)limits->shared_memory / 4) {
        pack /= 2;
    }
    return pack;
}

/* plan_launch for the shared GPU code. */
static inline rq_grid rq_gpu_plan_launch(const rq_launch *launch, const rq_gpu_limits *limits)
{
    const bool is_loop = launch->info->rank > 0;
    int32_t threads = launch->threads_per_block > 0 ? launch->threads_per_block : rq_gpu_choose_threads(launch, limits);
    if (is_loop && threads > limits->max_threads_per_block) {
        threads = limits->max_threads_per_block;
    }
    const int32_t pack = rq_gpu_pack(launch, limits);
    threads = pack > 1 ? pack * RQ_GPU_PACKED_WIDTH(threads) : threads;
    const int32_t fitting = limits->resident_threads / (threads < 64 ? 64 : threads);
    const uint64_t resident_blocks = (uint64_t)limits->multiprocessors * (uint64_t)(fitting > 0 ? fitting : 1);

    uint64_t blocks = launch->count > 0 ? rq_gpu_divide_up((uint64_t)launch->count, (uint64_t)pack) : 1;
    if (is_loop) {
        blocks = rq_gpu_loop_blocks(launch, limits, (uint64_t)threads, resident_blocks);
    } else if ((launch->info->flags & RQ_KERNEL_SUMS_ARRAYS) && !launch->cooperative) {
        /* The entry point then strides over the blocks, which bounds the copies or the partials. */
        blocks = rq_gpu_at_most(blocks, resident_blocks);
    } else if (launch->info->value_size > 0 && !launch->cooperative) {
        blocks = rq_gpu_at_most(blocks, 8 * resident_blocks);
    }
    const rq_grid grid = {(int32_t)blocks, threads, (rq_index)blocks * threads};
    return grid;
}

/*
 * The dynamic shared memory of a planned launch. An array sum gets a copy there, noted in `arguments`, if that keeps as
 * many blocks running and each of them has work enough to pay for it.
 */
static inline int32_t rq_gpu_share_memory(const rq_launch *launch, const rq_gpu_limits *limits, void *arguments)
{
    const rq_kernel_info *info = launch->info;
    const uint64_t pack = (uint64_t)rq_gpu_pack(launch, limits), blocks = (uint64_t)launch->grid.blocks;
    uint64_t used = pack > 1 ? pack * rq_gpu_memory_pitch(launch) : (uint64_t)launch->shared_memory_size;
    if (!(info->flags & RQ_KERNEL_SUMS_ARRAYS) || launch->cooperative) {
        return (int32_t)used;
    }
    const uint64_t neighbours = rq_gpu_divide_up(blocks, (uint64_t)limits->multiprocessors);
    const uint64_t share = (uint64_t)limits->shared_memory / neighbours;
    const uint64_t room = share - rq_gpu_at_most(share, neighbours > 1 ? RQ_GPU_BLOCK_OVERHEAD : 0);
    const uint64_t work = (uint64_t)launch->count / blocks * (uint64_t)(info->rank ? 1 : launch->threads_per_block);
    for (uint32_t k = 0; k < info->parameter_count; k++) {
        const rq_parameter_info *parameter = &info->parameters[k];
        rq_array *sum = (rq_array *)((char *)arguments + parameter->offset);
        if (parameter->flags & RQ_PARAMETER_IS_ARRAY_SUM) {
            const uint64_t length = (uint64_t)sum->length;
            const uint64_t end =
                rq_gpu_divide_up(used, sizeof(uint64_t)) * sizeof(uint64_t) + length * parameter->item_size;
            if (length > 0 && end <= room && length <= work + 4 * (uint64_t)launch->grid.threads_per_block) {
                used = sum->copy = end;
            }
        }
    }
    return (int32_t)used;
}

/*
 * Whether a launch can be given `is_backwards`. After one that went forwards, it then starts with what the cache still
 * holds, which gains nothing if that is all of its data or next to none.
 */
static inline bool rq_gpu_may_go_backwards(const rq_launch *launch)
{
    const rq_kernel_info *info = launch->info;
    return launch->count >= 1 << 19 && launch->count <= 1 << 25 && info->rank > 0 && info->value_size == 0 &&
           !(info->flags & RQ_KERNEL_HAS_HOOKS) &&
           (info->rank > 1 ? !rq_gpu_may_be_uneven(launch) : !rq_gpu_is_heavy(launch));
}

/* The entry point's first argument, but for `signal` and `sequence`. */
static inline rq_gpu_launch rq_gpu_describe_launch(const rq_launch *launch)
{
    rq_gpu_launch out;
    __builtin_memset(&out, 0, sizeof out);
    out.partials = launch->grid_memory.partials;
    out.ticket = launch->grid_memory.ticket;
    out.slots = (uint64_t)launch->count;

    const int32_t rank = launch->info->rank;
    if (rank == 0 || launch->count == 0) {
        out.extent[0] = launch->info->flags & RQ_KERNEL_PACKS ? rq_gpu_memory_pitch(launch) : 0;
        return out;
    }
    const uint64_t workers = (uint64_t)launch->grid.workers;
    rq_gpu_lay_out(launch,
                   rq_gpu_is_heavy(launch) ? rq_gpu_heavy_loop_has_slots(launch, workers)
                                           : workers < (uint64_t)launch->count,
                   &out);
    for (int32_t d = 0; d < rank; d++) {
        out.begin[d] = launch->begin[d];
        out.extent[d] = (uint64_t)launch->extent[d];
    }
    for (int32_t d = 0; d < rank - 1; d++) {
        __extension__ typedef unsigned __int128 wide;
        const uint64_t value = out.divisors[d].value > 1 ? out.divisors[d].value : 1;
        const int shift = value > 1 ? 64 - __builtin_clzll(value - 1) : 0;
        out.shifts[d] = (uint8_t)shift;
        out.divisors[d].multiplier = (uint64_t)((((wide)1 << (63 + shift)) + value - 1) / value);
    }
    return out;
}

#endif
