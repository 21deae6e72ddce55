/*
 * Turns a module's table, which docs/plugins.md describes, into its entry points for a GPU. Part of
 * <runq/gpu/device.h>.
 */
#ifndef RUNQ_GPU_ENTRY_H
#define RUNQ_GPU_ENTRY_H

/* ---- Loops: see rq_gpu_launch for what a slot is ---- */

static RQ_INLINE uint64_t rq_this_worker()
{
    return (uint64_t)blockIdx.x * blockDim.x + threadIdx.x;
}

/* Only a loop with no workers goes backwards. The others save the registers that it takes. */
template <bool has_workers>
RQ_INLINE uint64_t rq_first_slot(const rq_gpu_launch &launch)
{
    const unsigned block = !has_workers && launch.is_backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
    return (uint64_t)block * blockDim.x + threadIdx.x;
}

/* Calls step(k) for each k of a full slot, with no test in between, so that their loads go out together. */
template <class Step>
RQ_INLINE void rq_run_full_slot(Step step)
{
#pragma unroll
    for (rq_index k = 0; k < RQ_GPU_UNROLL; k++) {
        step(k);
    }
}

/* Calls body(i) for each iteration of a slot of a loop of rank 1. */
template <class Body>
RQ_INLINE void rq_run_line_slot(const rq_gpu_launch &launch, uint64_t slot, Body body)
{
    const uint64_t in_stride = slot % RQ_GPU_STRIDE;
    const rq_index i = launch.begin[0] + (slot - in_stride) * RQ_GPU_UNROLL + in_stride;
    rq_run_full_slot([&](rq_index k) RQ_ALWAYS { body(i + k * RQ_GPU_STRIDE); });
}

/* Whether an entry point leaves the wait for the last kernel to rq_walk_line. */
constexpr bool rq_waits_later(bool is_light, int rank, bool has_workers)
{
    return rq_has_overlap && is_light && rank == 1 && !has_workers;
}

/*
 * Calls on_slot(slot) for this thread's share of the slots, and then on_rest(i) for that of the iterations left.
 * Much of a short loop's time is between the wait and its end, so it has a path with nothing else there.
 */
template <bool is_light, bool has_workers, class OnSlot, class OnRest>
RQ_INLINE void rq_walk_line(const rq_gpu_launch &launch, OnSlot on_slot, OnRest on_rest)
{
    const unsigned workers = gridDim.x * blockDim.x;
    const uint64_t first = rq_first_slot<has_workers>(launch);
    if constexpr (rq_waits_later(is_light, 1, has_workers)) {
        if (launch.extent[0] <= workers) {
            const rq_index i = (rq_index)(launch.begin[0] + first);
            const bool is_in_range = first < launch.extent[0];
            if (rq_await_turn(launch, (unsigned)i + is_in_range) && is_in_range) {
                on_rest(i);
            }
            return;
        }
        if (!rq_await_turn(launch, (unsigned)first)) {
            return;
        }
    }
#pragma unroll 1
    for (uint64_t slot = first; slot < launch.slots; slot += workers) {
        on_slot(slot);
    }
#pragma unroll 1
    for (uint64_t at = launch.slots * RQ_GPU_UNROLL + first; at < launch.extent[0]; at += workers) {
        on_rest((rq_index)(launch.begin[0] + at));
    }
}

/* A heavy loop has no slots. A block goes round together, so that the count is in no thread's own registers. */
template <class Step>
RQ_INLINE void rq_walk_heavy_line(const rq_gpu_launch &launch, Step step)
{
#pragma unroll 1
    for (uint64_t first = (uint64_t)blockIdx.x * blockDim.x; first < launch.extent[0];
         first += gridDim.x * blockDim.x) {
        if (threadIdx.x < launch.extent[0] - first) {
            step((rq_index)(launch.begin[0] + first + threadIdx.x));
        }
    }
}

/* The quotients that rq_gpu_divisor describes. Below 2^31, half of its multiplier is enough. */
static RQ_INLINE uint64_t rq_divide(uint64_t number, uint64_t multiplier, unsigned shift)
{
    return __umul64hi(2 * number, multiplier) >> shift;
}

