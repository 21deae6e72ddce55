/* Folding values over a block and over the grid, in a fixed order. Part of <runq/gpu/device.h>. */
#ifndef RUNQ_GPU_FOLD_H
#define RUNQ_GPU_FOLD_H

/* Any value as the 32-bit words that a shuffle moves. */
template <class Value>
struct rq_words {
    static constexpr int count = (sizeof(Value) + 3) / 4;
    uint32_t each[count];
};

/* The value whose words are shuffle(word) of this one's. */
template <class Value, class Shuffle>
RQ_INLINE Value rq_shuffle_words(Value value, Shuffle shuffle)
{
    rq_words<Value> words = {};
    __builtin_memcpy(&words, &value, sizeof value);
    for (int k = 0; k < words.count; k++) {
        words.each[k] = shuffle(words.each[k]);
    }
    __builtin_memcpy(&value, &words, sizeof value);
    return value;
}

/* The value of the lane `distance` higher. All of the wave's `lanes` threads call this. */
template <class Value>
RQ_INLINE Value rq_from_higher_lane(Value value, unsigned distance, unsigned lanes)
{
    return rq_shuffle_words(value, [=](uint32_t word) RQ_ALWAYS { return rq_shuffle_down(word, distance, lanes); });
}

/* Folds the values of the first `count` lanes into lane 0. All of the wave's `lanes` threads call this. */
template <class Value, class Merge>
RQ_INLINE Value rq_fold_wave(Value value, unsigned lane, unsigned count, unsigned lanes, Merge merge)
{
    const auto take = [&](unsigned distance, unsigned among) RQ_ALWAYS {
        const Value higher = rq_from_higher_lane(value, distance, among);
        if (lane < distance && lane + distance < count) {
            value = merge(value, higher);
        }
    };
    /* The usual case, on which a short launch waits twice. A longer merge would take registers from the kernel. */
    if (sizeof(Value) <= 8 && sizeof(typename Merge::worker) == sizeof(Value) && lanes == RQ_WAVE_SIZE) {
#pragma unroll
        for (unsigned distance = 32; distance > 0; distance /= 2) {
            if (distance < RQ_WAVE_SIZE && distance < count) {
                take(distance, RQ_WAVE_SIZE);
            }
        }
    } else {
#pragma unroll 1
        for (unsigned distance = RQ_WAVE_SIZE / 2; distance > 0; distance /= 2) {
            take(distance, lanes);
        }
    }
    return value;
}

/* Shared memory for the waves' values. A large value takes turns, so that it leaves room for the kernel's own. */
template <class Value>
struct rq_wave_values {
    static constexpr unsigned most = sizeof(Value) <= 16 ? RQ_MAX_THREADS_PER_BLOCK / 32 : 512 / sizeof(Value);
    static constexpr unsigned count = most > 0 ? most : 1;
    Value each[count];
};

/*
 * Folds one value of each thread, for a block of any size. The result is thread 0's. All threads call this, and must
 * meet at a barrier before they use `waves` again.
 */
template <class Value, class Merge>
RQ_INLINE Value rq_fold_block(Value value, rq_wave_values<Value> &waves, Merge merge)
{
    const unsigned thread = threadIdx.x, threads = blockDim.x;
    const unsigned lane = thread % RQ_WAVE_SIZE, wave = thread / RQ_WAVE_SIZE;
    const unsigned wave_count = (threads + RQ_WAVE_SIZE - 1) / RQ_WAVE_SIZE;
    const unsigned lanes = wave + 1 < wave_count ? RQ_WAVE_SIZE : threads - wave * RQ_WAVE_SIZE;

    value = rq_fold_wave(value, lane, lanes, lanes, merge);
    if constexpr (rq_wave_values<Value>::count == RQ_MAX_THREADS_PER_BLOCK / 32) {
        if (wave_count > 1) {
            if (lane == 0) {
                waves.each[wave] = value;
            }
            __syncthreads();
            if (wave == 0) {
                value = rq_fold_wave(waves.each[lane < wave_count ? lane : 0], lane, wave_count, RQ_WAVE_SIZE, merge);
            }
        }
    } else {
#pragma unroll 1
        for (unsigned first = 1; first < wave_count; first += waves.count) {
            if (first > 1) {
                __syncthreads();
            }
            if (lane == 0 && wave - first < waves.count) {
                waves.each[wave - first] = value;
            }
            __syncthreads();
#pragma unroll 1
            for (unsigned k = 0; thread == 0 && k < waves.count && first + k < wave_count; k++) {
                value = merge(value, waves.each[k]);
            }
        }
    }
    return value;
}

