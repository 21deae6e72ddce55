#include <runq/kernel.h>

/* Applies every operation in turn to places that start at 6, and gives what each returned and then left. */
#define APPLY(operation, at, ...)                 \
    *(at) = 6;                                    \
    *seen++ = (double)operation(at, __VA_ARGS__); \
    *seen++ = (double)*(at)

#define APPLY_TO_NUMBER(at)                      \
    APPLY(rq_atomic_add, at, 3);                 \
    APPLY(rq_atomic_min, at, 3);                 \
    APPLY(rq_atomic_max, at, 9);                 \
    APPLY(rq_atomic_exchange, at, 4);            \
    APPLY(rq_atomic_compare_exchange, at, 6, 1); \
    APPLY(rq_atomic_compare_exchange, at, 5, 1)

static void apply_to_bits(uint64_t *at, double *seen)
{
    APPLY(rq_atomic_and, at, 3);
    APPLY(rq_atomic_or, at, 3);
    APPLY(rq_atomic_xor, at, 3);
}

RQ_KERNEL void apply_all(rq_block block, RQ_LOCAL float *given, double *results)
{
    RQ_LOCAL int32_t narrow;
    RQ_LOCAL uint64_t wide[2];
    RQ_ONCE(block) {
        double *seen = results;
        APPLY_TO_NUMBER(given);
        APPLY_TO_NUMBER(&narrow);
        apply_to_bits(wide + 1, seen);
    }
}

/* Neighbours meet in one bin, in a loop that a compiler may vectorise. */
RQ_KERNEL void count_locally(rq_block block, const int *restrict bins, int count, int *restrict out)
{
    RQ_LOCAL int own[4];
    RQ_EACH_INDEX(block, k, 0, 4) {
        own[k] = 0;
    }
    RQ_ONCE(block) {
#pragma omp simd
        for (int k = 0; k < count; k++) {
#pragma omp atomic
            own[bins[k]]++;
        }
    }
    RQ_EACH_INDEX(block, k, 0, 4) {
        out[k] = own[k];
    }
}

/* ---- Each of these has one atomic, which may be aimed at global memory ---- */

RQ_KERNEL void either(rq_block block, RQ_LOCAL int *own, int *global)
{
    RQ_EACH_THREAD(block, t) {
        rq_atomic_add(t % 2 ? own : global, 1);
    }
}

RQ_KERNEL void moved_later(rq_block block, RQ_LOCAL int *own, int *global, int count)
{
    RQ_ONCE(block) {
        int *place = own;
        for (int k = 0; k < count; k++) {
            rq_atomic_add(place, 1);
            place = global + k;
        }
    }
}

RQ_KERNEL void held_locally(rq_block block, int *global)
{
    RQ_LOCAL int *held;
    RQ_ONCE(block) {
        held = global;
    }
    RQ_EACH_THREAD(block, t) {
        rq_atomic_add(held, 1);
    }
}

static void bump(int *place)
{
    rq_atomic_add(place, 1);
}

static void pass_on(int *place)
{
    bump(place);
}

RQ_KERNEL void bump_locally(rq_block block, RQ_LOCAL int *own)
{
    RQ_ONCE(block) {
        pass_on(own);
    }
}

RQ_KERNEL void bump_globally(rq_index i, int *global)
{
    pass_on(global + i / 2);
}

RQ_KERNEL void also_a_helper(rq_block block, RQ_LOCAL int *own)
{
    RQ_ONCE(block) {
        rq_atomic_add(own, 1);
    }
}

RQ_KERNEL void calls_a_kernel(rq_block block, int *global)
{
    also_a_helper(block, global);
}

static void bump_by_pointer(int *place)
{
    rq_atomic_add(place, 2);
}

RQ_KERNEL void through_a_pointer(rq_block block, RQ_LOCAL int *own, int *global)
{
    RQ_ONCE(block) {
        void (*const called)(int *) = bump_by_pointer;
        bump_by_pointer(own);
        called(global);
    }
}
