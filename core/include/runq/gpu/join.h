/*
 * Several loops of rank 1 as one entry point. Part of <runq/gpu/device.h>.
 *
 * A thread runs its slot of each part in turn. Through an array that is known to be apart from all else, values then go
 * from one part to the next in registers. That changes no bits, since their source says what is fused.
 *
 * The core writes the source, for a plugin with RQ_RUNTIME_COMPILES_JOINS. In it `restrict` and RQ_BLOCK_KERNEL are
 * defined as nothing, RQ_LOOP_KERNEL is RQ_JOINED_PART, and each module's whole source stands once:
 *
 *     RQ_JOINED_SOURCE_BEGIN(0) ... RQ_JOINED_SOURCE_END
 *     #define RQ_PARTS(PART, ARRAY, POINTER)
 *         PART(0, 0, scale) POINTER(0, rq_argument_y, 1) PART(1, 0, dot) POINTER(1, rq_argument_x, 1) ARRAY(1)
 *     RQ_JOINED_KERNEL(scale__dot, RQ_PARTS)
 *
 *     PART(place, source, name)            That kernel runs next. Its arguments come as one struct.
 *     ARRAY(number)                        A pointer that is `restrict` in the whole kernel. It follows the parts.
 *     POINTER(place, parameter, number)    That part's parameter is that array.
 *
 * The grid is that of the parts that reduce. Each part has RQ_SMALL_VALUES bytes of partials for each block, after
 * those of the parts before it.
 */
#ifndef RUNQ_GPU_JOIN_H
#define RUNQ_GPU_JOIN_H

/* Opens the parts one after another, and inside the last walks the range. step(walk) runs all those before `place`. */
template <bool reduces, unsigned place, class Step>
RQ_INLINE void rq_run_parts(const rq_gpu_launch &launch, Step step)
{
    const auto on_slot = [&](uint64_t slot)
                             RQ_ALWAYS { step([&](auto body) RQ_ALWAYS { rq_run_line_slot(launch, slot, body); }); };
    rq_walk_line<true, reduces>(launch, on_slot,
                                [&](rq_index i) RQ_ALWAYS { step([&](auto body) RQ_ALWAYS { body(i); }); });
}

template <bool reduces, unsigned place, class Step, class Part, class... Later>
RQ_INLINE void rq_run_parts(const rq_gpu_launch &launch, Step step, const Part &part, const Later &...later)
{
    rq_gpu_launch own = launch;
    own.partials = (char *)launch.partials + (uint64_t)gridDim.x * place * RQ_SMALL_VALUES;
    own.ticket = launch.ticket + place;
    part.rq_open(own, [&](auto own_step) RQ_ALWAYS {
        const auto longer = [&](auto walk) RQ_ALWAYS {
            step(walk);
            own_step(walk);
            asm volatile("" : : : "memory"); /* Two parts may take the same memory for different types. */
        };
        rq_run_parts<reduces, place + 1>(launch, longer, later...);
    });
}

#define RQ_MEMBER_GIVEN(type, name, size, alignment) type name;
#define RQ_MEMBER_RESULT(type, name, size, alignment) rq_value_##type *name;

/* Stands for RQ_LOOP_KERNEL. The struct holds a launch's arguments. Only those of the joined kernels are used. */
#define RQ_JOINED_PART(name, function, rank, parameters)                                          \
    struct rq_part_##name : rq_members {                                                          \
        static constexpr bool rq_reduces = RQ_REDUCES(parameters);                                \
        parameters(RQ_MEMBER_GIVEN, RQ_SKIP, RQ_MEMBER_RESULT, RQ_SKIP);                          \
                                                                                                  \
        template <class Inside>                                                                   \
        RQ_INLINE void rq_open(const rq_gpu_launch &rq_launch, Inside rq_inside) const            \
        {                                                                                         \
            [[maybe_unused]] const rq_stop_flag rq_flag = nullptr;                                \
            parameters(RQ_SKIP, RQ_SKIP, RQ_BEGIN_REDUCER, RQ_SKIP);                              \
            rq_inside([&](auto rq_walk) RQ_ALWAYS {                                               \
                rq_walk([&](auto... rq_leading) RQ_ALWAYS {                                       \
                    function(rq_leading... parameters(RQ_PASS, RQ_SKIP, RQ_PASS_STATE, RQ_SKIP)); \
                });                                                                               \
                parameters(RQ_SKIP, RQ_SKIP, RQ_SETTLE, RQ_SKIP);                                 \
            });                                                                                   \
            RQ_END_REDUCERS(parameters)                                                           \
        }                                                                                         \
    };

#define RQ_JOINED_SOURCE_BEGIN(source) \
    namespace rq_source_##source       \
    {
#define RQ_JOINED_SOURCE_END }

#define RQ_NONE(...)
#define RQ_TAKE_PART(place, source, name) , rq_source_##source::rq_part_##name rq_given_##place
#define RQ_PASS_PART(place, source, name) , rq_given_##place
#define RQ_TAKE_ARRAY(array) , char *__restrict__ rq_array_##array
#define RQ_OR_REDUCES(place, source, name) || rq_source_##source::rq_part_##name::rq_reduces
#define RQ_AIM(place, member, array) rq_aim(rq_given_##place.member, rq_array_##array);

template <class Pointer>
RQ_INLINE void rq_aim(Pointer &pointer, char *array)
{
    pointer = (Pointer)array;
}

/* Its blocks are no larger than those of a small reducer, unless the program asked for that. */
#define RQ_GPU_JOINED_KERNEL(name, parts)                                                                        \
    extern "C" __global__ void RQ_BOUNDS(2 * RQ_GPU_THREADS, 0, false)                                           \
        runq_##name(const rq_gpu_launch rq_launch parts(RQ_TAKE_PART, RQ_TAKE_ARRAY, RQ_NONE))                   \
    {                                                                                                            \
        constexpr bool rq_reduces = false parts(RQ_OR_REDUCES, RQ_NONE, RQ_NONE);                                \
        parts(RQ_NONE, RQ_NONE, RQ_AIM);                                                                         \
        if (rq_take_turn<true, rq_reduces, rq_waits_later(true, 1, rq_reduces)>(rq_launch, 0)) {                 \
            rq_run_parts<rq_reduces, 0>(rq_launch, [](auto) RQ_ALWAYS {} parts(RQ_PASS_PART, RQ_NONE, RQ_NONE)); \
        }                                                                                                        \
    }

#define RQ_JOINED_KERNEL RQ_GPU_JOINED_KERNEL

#endif
