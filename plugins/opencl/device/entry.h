/* Turns a module's table, which docs/plugins.md describes, into the entry points of launch.h. Part of device.h. */
#ifndef RUNQ_OPENCL_DEVICE_ENTRY_H
#define RUNQ_OPENCL_DEVICE_ENTRY_H

/* Turns an iteration's number into its indices. Dividing in 32 bits is several times quicker. */
RQ_FUNCTION void rq_locate(const rq_opencl_launch *launch, int rank, ulong at, rq_index *index)
{
#pragma unroll
    for (int d = rank - 1; d > 0; d--) {
        const ulong rest = launch->count >> 32 ? at / launch->extent[d] : (uint)at / (uint)launch->extent[d];
        index[d] = launch->begin[d] + (at - rest * launch->extent[d]);
        at = rest;
    }
    index[0] = launch->begin[0] + at;
}

/* Begins a kernel that can stop. The step that gathers has stopped already if the one before it had. */
RQ_WITH_BARRIERS void rq_begin_guard(rq_thread *rq_self)
{
    if (rq_thread_number() == 0) {
        *rq_self->block_has_stopped = rq_self->launch->gathers && *RQ_AT(uint, rq_self->launch->ticket);
    }
    rq_meet_and_heed(rq_self);
}

/* Whether a block's partials are the launch's results. It tells the host so, or the next step that there will be none.
 */
RQ_FUNCTION bool rq_has_results(const rq_thread *rq_self)
{
    const rq_opencl_launch *launch = rq_self->launch;
    const bool is_alone = get_num_groups(0) == 1;
    if (RQ_HAS_STOPPED) {
        *RQ_AT(uint, launch->ticket) = !is_alone;
    } else if (is_alone && launch->arrived) {
        *RQ_AT(uint, launch->arrived) = true;
    }
    return is_alone && !RQ_HAS_STOPPED;
}

/* ---- What each pass over the table makes of a parameter ---- */

