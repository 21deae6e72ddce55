/* Block kernels, with the meaning that <runq/host/block.h> gives them. Part of device.h. */
#ifndef RUNQ_OPENCL_DEVICE_BLOCK_H
#define RUNQ_OPENCL_DEVICE_BLOCK_H

typedef struct rq_block {
    rq_index index, count, size;
    void *rq_unused; /* It has the host's size. */
} rq_block;

#define rq_this_thread(block) ((rq_index)RQ_FOR_USERS(rq_thread_number()))
#define rq_block_barrier(block) rq_meet_and_heed(rq_self)

/* No device has cooperative launches, so a kernel that needs this is never run. */
#define rq_grid_barrier rq_block_barrier

#include <runq/gpu/thread_loops.h>

#define RQ_PRIVATE(type, name) __typeof__(type) name
#define RQ_MINE(name, t) (name)

/* ---- What the threads work out together. Each begins with a barrier, after which the scratch memory is free. ---- */

#define RQ_BLOCK_FOLD(name, type, reducer)                                                \
    RQ_OVERLOADED __attribute__((always_inline)) type name(rq_thread *rq_self, type mine) \
    {                                                                                     \
        mine = rq_merge_##reducer(rq_identity_##reducer(), mine);                         \
        return *rq_fold_##reducer(rq_self, &mine, 0);                                     \
    }

/* A scan takes as many threads at a time as the scratch memory has slots, and doubles its stride over them. */
#define RQ_COLLECTIVES(S, type)                                                                         \
    RQ_BLOCK_FOLD(rq_sum_over_block, type, rq_sum_##S)                                                  \
    RQ_BLOCK_FOLD(rq_min_over_block, type, rq_min_##S)                                                  \
    RQ_BLOCK_FOLD(rq_max_over_block, type, rq_max_##S)                                                  \
    RQ_OVERLOADED __attribute__((always_inline)) type rq_scan_block(rq_thread *rq_self, type *mine)     \
    {                                                                                                   \
        type *const slots = (type *)rq_self->scratch;                                                   \
        const uint room = RQ_SCRATCH_BYTES / sizeof(type);                                              \
        type total = 0;                                                                                 \
        uint first = 0;                                                                                 \
        do {                                                                                            \
            const uint count = min(room, rq_thread_count() - first), slot = rq_thread_number() - first; \
            type with_mine = rq_add_##S(0, *mine);                                                      \
            uint stride = 1;                                                                            \
            do {                                                                                        \
                rq_meet();                                                                              \
                if (slot < count) {                                                                     \
                    slots[slot] = with_mine;                                                            \
                }                                                                                       \
                rq_meet();                                                                              \
                if (slot < count && slot >= stride) {                                                   \
                    with_mine = rq_add_##S(slots[slot - stride], with_mine);                            \
                }                                                                                       \
            } while ((stride *= 2) < 2 * count);                                                        \
            if (slot < count) {                                                                         \
                *mine = slot > 0 ? rq_add_##S(total, slots[slot - 1]) : total;                          \
            }                                                                                           \
            total = rq_add_##S(total, slots[count - 1]);                                                \
        } while ((first += room) < rq_thread_count());                                                  \
        return total;                                                                                   \
    }

RQ_COLLECTIVES(i32, int)
RQ_COLLECTIVES(u32, uint)
RQ_COLLECTIVES(i64, long)
RQ_COLLECTIVES(u64, ulong)
RQ_COLLECTIVES(f32, float)
#ifndef RQ_LACKS_DOUBLE
RQ_COLLECTIVES(f64, double)
#endif

/* Returns where the sender's value is, until the next barrier. */
RQ_WITH_BARRIERS const void *rq_send_to_block(rq_thread *rq_self, const void *mine, ulong size, rq_index sender)
{
    rq_meet();
    if (rq_thread_number() == rq_wrap_thread(sender, rq_thread_count())) {
        __builtin_memcpy(rq_self->scratch, mine, size);
    }
    rq_meet();
    return rq_self->scratch;
}

#define rq_block_sum(block, mine) rq_sum_over_block(rq_self, mine)
#define rq_block_min(block, mine) rq_min_over_block(rq_self, mine)
#define rq_block_max(block, mine) rq_max_over_block(rq_self, mine)
#define rq_block_any(block, mine) ((bool)rq_max_over_block(rq_self, (int)(bool)(mine)))
#define rq_block_all(block, mine) ((bool)rq_min_over_block(rq_self, (int)(bool)(mine)))
#define rq_block_scan(block, mine) rq_scan_block(rq_self, &(mine))
#define rq_block_broadcast(block, mine, sender)                                                                 \
    ({                                                                                                          \
        __typeof__(mine) rq_sent;                                                                               \
        __builtin_memcpy(&rq_sent, rq_send_to_block(rq_self, &(mine), sizeof rq_sent, sender), sizeof rq_sent); \
        rq_sent;                                                                                                \
    })

#endif