/*
 * What an entry point does with a reducer. All threads of a block call each function but `settle` together.
 *
 *     begin       the begin hook
 *     settle      runs after each slot or block
 *     store       folds the block's workers into `to`: a partial or, if `is_result`, the result
 *     gather      in the last block: makes its workers hold all of the grid's partials, ready for `store`
 */
template <class Rules>
struct rq_folder {
    typedef typename Rules::worker worker;
    typedef typename Rules::value value;
    typedef rq_wave_values<value> shared;

    static RQ_INLINE void begin(worker &mine, shared &)
    {
        mine = Rules::start(Rules::identity());
    }

    static RQ_INLINE void settle(worker &)
    {
    }

    static RQ_INLINE void store(worker &mine, shared &waves, value *to, bool is_result)
    {
        const value folded = rq_fold_block(Rules::read(mine), waves, Rules());
        if (threadIdx.x == 0) {
            *to = is_result ? Rules::finish(folded) : folded;
        }
    }

    template <class Partials>
    static RQ_INLINE void gather(worker &mine, shared &, const Partials *partials, value Partials::*member)
    {
        value folded = Rules::identity();
        constexpr unsigned batch = sizeof(value) <= 16 ? 3 : 1;
#pragma unroll 1
        for (unsigned first = threadIdx.x; first < gridDim.x; first += batch * blockDim.x) {
            value each[batch];
#pragma unroll
            for (unsigned k = 0; k < batch; k++) { /* With no branch, so that the loads go out together. */
                each[k] = partials[first + k * blockDim.x < gridDim.x ? first + k * blockDim.x : first].*member;
            }
#pragma unroll
            for (unsigned k = 0; k < batch; k++) {
                folded = first + k * blockDim.x < gridDim.x ? Rules()(folded, each[k]) : folded;
            }
        }
        mine = Rules::start(folded);
    }
};

/* Gathers a reducer's functions in rq_rules_NAME. */
#define RQ_FOLD_RULES(name)                                                                     \
    struct rq_rules_##name {                                                                    \
        typedef name worker;                                                                    \
        typedef rq_value_##name value;                                                          \
        static RQ_INLINE rq_value_##name identity()                                             \
        {                                                                                       \
            return rq_identity_##name();                                                        \
        }                                                                                       \
        static RQ_INLINE name start(rq_value_##name first)                                      \
        {                                                                                       \
            return rq_start_##name(first);                                                      \
        }                                                                                       \
        static RQ_INLINE rq_value_##name read(const name &mine)                                 \
        {                                                                                       \
            return rq_read_##name(&mine);                                                       \
        }                                                                                       \
        static RQ_INLINE rq_value_##name finish(rq_value_##name merged)                         \
        {                                                                                       \
            return rq_finish_##name(merged);                                                    \
        }                                                                                       \
        RQ_INLINE rq_value_##name operator()(rq_value_##name left, rq_value_##name right) const \
        {                                                                                       \
            return rq_merge_##name(left, right);                                                \
        }                                                                                       \
    };

/* Names a reducer's rq_folder as rq_folder_NAME. */
#define RQ_REDUCER_SUPPORT(name) \
    RQ_FOLD_RULES(name)          \
    typedef rq_folder<rq_rules_##name> rq_folder_##name;

#define RQ_PAIR_REDUCER_SUPPORT(name, first, second) RQ_REDUCER_SUPPORT(name)
#define RQ_HOOKS_SUPPORT(type)

/* A block barrier after which one thread's fence releases what all of them have stored. */
static RQ_INLINE void rq_meet_for_release()
{
    RQ_AWAIT_STORES();
    __syncthreads();
}

/* Whether this block is the last to store its partials, and so sees them all. It leaves the ticket at zero. */
static RQ_INLINE bool rq_is_last_block(uint32_t *ticket, bool &shared_answer)
{
    rq_meet_for_release();
    if (threadIdx.x == 0) {
        const bool last = rq_count_in_order(ticket + RQ_GPU_FINISHED_WORD, 1) == gridDim.x - 1;
        if (last) {
            ticket[RQ_GPU_FINISHED_WORD] = 0;
        }
        shared_answer = last;
    }
    __syncthreads();
    return shared_answer;
}

/* Tells a waiting host that the results, and all else that the kernel wrote, are there. */
static RQ_INLINE void rq_signal_host(const rq_gpu_launch &launch)
{
    if (launch.signal) {
        rq_meet_for_release();
        if (threadIdx.x == 0) {
            rq_publish(launch.signal, launch.sequence);
        }
    }
}

#endif