static RQ_INLINE uint32_t rq_divide(uint32_t number, uint64_t multiplier, unsigned shift)
{
    return (uint32_t)((uint64_t)(2 * number) * ((uint32_t)(multiplier >> 32) + 1) >> 32) >> shift;
}

/* Turns a slot's number into its first iteration's offsets from the range's begin, in arithmetic of its own width. */
template <int rank, class Word>
RQ_INLINE void rq_locate_slot(const rq_gpu_launch &launch, Word slot, uint64_t (&at)[RQ_MAX_RANK])
{
    const unsigned column_bits = launch.column_bits, row_bits = rank > 2 ? launch.row_bits : 0;
    const unsigned column = (unsigned)slot & ((1U << column_bits) - 1);
    const unsigned row = (unsigned)slot >> column_bits & ((1U << row_bits) - 1);
    Word rest = slot >> (column_bits + row_bits);
#pragma unroll
    for (int d = rank - 1; d > 0; d--) {
        const Word quotient = rq_divide(rest, launch.divisors[d - 1].multiplier, launch.shifts[d - 1]);
        const Word digit = rest - quotient * (Word)launch.divisors[d - 1].value;
        at[d] = d == rank - 1 ? digit << column_bits | column : d == rank - 2 ? digit << row_bits | row : digit;
        rest = quotient;
    }
    at[0] = launch.unrolled ? (uint64_t)rest * RQ_GPU_UNROLL : rest;
    at[rank - 1] -= launch.idle_columns;
}

template <int rank, class Shape, class Body, class Settle>
RQ_INLINE void rq_run_box_slot(const rq_gpu_launch &launch, uint64_t slot, Body body, Settle settle)
{
    uint64_t at[RQ_MAX_RANK] = {};
    if (launch.slots >> 31 == 0) {
        rq_locate_slot<rank>(launch, (uint32_t)slot, at);
    } else {
        rq_locate_slot<rank>(launch, slot, at);
    }
    if (at[rank - 1] >= launch.extent[rank - 1] || at[rank - 2] >= launch.extent[rank - 2]) {
        return;
    }
    const auto index = [&](int d) { return (rq_index)(launch.begin[d] + at[d]); };
    const auto step = [&](rq_index k) RQ_ALWAYS {
        if constexpr (rank == 2) {
            body(index(0) + k, index(1));
        } else if constexpr (rank == 3) {
            body(index(0) + k, index(1), index(2));
        } else {
            body(index(0) + k, index(1), index(2), index(3));
        }
    };
    const uint64_t length = launch.unrolled ? launch.extent[0] - at[0] : 1;
    if constexpr (Shape::may_be_uneven) {
        step(0); /* It is never unrolled. */
    } else if (!Shape::is_heavy && length >= RQ_GPU_UNROLL) {
        rq_run_full_slot(step);
    } else {
#pragma unroll 1
        for (unsigned k = 0; k < (unsigned)(length < RQ_GPU_UNROLL ? length : RQ_GPU_UNROLL); k++) {
            step(k);
        }
    }
    settle();
}

/* ---- Blocks ---- */

/* What the table says of a kernel's blocks and of its weight. A source of 0.1 calls it neither heavy nor light. */
template <unsigned declared_threads, unsigned declared_blocks, bool packs, bool heavy, bool brief, bool light,
          bool aligns_locals>
struct rq_shape {
    static_assert(!(heavy && light), "a light loop counts on rq_walk_line for its wait");
    static constexpr bool is_heavy = heavy, may_be_uneven = heavy && !brief, is_light = light;
    static constexpr unsigned threads = declared_threads;
    static constexpr unsigned local_alignment = aligns_locals ? 16 : 1; /* Knowing it, a compiler joins loads. */
#ifdef RQ_HAS_LANE_GROUPS
    static constexpr unsigned width = packs ? RQ_GPU_PACKED_WIDTH(threads) : 0; /* As rq_block.rq_width. */
#else
    static constexpr unsigned width = 0;
#endif

