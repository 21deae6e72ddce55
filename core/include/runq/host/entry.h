/*
 * Turns a kernel file's table, which docs/plugins.md describes, into its entry points for the CPU.
 *
 * Host code is this header, then the file's functions and that table. It is compiled once for each instruction set,
 * with RQ_HOST_CODE defined, and ends in an array with one RQ_HOST_KERNEL(name) for each kernel.
 */
#ifndef RUNQ_HOST_ENTRY_H
#define RUNQ_HOST_ENTRY_H

#include <runq/kernel.h>

#include <runq/host/rounds.h>
#include <runq/module.h>

/* fprintf(stderr, ...), for code that cannot include <stdio.h>. */
int rq_host_dprintf(int rq_descriptor, const char *rq_format, ...) __asm__("dprintf");
#define rq_print_error(...) rq_host_dprintf(2, __VA_ARGS__)

/* Zero, or a NaN if `x` is not finite. With fast math gcc takes a vector times 0 for 0, and clang does so with x - x.
 */
#ifdef __clang__
#define RQ_TIMES_ZERO(x) ((x)*0)
#else
#define RQ_TIMES_ZERO(x) ((x) - (x))
#endif

/* ---- Walking a chunk row by row, with no division after the start ---- */

/* A shorter row does not pay for the start of a vectorised loop. */
#define RQ_HOST_SHORTEST_LOOP 3

typedef struct rq_host_row {
    rq_index rq_at[RQ_MAX_RANK]; /* The indices of the next iteration. */
    rq_index rq_begin[RQ_MAX_RANK], rq_end[RQ_MAX_RANK];
    rq_index rq_left; /* The chunk's iterations from there on. */
} rq_host_row;

RQ_FUNCTION void rq_host_first_row(rq_host_row *rq_row, const rq_host_chunk *rq_chunk, int rq_rank)
{
    rq_index rq_outer = rq_chunk->first;
    rq_row->rq_left = rq_chunk->last - rq_outer;
    for (int rq_d = rq_rank - 1; rq_d > 0; rq_d--) {
        const rq_index rq_extent = rq_row->rq_left > 0 ? rq_chunk->extent[rq_d] : 1;
        rq_row->rq_begin[rq_d] = rq_chunk->begin[rq_d];
        rq_row->rq_end[rq_d] = rq_chunk->begin[rq_d] + rq_extent;
        rq_row->rq_at[rq_d] = rq_chunk->begin[rq_d] + rq_outer % rq_extent;
        rq_outer /= rq_extent;
    }
    rq_row->rq_at[0] = rq_chunk->begin[0] + rq_outer;
}

/* The iterations that are left of both the row and the chunk. */
RQ_FUNCTION rq_index rq_host_row_length(const rq_host_row *rq_row, int rq_rank)
{
    const rq_index rq_room = rq_rank > 1 ? rq_row->rq_end[rq_rank - 1] - rq_row->rq_at[rq_rank - 1] : rq_row->rq_left;
    return rq_row->rq_left < rq_room ? rq_row->rq_left : rq_room;
}

/* Moves on by at most that many. */
RQ_FUNCTION void rq_host_advance(rq_host_row *rq_row, int rq_rank, rq_index rq_count)
{
    rq_row->rq_left -= rq_count;
    rq_row->rq_at[rq_rank - 1] += rq_count;
    for (int rq_d = rq_rank - 1; rq_d > 0 && __builtin_expect(rq_row->rq_at[rq_d] == rq_row->rq_end[rq_d], 0); rq_d--) {
        rq_row->rq_at[rq_d] = rq_row->rq_begin[rq_d];
        rq_row->rq_at[rq_d - 1]++;
    }
}

/* Moves on by any number that the chunk has left. */
RQ_FUNCTION void rq_host_skip(rq_host_row *rq_row, int rq_rank, rq_index rq_count)
{
    while (rq_rank > 1 && rq_host_row_length(rq_row, rq_rank) < rq_count) {
        const rq_index rq_length = rq_host_row_length(rq_row, rq_rank);
        rq_host_advance(rq_row, rq_rank, rq_length);
        rq_count -= rq_length;
    }
    rq_host_advance(rq_row, rq_rank, rq_count);
}

/* How many lanes the next round has work for. It ends with its row, unless no row could fill a round. */
RQ_FUNCTION int rq_host_round_length(const rq_host_row *rq_row, int rq_rank)
{
    const bool rq_is_narrow =
        rq_rank > 1 && rq_row->rq_end[rq_rank - 1] - rq_row->rq_begin[rq_rank - 1] < RQ_HOST_LANES;
    const rq_index rq_length = rq_is_narrow ? rq_row->rq_left : rq_host_row_length(rq_row, rq_rank);
    return rq_length < RQ_HOST_LANES ? (int)rq_length : RQ_HOST_LANES;
}

