/* Block kernels on a GPU, with the meaning that <runq/host/block.h> gives them. Part of <runq/gpu/device.h>. */
#ifndef RUNQ_GPU_BLOCK_H
#define RUNQ_GPU_BLOCK_H

#ifndef RQ_SAME_IN_WAVE
#define RQ_SAME_IN_WAVE(word) (word)
#endif

struct rq_block {
    rq_index index, count, size;
    unsigned rq_width; /* If it is packed: the lanes that it takes of a wave, its size up to a power of two. Else 0. */
    uint32_t *rq_ticket;
    rq_stop_flag rq_flag;
};

/* In a helper that is not inlined this is no constant. A barrier behind a mask of no lanes might then still count. */
static RQ_INLINE bool rq_is_packed(rq_block block)
{
    return RQ_SAME_IN_WAVE(block.rq_width) != 0;
}

static RQ_INLINE rq_index rq_this_thread(rq_block block)
{
    return threadIdx.x & (block.rq_width - 1);
}

/* The lane of a packed block's thread 0. */
static RQ_INLINE unsigned rq_first_lane(rq_block block)
{
    return threadIdx.x % RQ_WAVE_SIZE & -block.rq_width;
}

static RQ_INLINE void rq_block_barrier(rq_block block)
{
#ifdef RQ_HAS_LANE_GROUPS
    if (rq_is_packed(block)) {
        return rq_meet(rq_first_lane(block), (unsigned)block.size);
    }
#endif
    __syncthreads();
    rq_heed_stop(block.rq_flag);
}

#include <runq/gpu/thread_loops.h>

#define RQ_PRIVATE(type, name) rq_same_type<type> name
#define RQ_MINE(name, t) (name)

/* The blocks' shares add up to 2^31, so the last to arrive flips the word's top bit and leaves the rest at zero. */
static RQ_INLINE void rq_grid_barrier(rq_block block)
{
    rq_meet_for_release();
    if (threadIdx.x == 0) {
        rq_heed_stop(block.rq_flag); /* The others do so below, since this thread may yet raise the flag. */
        uint32_t *const word = block.rq_ticket + RQ_GPU_BARRIER_WORD;
        const uint32_t share = blockIdx.x > 0 ? 1 : 0x80000000 - (gridDim.x - 1);
        const uint32_t phase = rq_count_in_order(word, share) >> 31;
        while (*(volatile uint32_t *)word >> 31 == phase) {
            if (block.rq_flag && *(volatile uint32_t *)(block.rq_ticket + RQ_GPU_STOPPED_WORD)) {
                *block.rq_flag = 1;
                break;
            }
            rq_pause();
        }
        rq_device_fence();
    }
    rq_block_barrier(block);
}

#endif