    /* The most threads in a block of the hardware, and how many such are to fit on a multiprocessor. */
    static constexpr unsigned most_threads = width ? RQ_GPU_PACKED_THREADS : threads;
    static constexpr unsigned resident =
        width ? (declared_blocks * width + RQ_GPU_PACKED_THREADS - 1) / RQ_GPU_PACKED_THREADS : declared_blocks;
};

/* Which of those in its block of the hardware a thread's packed block is. */
template <class Shape>
RQ_INLINE unsigned rq_place_in_pack()
{
    if constexpr (Shape::width > 0) {
        return threadIdx.x / Shape::width;
    }
    return 0;
}

/* Calls body(block) for this thread's block or, if the grid `strides`, for each of its share of the launch's blocks. */
template <class Shape, bool strides, class Body, class Settle>
RQ_INLINE void rq_run_blocks(const rq_gpu_launch &launch, rq_stop_flag flag, Body body, Settle settle)
{
    const unsigned size = Shape::threads ? Shape::threads : blockDim.x;
    const unsigned count = strides || Shape::width ? (unsigned)launch.slots : gridDim.x;
    unsigned pack = 1;
    if constexpr (Shape::width > 0) {
        pack = (blockDim.x + Shape::width - 1) / Shape::width;
        if (threadIdx.x % Shape::width >= size) {
            return;
        }
    }
    const unsigned first = blockIdx.x * pack + rq_place_in_pack<Shape>();
    if constexpr (strides) {
#pragma unroll 1
        for (unsigned index = first; index < count; index += gridDim.x * pack) {
            const rq_block block = {index, count, size, Shape::width, launch.ticket, flag};
            body(block);
            settle();
            rq_block_barrier(block);
        }
    } else if (Shape::width ? first < count : launch.slots > 0) {
        body(rq_block{first, count, size, Shape::width, launch.ticket, flag});
    }
}

/*
 * Calls body(indices...) for each of this thread's iterations or, at rank 0, body(block). Calls settle() after at most
 * a slot's worth of iterations.
 */
template <int rank, class Shape, bool strides, bool has_workers, class Body, class Settle>
RQ_INLINE void rq_run(const rq_gpu_launch &launch, rq_stop_flag flag, Body body, Settle settle)
{
    if (Shape::threads > 0 && Shape::width == 0 && blockDim.x != Shape::threads) {
        __builtin_unreachable();
    }
    if constexpr (rank == 0) {
        rq_run_blocks<Shape, strides>(launch, flag, body, settle);
    } else if constexpr (rank == 1) {
        const auto step = [&](rq_index i) RQ_ALWAYS {
            body(i);
            settle();
        };
        if constexpr (Shape::is_heavy) {
            rq_walk_heavy_line(launch, step);
        } else {
            const auto on_slot = [&](uint64_t slot) RQ_ALWAYS {
                rq_run_line_slot(launch, slot, body);
                settle();
            };
            rq_walk_line<Shape::is_light, has_workers>(launch, on_slot, step);
        }
    } else {
#pragma unroll 1
        for (uint64_t slot = rq_first_slot<has_workers>(launch); slot < launch.slots; slot += gridDim.x * blockDim.x) {
            rq_run_box_slot<rank, Shape>(launch, slot, body, settle);
        }
    }
}

/* Keeps one copy of a kernel with a large reducer, in code and on the stack, for all the steps of its loops. */
template <class Step>
RQ_OUTLINED void rq_call_outlined(Step step)
{
    step();
}

/* Each block's RQ_LOCAL arguments, unless the vendor's header has them elsewhere. */
#ifndef RQ_SHARED_MEMORY
extern __shared__ __attribute__((aligned(64))) unsigned char rq_shared_memory[];
#define RQ_SHARED_MEMORY rq_shared_memory
#endif

/* What a worker does for an argument with hooks, besides calling those. An array sum does more. */
template <class State>
struct rq_hooked {
    typedef State given;
    struct aside {
    };

    static RQ_INLINE State start(const given &argument, aside &)
    {
        return argument;
    }

    static RQ_INLINE void begin_light_iteration(State &)
    {
    }
};

/* ---- What each pass over the table makes of a parameter ---- */