/* A kernel's leading arguments, by rank. */
#define RQ_INDICES_1 rq_i
#define RQ_INDICES_2 rq_row->rq_at[0], rq_i
#define RQ_INDICES_3 rq_row->rq_at[0], rq_row->rq_at[1], rq_i
#define RQ_INDICES_4 rq_row->rq_at[0], rq_row->rq_at[1], rq_row->rq_at[2], rq_i

/* ---- What each pass over the table makes of a parameter ---- */

#define RQ_MEMBER(type, name, size, alignment) type name;
#define RQ_MEMBER_WORD(type, name, size, alignment) uint64_t name;
#define RQ_MEMBER_VALUE(type, name, size, alignment) rq_value_##type name;

#define RQ_TAKE(type, name, size, alignment) , type name
#define RQ_TAKE_LOCAL(type, name, size, alignment) , type *name
#define RQ_TAKE_LANES(type, name, size, alignment) , rq_lanes_##type *name
#define RQ_PASS(type, name, size, alignment) , name
#define RQ_PASS_GIVEN(type, name, size, alignment) , rq_given->name
#define RQ_PASS_LOCAL(type, name, size, alignment) , (type *)(void *)((char *)rq_chunk->shared_memory + rq_given->name)
#define RQ_PASS_LANES(type, name, size, alignment) , &name
#define RQ_PASS_STATE(type, name, size, alignment) , rq_enter_##type(name, rq_lane, &name##_spare)

#define RQ_OPEN_REDUCER(type, name, size, alignment) \
    RQ_NO_FIRST_VALUE rq_lanes_##type name;          \
    rq_open_##type(&name, rq_lane_count);
#define RQ_OPEN_HOOKS(type, name, size, alignment) \
    RQ_NO_FIRST_VALUE rq_lanes_##type name;        \
    rq_open_##type(&name, rq_lane_count, &rq_given->name, rq_chunk->first_worker);
#define RQ_OR_SHARED(type, name, size, alignment) || rq_is_shared_##type
#define RQ_SPARE(type, name, size, alignment) type name##_spare;
#define RQ_LEAVE(type, name, size, alignment) rq_leave_##type(name, rq_lane, &name##_spare);
#define RQ_SETTLE(type, name, size, alignment) rq_settle_##type(name);
#define RQ_CLOSE_REDUCER(type, name, size, alignment) rq_close_##type(&name, rq_lane_count, &rq_to->name);
#define RQ_CLOSE_HOOKS(type, name, size, alignment) rq_close_##type(&name, rq_lane_count, rq_chunk->first_worker);

#define RQ_IDENTITY(type, name, size, alignment) rq_to->name = rq_identity_##type();
#define RQ_MERGE(type, name, size, alignment) rq_to->name = rq_merge_##type(rq_to->name, rq_from->name);
#define RQ_FINISH(type, name, size, alignment) rq_to->name = rq_finish_##type(rq_to->name);

/* ---- The entry points ---- */

/* Without `flatten` a large helper stays a call, and the loop around it stays scalar. */
#define RQ_HOST_PART static inline __attribute__((always_inline, flatten))

/* The layouts of the arguments and of the reducers' values. C has no empty struct, hence the last members. */
#define RQ_HOST_LAYOUTS(name, parameters)                                             \
    typedef struct rq_arguments_of_##name {                                           \
        parameters(RQ_MEMBER, RQ_MEMBER_WORD, RQ_MEMBER_WORD, RQ_MEMBER) char rq_end; \
    } rq_arguments_of_##name;                                                         \
    typedef struct rq_values_of_##name {                                              \
        parameters(RQ_SKIP, RQ_SKIP, RQ_MEMBER_VALUE, RQ_SKIP) char rq_end;           \
    } rq_values_of_##name;

