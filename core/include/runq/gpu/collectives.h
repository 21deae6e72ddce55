/*
 * What a block's threads work out together, with the meaning that <runq/host/block.h> gives it. Each is a barrier too.
 * Part of <runq/gpu/device.h>.
 */
#ifndef RUNQ_GPU_COLLECTIVES_H
#define RUNQ_GPU_COLLECTIVES_H

#ifdef RQ_HAS_LANE_GROUPS

/* The threads of a block that are in this thread's wave. */
struct rq_lane_group {
    unsigned first, count, mine;
};

static RQ_INLINE rq_lane_group rq_group_of(rq_block block)
{
    const unsigned thread = (unsigned)rq_this_thread(block), size = (unsigned)block.size;
    if (rq_is_packed(block)) {
        return {rq_first_lane(block), size, thread};
    }
    const unsigned rest = size - thread / RQ_WAVE_SIZE * RQ_WAVE_SIZE;
    return {0, size % RQ_WAVE_SIZE != 0 && rest < RQ_WAVE_SIZE ? rest : RQ_WAVE_SIZE, thread % RQ_WAVE_SIZE};
}

/* The value of one of the group. */
template <class Value>
RQ_INLINE Value rq_from_lane(rq_lane_group group, Value value, unsigned lane)
{
    return rq_shuffle_words(
        value, [=](uint32_t word) RQ_ALWAYS { return rq_shuffle(word, group.first + lane, group.first, group.count); });
}

/* Where the block fills its lanes, each thread makes the same merges as thread 0, and so has the result already. */
template <class Rules>
RQ_INLINE typename Rules::value rq_fold_packed(rq_block block, typename Rules::value value)
{
    const rq_lane_group group = rq_group_of(block);
#pragma unroll
    for (unsigned distance = RQ_MAX_PACKED_THREADS / 2; distance > 0; distance /= 2) {
        if (distance < block.rq_width) {
            const unsigned partner = group.mine ^ distance;
            const auto other = rq_from_lane(group, value, partner < group.count ? partner : group.mine);
            value = group.count == block.rq_width || partner < group.count ? Rules()(value, other) : value;
        }
    }
    value = group.count == block.rq_width ? value : rq_from_lane(group, value, 0);
    rq_block_barrier(block);
    return value;
}

template <class Value>
RQ_INLINE bool rq_block_any(rq_block block, Value mine)
{
    if (rq_is_packed(block)) {
        rq_block_barrier(block);
        return rq_vote((bool)mine, rq_first_lane(block), (unsigned)block.size);
    }
    const bool found = __syncthreads_or((bool)mine);
    rq_heed_stop(block.rq_flag);
    return found;
}

template <class Value>
RQ_INLINE bool rq_block_all(rq_block block, Value mine)
{
    return !rq_block_any(block, !mine);
}

template <class Value>
RQ_INLINE Value rq_block_broadcast(rq_block block, Value mine, rq_index thread)
{
    const unsigned sender = (unsigned)rq_wrap_thread(thread, block.size);
    if (rq_is_packed(block)) {
        rq_block_barrier(block);
        return rq_from_lane(rq_group_of(block), mine, sender);
    }
    __shared__ rq_words<Value> sent;
    __syncthreads(); /* Some thread may still be reading the last. */
    if (threadIdx.x == sender) {
        __builtin_memcpy(&sent, &mine, sizeof mine);
    }
    rq_block_barrier(block);
    __builtin_memcpy(&mine, &sent, sizeof mine);
    return mine;
}

/* The sum of two numbers of any type. Integers wrap. */
template <class Number>
RQ_INLINE Number rq_plus(Number left, Number right)
{
    typedef rq_either<(Number)0.5 == 0, typename rq_atomic_word<sizeof(Number)>::word, Number> wrapping;
    return (Number)((wrapping)left + (wrapping)right);
}

/* Scans within each wave, and then each thread adds up the totals of the waves. */
template <class Number>
RQ_INLINE Number rq_block_scan(rq_block block, Number &mine)
{
    const rq_lane_group group = rq_group_of(block);
    Number with_mine = rq_plus<Number>(0, mine);
#pragma unroll
    for (unsigned distance = 1; distance < 64; distance *= 2) {
        if (distance < RQ_WAVE_SIZE && distance < block.size) {
            const Number lower = rq_from_lane(group, with_mine, group.mine < distance ? 0 : group.mine - distance);
            with_mine = group.mine < distance ? with_mine : rq_plus(lower, with_mine);
        }
    }
    const Number lower = rq_from_lane(group, with_mine, group.mine > 0 ? group.mine - 1 : 0);
    mine = group.mine > 0 ? lower : 0;
    if (rq_is_packed(block)) {
        rq_block_barrier(block);
        return rq_from_lane(group, with_mine, group.count - 1);
    }

    __shared__ rq_wave_values<Number> waves;
    __syncthreads(); /* Some thread may still be reading the last. */
    if (group.mine == group.count - 1) {
        waves.each[threadIdx.x / RQ_WAVE_SIZE] = with_mine;
    }
    rq_block_barrier(block);
    Number total = 0;
    for (unsigned wave = 0; wave * RQ_WAVE_SIZE < block.size; wave++) {
        mine = wave == threadIdx.x / RQ_WAVE_SIZE ? rq_plus(total, mine) : mine;
        total = rq_plus(total, waves.each[wave]);
    }
    return total;
}

#endif

/* Folds a value over the block, and gives the result to every thread. */
template <class Rules>
RQ_INLINE typename Rules::value rq_fold_for_all(rq_block block, typename Rules::value mine)
{
    mine = Rules()(Rules::identity(), mine);
#ifdef RQ_HAS_LANE_GROUPS
    if (rq_is_packed(block)) {
        return rq_fold_packed<Rules>(block, mine);
    }
#endif
    __shared__ rq_wave_values<typename Rules::value> waves;
    __shared__ typename Rules::value result;
    const typename Rules::value folded = rq_fold_block(mine, waves, Rules());
    if (blockDim.x <= RQ_WAVE_SIZE) {
        __syncthreads(); /* The fold met no barrier, and some thread may still be reading the last result. */
    }
    if (threadIdx.x == 0) {
        result = folded;
    }
    rq_block_barrier(block);
    return result;
}

#define RQ_BLOCK_FOLD(name, type, rules)                  \
    static RQ_INLINE type name(rq_block block, type mine) \
    {                                                     \
        return rq_fold_for_all<rules>(block, mine);       \
    }

#define RQ_BLOCK_FOLDS(word, S, type)                      \
    RQ_BLOCK_FOLD(rq_block_sum, type, rq_rules_rq_sum_##S) \
    RQ_BLOCK_FOLD(rq_block_min, type, rq_rules_rq_min_##S) \
    RQ_BLOCK_FOLD(rq_block_max, type, rq_rules_rq_max_##S)

RQ_C_NUMBER_TYPES(RQ_BLOCK_FOLDS)

#endif