#define RQ_ASSERT(type, name, size, alignment)                        \
    static_assert(sizeof(type) == size && alignof(type) == alignment, \
                  "the size or alignment of " #name " differs between the host and this device");
#define RQ_ASSERT_REDUCER(type, name, size, alignment) RQ_ASSERT(rq_value_##type, name, size, alignment)
#define RQ_ASSERT_HOOKS(type, name, size, alignment) RQ_ASSERT(rq_hooked<type>::given, name, size, alignment)

#define RQ_ADD_TRACE(type, name, size, alignment) +rq_trace_of(name, 0)
#define RQ_OR_LARGE(type, name, size, alignment) || rq_is_large<type>
#define RQ_ADD_SIZE(type, name, size, alignment) +size
#define RQ_TELL_SIZE(type, name, size, alignment) #type " takes " #size " bytes, "

#define RQ_TAKE(type, name, size, alignment) , type name
#define RQ_TAKE_LOCAL(type, name, size, alignment) , uint64_t name
#define RQ_TAKE_REDUCER(type, name, size, alignment) , rq_value_##type *name
#define RQ_TAKE_HOOKS(type, name, size, alignment) , rq_hooked<type>::given name
#define RQ_MEMBER_VALUE(type, name, size, alignment) rq_value_##type name;

#define RQ_PASS(type, name, size, alignment) , name
#define RQ_PASS_LOCAL(type, name, size, alignment) \
    , (type *)(RQ_SHARED_MEMORY + ((rq_own_memory + (unsigned)name) & -rq_alignment))
#define RQ_PASS_STATE(type, name, size, alignment) , &name##_state

#define RQ_BEGIN_REDUCER(type, name, size, alignment)  \
    __shared__ rq_folder_##type::shared name##_shared; \
    type name##_state;                                 \
    rq_folder_##type::begin(name##_state, name##_shared);
#define RQ_BEGIN_HOOKS(type, name, size, alignment)                 \
    rq_hooked<type>::aside name##_aside;                            \
    type name##_state = rq_hooked<type>::start(name, name##_aside); \
    rq_begin_##type(&name##_state, (rq_index)rq_this_worker());
#define RQ_BEGIN_ITERATION(type, name, size, alignment) rq_hooked<type>::begin_light_iteration(name##_state);
#define RQ_SETTLE(type, name, size, alignment) rq_folder_##type::settle(name##_state);
#define RQ_END_HOOKS(type, name, size, alignment) rq_end_##type(&name##_state, (rq_index)rq_this_worker());
#define RQ_STORE(type, name, size, alignment)                                                                      \
    rq_folder_##type::store(name##_state, name##_shared, rq_is_result ? name : &rq_partials[rq_this_block()].name, \
                            rq_is_result);
#define RQ_GATHER(type, name, size, alignment) \
    rq_folder_##type::gather(name##_state, name##_shared, rq_partials, &rq_values::name);

/* ---- The entry points ---- */

static RQ_INLINE unsigned rq_this_block()
{
    return blockIdx.x;
}

/*
 * Ends a kernel that reduces. Each block stores its partials, and the last one to do so gathers them and stores the
 * results. A lone block goes straight to the results. One loop serves both steps, so that the code is there once.
 * A block that has stopped never counts as finished, so then no block is the last.
 */
template <class Store, class Gather>
RQ_INLINE void rq_reduce_grid(const rq_gpu_launch &launch, rq_stop_flag flag, Store store, Gather gather)
{
    __shared__ bool is_last;
    __syncthreads();
    rq_heed_stop(flag);
#pragma unroll 1
    for (bool is_result = gridDim.x == 1;; is_result = true) {
        store(is_result);
        rq_meet_to_heed_stop(flag);
        if (is_result) {
            rq_signal_host(launch);
            return;
        }
        if (!rq_is_last_block(launch.ticket, is_last)) {
            return;
        }
        gather();
        rq_meet_to_heed_stop(flag);
    }
}

/* The base of a kernel's values. It keeps the compiler from taking them, if there are none, for an empty C struct. */
struct rq_members {
};

/*
 * An entry point's attribute, from the most `threads` in a block and the `blocks` to leave room for. Each may be 0.
 *
 * A compiler that saves registers makes a stencil's loads wait for each other. An even loop that reduces has no further
 * blocks to hide that behind, so its entry point `is_lavish`, and asks for as many registers as it can use.
 */