#define RQ_ASSERT(type, name, size, alignment)                          \
    _Static_assert(sizeof(type) == size && _Alignof(type) == alignment, \
                   "the size or alignment of " #name " differs between the host and this device");
#define RQ_ASSERT_REDUCER(type, name, size, alignment) RQ_ASSERT(rq_value_##type, name, size, alignment)

#define RQ_MEMBER(type, name, size, alignment) type name;
#define RQ_MEMBER_LOCAL(type, name, size, alignment) ulong name;
#define RQ_MEMBER_RESULT(type, name, size, alignment) RQ_GLOBAL rq_value_##type *name;
#define RQ_MEMBER_VALUE(type, name, size, alignment) rq_value_##type name;

#define RQ_TAKE(type, name, size, alignment) , type name
#define RQ_TAKE_WORKER(type, name, size, alignment) , type *name
#define RQ_PASS_ON(type, name, size, alignment) , name

#define RQ_PASS(type, name, size, alignment) , rq_given.name
#define RQ_PASS_LOCAL(type, name, size, alignment) , (void *)((__local uchar *)rq_shared + rq_given.name)
#define RQ_PASS_WORKER(type, name, size, alignment) , &name##_worker

#define RQ_DECLARE_SHARED(type, name, size, alignment) __local rq_shared_##type name##_shared;
#define RQ_BEGIN_REDUCER(type, name, size, alignment) \
    type name##_worker;                               \
    rq_begin_##type(rq_self, &name##_worker, &name##_shared, &rq_partials->name, sizeof *rq_partials);
#define RQ_BEGIN_HOOKS(type, name, size, alignment)                               \
    type name##_worker = rq_given.name;                                           \
    if (!RQ_HAS_STOPPED && !rq_launch.gathers) {                                  \
        rq_begin_##type(rq_self, &name##_worker, RQ_FOR_USERS(get_global_id(0))); \
    }
#define RQ_END_HOOKS(type, name, size, alignment)                               \
    if (!RQ_HAS_STOPPED && !rq_launch.gathers) {                                \
        rq_end_##type(rq_self, &name##_worker, RQ_FOR_USERS(get_global_id(0))); \
    }
#define RQ_STORE(type, name, size, alignment) rq_store_##type(rq_self, &name##_worker, &rq_partial->name);
#define RQ_DELIVER(type, name, size, alignment) rq_deliver_##type(rq_given.name, &rq_partial->name);

/* ---- The entry points ---- */

/* A constant, so that the compiler can tell the addresses of a slot's iterations apart. */
#define RQ_STRIDE 64

#define RQ_INDICES_1 rq_at[0]
#define RQ_INDICES_2 RQ_INDICES_1, rq_at[1]
#define RQ_INDICES_3 RQ_INDICES_2, rq_at[2]
#define RQ_INDICES_4 RQ_INDICES_3, rq_at[3]

/*
 * Runs some iterations, RQ_STRIDE apart and with no test in between. The kernel's `restrict` is on this function's own
 * parameters, so that their loads can go out together.
 */
#define RQ_DEFINE_STEPS(name, function, rank, parameters)                                                        \
    RQ_KERNEL void rq_steps_of_##name(rq_thread *rq_self, ulong rq_first,                                        \
                                      int rq_count parameters(RQ_TAKE, RQ_SKIP, RQ_TAKE_WORKER, RQ_TAKE_WORKER)) \
    {                                                                                                            \
        _Pragma("unroll") for (int rq_k = 0; rq_k < rq_count; rq_k++)                                            \
        {                                                                                                        \
            rq_index rq_at[rank];                                                                                \
            rq_locate(rq_self->launch, rank, rq_first + rq_k * RQ_STRIDE, rq_at);                                \
            if (!RQ_HAS_STOPPED) {                                                                               \
                function(rq_self, RQ_INDICES_##rank parameters(RQ_PASS_ON, RQ_SKIP, RQ_PASS_ON, RQ_PASS_ON));    \
            }                                                                                                    \
        }                                                                                                        \
    }

/* With fewer workers than iterations, a light loop on a GPU first goes in slots of several, and then takes the rest. */
#define RQ_RUN_LOOP(name, function, rank, parameters)                                                      \
    const bool rq_unrolls =                                                                                \
        RQ_IS_SET(RQ_ON_GPU) && RQ_IS_SET(RQ_IS_LIGHT_##name) && rq_launch.count > get_global_size(0);     \
    const ulong rq_slots = rq_unrolls ? rq_launch.count / (RQ_OPENCL_UNROLL * RQ_STRIDE) * RQ_STRIDE : 0;  \
    _Pragma("unroll 1") for (ulong rq_slot = get_global_id(0); rq_slot < rq_slots && !RQ_HAS_STOPPED;      \
                             rq_slot += get_global_size(0))                                                \
    {                                                                                                      \
        const ulong rq_first = rq_slot / RQ_STRIDE * (RQ_OPENCL_UNROLL * RQ_STRIDE) + rq_slot % RQ_STRIDE; \
        rq_steps_of_##name(rq_self, rq_first,                                                              \
                           RQ_OPENCL_UNROLL parameters(RQ_PASS, RQ_SKIP, RQ_PASS_WORKER, RQ_PASS_WORKER)); \
    }                                                                                                      \
    _Pragma("unroll 1") for (ulong rq_k = rq_slots * RQ_OPENCL_UNROLL + get_global_id(0);                  \
                             rq_k < rq_launch.count && !RQ_HAS_STOPPED; rq_k += get_global_size(0))        \
    {                                                                                                      \
        rq_steps_of_##name(rq_self, rq_k, 1 parameters(RQ_PASS, RQ_SKIP, RQ_PASS_WORKER, RQ_PASS_WORKER)); \
    }

#define RQ_RUN_BLOCKS(name, function, rank, parameters)                                                        \
    rq_meet_and_heed(rq_self);                                                                                 \
    for (ulong rq_k = get_group_id(0); rq_k < rq_launch.count && !RQ_HAS_STOPPED; rq_k += get_num_groups(0)) { \
        const rq_block rq_one = {rq_k, rq_launch.count,                                                        \
                                 RQ_THREADS_OF(name) ? RQ_THREADS_OF(name) : rq_thread_count()};               \
        function(rq_self, rq_one parameters(RQ_PASS, RQ_PASS_LOCAL, RQ_PASS_WORKER, RQ_PASS_WORKER));          \
        rq_meet_and_heed(rq_self);                                                                             \
    }

/* Each block stores its partials, or notes in the ticket that it has stopped. A lone block has the results. */
#define RQ_END_REDUCERS(parameters)                                  \
    if (0 parameters(RQ_SKIP, RQ_SKIP, RQ_COUNT, RQ_SKIP)) {         \
        rq_values *const rq_partial = rq_partials + get_group_id(0); \
        parameters(RQ_SKIP, RQ_SKIP, RQ_STORE, RQ_SKIP);             \
        if (rq_thread_number() == 0 && rq_has_results(rq_self)) {    \
            parameters(RQ_SKIP, RQ_SKIP, RQ_DELIVER, RQ_SKIP);       \
        }                                                            \
    }

/* The vectoriser of Intel's runtime for CPUs can take hours over a large kernel. */
#ifdef RQ_ON_INTELS_CPU_RUNTIME
#define RQ_HINTS(name) RQ_HINT_IF(RQ_IS_HEAVY_##name)
#define RQ_HINT_IF(is_heavy) RQ_HINT_FOR(is_heavy)
#define RQ_HINT_FOR(value) RQ_SECOND(RQ_HINT_FOR_##value, , ~)
#define RQ_HINT_FOR_1 ~, __attribute__((intel_vec_len_hint(1)))
#else
#define RQ_HINTS(name)
#endif

/* The bytes of a kernel's arguments, without the padding after the last. */
#define RQ_ARGUMENT_BYTES(name) __builtin_offsetof(struct rq_arguments_of_##name, rq_end)

#define RQ_ENTRY(name, function, rank, parameters, RUN)                                                          \
    parameters(RQ_ASSERT, RQ_ASSERT, RQ_ASSERT_REDUCER, RQ_ASSERT) struct rq_arguments_of_##name {               \
        parameters(RQ_MEMBER, RQ_MEMBER_LOCAL, RQ_MEMBER_RESULT, RQ_MEMBER) char rq_end;                         \
    };                                                                                                           \
    struct rq_words_of_##name {                                                                                  \
        ulong each[RQ_OPENCL_WORDS(RQ_ARGUMENT_BYTES(name))];                                                    \
    };                                                                                                           \
    __kernel RQ_HINTS(name) void name(rq_opencl_launch rq_launch, struct rq_words_of_##name rq_words,            \
                                      __global const ulong *rq_spilled, __local ulong8 *rq_shared)               \
    {                                                                                                            \
        __local ulong8 rq_scratch[RQ_SCRATCH_BYTES / sizeof(ulong8)];                                            \
        __local uint rq_block_has_stopped;                                                                       \
        parameters(RQ_SKIP, RQ_SKIP, RQ_DECLARE_SHARED, RQ_SKIP);                                                \
        rq_thread rq_own = {&rq_launch, (ulong *)rq_scratch, &rq_block_has_stopped, RQ_IS_SET(RQ_STOPS_##name)}; \
        rq_thread *const rq_self = &rq_own;                                                                      \
        typedef struct {                                                                                         \
            parameters(RQ_SKIP, RQ_SKIP, RQ_MEMBER_VALUE, RQ_SKIP)                                               \
        } rq_values;                                                                                             \
        rq_values *const rq_partials = RQ_AT(rq_values, rq_launch.partials);                                     \
        struct rq_arguments_of_##name rq_given;                                                                  \
        if (RQ_OPENCL_SPILLS(RQ_ARGUMENT_BYTES(name))) {                                                         \
            __builtin_memcpy(&rq_given, rq_spilled, RQ_ARGUMENT_BYTES(name));                                    \
        } else {                                                                                                 \
            __builtin_memcpy(&rq_given, &rq_words, RQ_ARGUMENT_BYTES(name));                                     \
        }                                                                                                        \
        if (rq_self->can_stop) {                                                                                 \
            rq_begin_guard(rq_self);                                                                             \
        }                                                                                                        \
        parameters(RQ_SKIP, RQ_SKIP, RQ_BEGIN_REDUCER, RQ_BEGIN_HOOKS);                                          \
        RUN(name, function, rank, parameters)                                                                    \
        parameters(RQ_SKIP, RQ_SKIP, RQ_SKIP, RQ_END_HOOKS);                                                     \
        RQ_END_REDUCERS(parameters)                                                                              \
    }

#define RQ_LOOP_KERNEL(name, function, rank, parameters) \
    RQ_DEFINE_STEPS(name, function, rank, parameters) RQ_ENTRY(name, function, rank, parameters, RQ_RUN_LOOP)
#define RQ_BLOCK_KERNEL(name, function, parameters) RQ_ENTRY(name, function, 0, parameters, RQ_RUN_BLOCKS)

#endif