/* The members of rq_host_kernel. rq_work_of_NAME does a chunk's iterations, between the hooks. */
#define RQ_HOST_ENTRIES(name, lane_count, parameters)                                                       \
    static __attribute__((flatten)) void rq_run_of_##name(const rq_host_chunk *rq_chunk)                    \
    {                                                                                                       \
        if (RQ_IS_SET(RQ_STOPS_##name) && rq_host_take_guard(rq_chunk)) {                                   \
            return;                                                                                         \
        }                                                                                                   \
        const int rq_lane_count = lane_count;                                                               \
        const rq_arguments_of_##name *rq_given = rq_chunk->arguments;                                       \
        rq_values_of_##name *rq_to = rq_chunk->partial;                                                     \
        (void)rq_lane_count, (void)rq_given, (void)rq_to;                                                   \
        parameters(RQ_SKIP, RQ_SKIP, RQ_OPEN_REDUCER, RQ_OPEN_HOOKS);                                       \
        rq_work_of_##name(rq_chunk parameters(RQ_PASS_GIVEN, RQ_PASS_LOCAL, RQ_PASS_LANES, RQ_PASS_LANES)); \
        parameters(RQ_SKIP, RQ_SKIP, RQ_CLOSE_REDUCER, RQ_CLOSE_HOOKS);                                     \
    }                                                                                                       \
    static void rq_identity_of_##name(void *rq_values)                                                      \
    {                                                                                                       \
        __attribute__((unused)) rq_values_of_##name *rq_to = rq_values;                                     \
        parameters(RQ_SKIP, RQ_SKIP, RQ_IDENTITY, RQ_SKIP);                                                 \
    }                                                                                                       \
    static void rq_merge_of_##name(void *rq_values, const void *rq_others)                                  \
    {                                                                                                       \
        __attribute__((unused)) rq_values_of_##name *rq_to = rq_values;                                     \
        __attribute__((unused)) const rq_values_of_##name *rq_from = rq_others;                             \
        parameters(RQ_SKIP, RQ_SKIP, RQ_MERGE, RQ_SKIP);                                                    \
    }                                                                                                       \
    static void rq_finish_of_##name(void *rq_values)                                                        \
    {                                                                                                       \
        __attribute__((unused)) rq_values_of_##name *rq_to = rq_values;                                     \
        parameters(RQ_SKIP, RQ_SKIP, RQ_FINISH, RQ_SKIP);                                                   \
    }

/* The initialiser of a kernel's rq_host_kernel. */
#define RQ_HOST_KERNEL(name)                                                             \
    {                                                                                    \
        rq_run_of_##name, rq_identity_of_##name, rq_merge_of_##name, rq_finish_of_##name \
    }

/* The parameters of the functions between an entry point and the kernel, and the same as arguments. */
#define RQ_TAKE_ALL(parameters) parameters(RQ_TAKE, RQ_TAKE_LOCAL, RQ_TAKE_LANES, RQ_TAKE_LANES)
#define RQ_PASS_ALL(parameters) parameters(RQ_PASS, RQ_PASS, RQ_PASS, RQ_PASS)

/* One call of the kernel for the lane rq_lane. */
#define RQ_HOST_CALL(function, leading, parameters)                               \
    (void)rq_lane;                                                                \
    parameters(RQ_SKIP, RQ_SKIP, RQ_SPARE, RQ_SPARE);                             \
    function(leading parameters(RQ_PASS, RQ_PASS, RQ_PASS_STATE, RQ_PASS_STATE)); \
    parameters(RQ_SKIP, RQ_SKIP, RQ_LEAVE, RQ_LEAVE)

/*
 * A row goes to the lanes in turn: whole rounds in a loop that vectorises, and the rest one by one, in
 * rq_round_of_NAME. A scrambled row goes one by one too, which keeps each lane's order and so the reducers' bits, and
 * so does one with an array sum. With no lanes to keep, a row is one loop.
 */
#define RQ_LOOP_KERNEL(name, function, rank, parameters)                                                               \
    RQ_HOST_LAYOUTS(name, parameters)                                                                                  \
    RQ_HOST_PART void rq_step_of_##name(const rq_host_row *rq_row, rq_index rq_i, int rq_lane RQ_TAKE_ALL(parameters)) \
    {                                                                                                                  \
        (void)rq_row;                                                                                                  \
        RQ_HOST_NOTE_CALL(rq_lane, RQ_INDICES_##rank);                                                                 \
        RQ_HOST_CALL(function, RQ_INDICES_##rank, parameters);                                                         \
    }                                                                                                                  \
    RQ_HOST_PART void rq_round_of_##name(rq_host_row *rq_row, int rq_scramble RQ_TAKE_ALL(parameters))                 \
    {                                                                                                                  \
        RQ_NO_FIRST_VALUE const rq_host_row rq_start = *rq_row;                                                        \
        const int rq_busy = rq_host_round_length(rq_row, rank);                                                        \
        for (int rq_turn = 0; rq_turn < (rq_scramble ? RQ_HOST_LANES : 1); rq_turn++) {                                \
            int rq_lane = rq_turn ^ rq_scramble, rq_last = rq_busy;                                                    \
            if (__builtin_expect(rq_scramble, 0) && rq_lane < rq_busy) {                                               \
                *rq_row = rq_start;                                                                                    \
                rq_host_skip(rq_row, rank, rq_lane);                                                                   \
                rq_last = rq_lane + 1;                                                                                 \
            }                                                                                                          \
            RQ_PRAGMA(GCC unroll 1)                                                                                    \
            for (; rq_lane < rq_last; rq_lane++) {                                                                     \
                rq_step_of_##name(rq_row, rq_row->rq_at[rank - 1], rq_lane RQ_PASS_ALL(parameters));                   \
                rq_host_advance(rq_row, rank, 1);                                                                      \
            }                                                                                                          \
        }                                                                                                              \
        if (__builtin_expect(rq_scramble, 0)) {                                                                        \
            *rq_row = rq_start;                                                                                        \
            rq_host_skip(rq_row, rank, rq_busy);                                                                       \
        }                                                                                                              \
        parameters(RQ_SKIP, RQ_SKIP, RQ_SETTLE, RQ_SETTLE);                                                            \
    }                                                                                                                  \
    RQ_HOST_PART void rq_work_of_##name(const rq_host_chunk *rq_chunk RQ_TAKE_ALL(parameters))                         \
    {                                                                                                                  \
        const int rq_scramble = rq_chunk->scramble;                                                                    \
        RQ_NO_FIRST_VALUE rq_host_row rq_rows = {{0}, {0}, {0}, 0}, *const rq_row = &rq_rows;                          \
        for (rq_host_first_row(rq_row, rq_chunk, rank); rq_row->rq_left > 0;) {                                        \
            rq_index rq_i = rq_row->rq_at[rank - 1];                                                                   \
            const rq_index rq_end = rq_i + rq_host_row_length(rq_row, rank);                                           \
            if (!rq_scramble && rq_end - rq_i >= RQ_HOST_LANES &&                                                      \
                RQ_RUN_VECTOR_ROUND(name, RQ_INDICES_##rank RQ_PASS_ALL(parameters))) {                                \
                rq_i += RQ_HOST_LANES;                                                                                 \
            } else if (!rq_scramble && 0 parameters(RQ_SKIP, RQ_SKIP, RQ_COUNT, RQ_COUNT) == 0 &&                      \
                       (rank == 1 || rq_end - rq_i >= RQ_HOST_SHORTEST_LOOP)) {                                        \
                RQ_ACROSS_ITERATIONS                                                                                   \
                for (; rq_i < rq_end; rq_i++) {                                                                        \
                    rq_step_of_##name(rq_row, rq_i, 0 RQ_PASS_ALL(parameters));                                        \
                }                                                                                                      \
            } else if (rq_end - rq_i >= RQ_HOST_LANES &&                                                               \
                       !(rq_scramble parameters(RQ_SKIP, RQ_SKIP, RQ_SKIP, RQ_OR_SHARED))) {                           \
                for (; rq_end - rq_i >= RQ_HOST_LANES; rq_i += RQ_HOST_LANES) {                                        \
                    RQ_ACROSS_LANES                                                                                    \
                    for (int rq_lane = 0; rq_lane < RQ_HOST_LANES; rq_lane++) {                                        \
                        rq_step_of_##name(rq_row, rq_i + rq_lane, rq_lane RQ_PASS_ALL(parameters));                    \
                    }                                                                                                  \
                    parameters(RQ_SKIP, RQ_SKIP, RQ_SETTLE, RQ_SETTLE);                                                \
                }                                                                                                      \
            } else {                                                                                                   \
                rq_round_of_##name(rq_row, rq_scramble RQ_PASS_ALL(parameters));                                       \
                continue;                                                                                              \
            }                                                                                                          \
            rq_host_advance(rq_row, rank, rq_i - rq_row->rq_at[rank - 1]);                                             \
        }                                                                                                              \
    }                                                                                                                  \
    RQ_HOST_ENTRIES(name, RQ_HOST_LANES, parameters)

#define RQ_BLOCK_KERNEL(name, function, parameters)                                                \
    RQ_HOST_LAYOUTS(name, parameters)                                                              \
    RQ_HOST_PART void rq_work_of_##name(const rq_host_chunk *rq_chunk RQ_TAKE_ALL(parameters))     \
    {                                                                                              \
        const int rq_lane = 0;                                                                     \
        const rq_index rq_size = RQ_THREADS_OF(name) ? RQ_THREADS_OF(name) : rq_chunk->block_size; \
        for (rq_index rq_i = rq_chunk->first; rq_i < rq_chunk->last; rq_i++) {                     \
            const rq_block rq_this = {rq_i, rq_chunk->block_count, rq_size, rq_chunk->barrier};    \
            RQ_HOST_NOTE_CALL(rq_lane, rq_i);                                                      \
            RQ_HOST_CALL(function, rq_this, parameters);                                           \
            parameters(RQ_SKIP, RQ_SKIP, RQ_SETTLE, RQ_SETTLE);                                    \
        }                                                                                          \
    }                                                                                              \
    RQ_HOST_ENTRIES(name, 1, parameters)

#endif