#ifndef RQ_BOUNDS
#define RQ_BOUNDS(threads, blocks, is_lavish)
#endif

/* A heavy loop has small blocks unless they hold copies, and a compiler that knows so makes do with fewer registers. */
template <class Shape, int rank, bool sums_arrays, unsigned value_size>
constexpr unsigned rq_most_threads()
{
    const bool has_small_blocks = Shape::is_heavy && rank == 1 && !sums_arrays && value_size <= RQ_SMALL_VALUES;
    return Shape::most_threads == 0 && has_small_blocks ? RQ_GPU_THREADS : Shape::most_threads;
}

#define RQ_REDUCES(parameters) (0 parameters(RQ_SKIP, RQ_SKIP, RQ_COUNT, RQ_SKIP) > 0)
#define RQ_HAS_WORKERS(parameters) (0 parameters(RQ_SKIP, RQ_SKIP, RQ_COUNT, RQ_COUNT) > 0)
#define RQ_HAS_LARGE_REDUCER(parameters) (false parameters(RQ_SKIP, RQ_SKIP, RQ_OR_LARGE, RQ_SKIP))

/*
 * The most that a kernel's reducers may take together. A thread's stack holds about five copies of a value, and the
 * driver reserves that for every thread that the device can hold: at this size, most of an H100's memory.
 */
#define RQ_GPU_REDUCER_BYTES 49152

#define RQ_QUOTE(text) #text
#define RQ_QUOTE_VALUE(macro) RQ_QUOTE(macro)

/* The plugins know this message by its first words. */
#define RQ_ASSERT_ROOM(function, parameters)                                                                           \
    static_assert(                                                                                                     \
        0 parameters(RQ_SKIP, RQ_SKIP, RQ_ADD_SIZE, RQ_SKIP) <= RQ_GPU_REDUCER_BYTES,                                  \
        "the reducers of the kernel " #function " are too large: " parameters(                                         \
            RQ_SKIP, RQ_SKIP, RQ_TELL_SIZE,                                                                            \
            RQ_SKIP) "and no GPU allows more than " RQ_QUOTE_VALUE(RQ_GPU_REDUCER_BYTES) " in all. Use atomics on an " \
                                                                                         "array, or run on CPUs and "  \
                                                                                         "build with --target=none")

/* Folds the reducers over the grid of `rq_launch`, and stores the results. */
#define RQ_END_REDUCERS(parameters)                                                                                    \
    if constexpr (RQ_REDUCES(parameters)) {                                                                            \
        struct rq_values : rq_members{parameters(RQ_SKIP, RQ_SKIP, RQ_MEMBER_VALUE, RQ_SKIP)} *const rq_partials =     \
                               (rq_values *)rq_launch.partials;                                                        \
        rq_reduce_grid(                                                                                                \
            rq_launch, rq_flag, [&](bool rq_is_result) RQ_ALWAYS { parameters(RQ_SKIP, RQ_SKIP, RQ_STORE, RQ_SKIP); }, \
            [&]() RQ_ALWAYS { parameters(RQ_SKIP, RQ_SKIP, RQ_GATHER, RQ_SKIP); });                                    \
    }

/* The kernel's `restrict` is on the entry point's own parameters, where the compiler makes the most of it. */
#define RQ_GPU_FULL_ENTRY(entry, function, rank, parameters, stops, recurses, sums_arrays, Shape)                  \
    extern "C" __global__ void RQ_BOUNDS(                                                                          \
        (rq_most_threads<Shape, rank, sums_arrays, 0 parameters(RQ_SKIP, RQ_SKIP, RQ_ADD_SIZE, RQ_SKIP)>()),       \
        Shape::resident, (rank > 1 && RQ_REDUCES(parameters) && !Shape::may_be_uneven))                            \
        entry(const rq_either<stops, rq_guarded_launch, rq_gpu_launch> rq_launch parameters(                       \
            RQ_TAKE, RQ_TAKE_LOCAL, RQ_TAKE_REDUCER, RQ_TAKE_HOOKS))                                               \
    {                                                                                                              \
        RQ_ASSERT_ROOM(function, parameters);                                                                      \
        parameters(RQ_ASSERT, RQ_ASSERT, RQ_ASSERT_REDUCER, RQ_ASSERT_HOOKS);                                      \
        if (!rq_take_turn<Shape::is_light, RQ_REDUCES(parameters),                                                 \
                          rq_waits_later(Shape::is_light, rank, RQ_HAS_WORKERS(parameters))>(                      \
                rq_launch, 0 parameters(RQ_ADD_TRACE, RQ_SKIP, RQ_SKIP, RQ_SKIP))) {                               \
            return;                                                                                                \
        }                                                                                                          \
        const rq_stop_flag rq_flag = rq_begin_guard<recurses>(rq_launch);                                          \
        [[maybe_unused]] constexpr unsigned rq_alignment = Shape::local_alignment;                                 \
        [[maybe_unused]] const unsigned rq_own_memory = rq_place_in_pack<Shape>() * (unsigned)rq_launch.extent[0]; \
        parameters(RQ_SKIP, RQ_SKIP, RQ_BEGIN_REDUCER, RQ_BEGIN_HOOKS);                                            \
        rq_run<rank, Shape, (RQ_REDUCES(parameters) || sums_arrays), RQ_HAS_WORKERS(parameters)>(                  \
            rq_launch, rq_flag,                                                                                    \
            [&](auto... rq_leading) RQ_ALWAYS {                                                                    \
                if constexpr (Shape::is_light && rank == 1) {                                                      \
                    parameters(RQ_SKIP, RQ_SKIP, RQ_SKIP, RQ_BEGIN_ITERATION);                                     \
                }                                                                                                  \
                if constexpr (RQ_HAS_LARGE_REDUCER(parameters)) {                                                  \
                    rq_call_outlined([&]() RQ_ALWAYS {                                                             \
                        function(rq_leading... parameters(RQ_PASS, RQ_PASS_LOCAL, RQ_PASS_STATE, RQ_PASS_STATE));  \
                    });                                                                                            \
                } else {                                                                                           \
                    function(rq_leading... parameters(RQ_PASS, RQ_PASS_LOCAL, RQ_PASS_STATE, RQ_PASS_STATE));      \
                }                                                                                                  \
            },                                                                                                     \
            [&]() RQ_ALWAYS { parameters(RQ_SKIP, RQ_SKIP, RQ_SETTLE, RQ_SKIP); });                                \
        parameters(RQ_SKIP, RQ_SKIP, RQ_SKIP, RQ_END_HOOKS);                                                       \
        RQ_END_REDUCERS(parameters)                                                                                \
    }

typedef rq_shape<0, 0, false, false, false, false, false> rq_any_shape;

/* For a vendor that names its own entry points, and has no features. */
#define RQ_GPU_ENTRY(entry, function, rank, parameters) \
    RQ_GPU_FULL_ENTRY(entry, function, rank, parameters, 0, 0, 0, rq_any_shape)

/* The entry point runq_NAME, with all that the table says of that name. */
#define RQ_GPU_KERNEL(name, function, rank, parameters)                                                           \
    typedef rq_shape<RQ_THREADS_OF(name), RQ_RESIDENT_BLOCKS_OF(name), RQ_IS_SET(RQ_PACKS_##name),                \
                     RQ_IS_SET(RQ_IS_HEAVY_##name), RQ_IS_SET(RQ_IS_BRIEF_##name), RQ_IS_SET(RQ_IS_LIGHT_##name), \
                     RQ_IS_SET(RQ_ALIGNS_LOCALS_##name)>                                                          \
        rq_shape_of_##name;                                                                                       \
    RQ_GPU_FULL_ENTRY(runq_##name, function, rank, parameters, RQ_IS_SET(RQ_STOPS_##name),                        \
                      RQ_IS_SET(RQ_RECURSES_##name), RQ_IS_SET(RQ_SUMS_ARRAYS_##name), rq_shape_of_##name)

#define RQ_LOOP_KERNEL RQ_GPU_KERNEL
#define RQ_BLOCK_KERNEL(name, function, parameters) RQ_GPU_KERNEL(name, function, 0, parameters)

#endif
