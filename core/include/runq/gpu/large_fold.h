/*
 * Reducers whose values are too large for registers. Part of <runq/gpu/device.h>.
 *
 * A compiler unrolls a merge and gives each word of each copy a register, wherever the merge is inlined, and its time
 * grows far faster than that code does. So a large value stays in the thread's local memory and goes by reference, and
 * each step is one function with rolled loops. That also lets the steps' copies share one stretch of the stack, which
 * the driver reserves for every thread that the device can hold.
 */
#ifndef RUNQ_GPU_LARGE_FOLD_H
#define RUNQ_GPU_LARGE_FOLD_H

#ifndef RQ_LARGEST_IN_REGISTERS
#define RQ_LARGEST_IN_REGISTERS 512
#endif

template <class Value>
constexpr bool rq_is_large = sizeof(Value) > RQ_LARGEST_IN_REGISTERS;

/* The same object. NVRTC would turn a reference that is only read into one parameter for each word. */
template <class Value>
RQ_INLINE Value &rq_hide(Value &object)
{
    Value *volatile address = &object;
    return *address;
}

/* An rq_folder for large values. It folds each wave, and then the waves' values in the first wave. */
template <class Rules>
struct rq_large_folder {
    typedef typename Rules::rq_worker worker;
    typedef decltype(worker::rq_value) value;

    /* What a value moves in. */
    typedef rq_either<alignof(value) >= 4, uint32_t, unsigned char> piece;
    static constexpr unsigned pieces = sizeof(value) / sizeof(piece), pieces_per_turn = 4;

    struct shared {
        piece of_wave[RQ_MAX_THREADS_PER_BLOCK / 32][pieces_per_turn];
    };

    static RQ_INLINE piece piece_of(const value &whole, unsigned k)
    {
        piece part;
        __builtin_memcpy(&part, (const piece *)&whole + k, sizeof part);
        return part;
    }

    static RQ_INLINE void set_piece(value &whole, unsigned k, piece part)
    {
        __builtin_memcpy((piece *)&whole + k, &part, sizeof part);
    }

    /* Folds the values of the first `count` lanes into lane 0. All of the wave's `lanes` threads call this. */
    static RQ_OUTLINED void fold_wave(value &mine, unsigned count, unsigned lanes)
    {
        const unsigned lane = threadIdx.x % RQ_WAVE_SIZE;
        value higher;
#pragma unroll 1
        for (unsigned distance = RQ_WAVE_SIZE / 2; distance > 0; distance /= 2) {
            if (distance >= count) {
                continue;
            }
#pragma unroll 4
            for (unsigned k = 0; k < pieces; k++) {
                set_piece(higher, k, (piece)rq_shuffle_down(piece_of(mine, k), distance, lanes));
            }
            if (lane < distance && lane + distance < count) {
                Rules::rq_merge_into(mine, higher);
            }
        }
    }

    /* Gives thread N the value of the first lane of wave N, a few pieces at a time. All threads call this. */
    static RQ_INLINE void collect_waves(value &mine, shared &passing, unsigned wave_count)
    {
        const unsigned thread = threadIdx.x;
#pragma unroll 1
        for (unsigned first = 0; first < pieces; first += pieces_per_turn) {
            for (unsigned k = 0; thread % RQ_WAVE_SIZE == 0 && k < pieces_per_turn && first + k < pieces; k++) {
                passing.of_wave[thread / RQ_WAVE_SIZE][k] = piece_of(mine, first + k);
            }
            __syncthreads();
            for (unsigned k = 0; thread < wave_count && k < pieces_per_turn && first + k < pieces; k++) {
                set_piece(mine, first + k, passing.of_wave[thread][k]);
            }
            __syncthreads();
        }
    }

    static RQ_INLINE void begin(worker &mine, shared &)
    {
        Rules::rq_reset(mine.rq_value);
    }

    static RQ_INLINE void settle(worker &)
    {
    }

    static RQ_INLINE void store(worker &mine, shared &passing, value *to, bool)
    {
        const unsigned wave = threadIdx.x / RQ_WAVE_SIZE, wave_count = (blockDim.x + RQ_WAVE_SIZE - 1) / RQ_WAVE_SIZE;
        const unsigned lanes = wave + 1 < wave_count ? RQ_WAVE_SIZE : blockDim.x - wave * RQ_WAVE_SIZE;
        fold_wave(mine.rq_value, lanes, lanes);
        if (wave_count > 1) {
            collect_waves(mine.rq_value, passing, wave_count);
            if (wave == 0) {
                fold_wave(mine.rq_value, wave_count, lanes);
            }
        }
#pragma unroll 4
        for (unsigned k = 0; threadIdx.x == 0 && k < pieces; k++) {
            set_piece(*to, k, piece_of(mine.rq_value, k));
        }
    }

    template <class Partials>
    static RQ_INLINE void gather(worker &mine, shared &passing, const Partials *partials, value Partials::*member)
    {
        begin(mine, passing);
#pragma unroll 1
        for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x) {
            Rules::rq_merge_into(mine.rq_value, partials[block].*member);
        }
    }
};

/*
 * RQ_REDUCER on a GPU, where a value's size decides how it is passed and folded. The user's functions are called with
 * nothing in between, since each call by value may cost a copy.
 */
#undef RQ_DEFINE_REDUCER
#define RQ_DEFINE_REDUCER(name, type, identity, merge)                                                              \
    RQ_REDUCER_RULES(name, type, identity(), merge, RQ_UNCHANGED)                                                   \
    RQ_REDUCER_STATE(name)                                                                                          \
    RQ_FOLD_RULES(name)                                                                                             \
    struct rq_large_rules_##name {                                                                                  \
        typedef name rq_worker;                                                                                     \
        static RQ_OUTLINED void rq_reset(rq_value_##name &rq_held)                                                  \
        {                                                                                                           \
            rq_held = identity();                                                                                   \
        }                                                                                                           \
        static RQ_OUTLINED void rq_merge_into(rq_value_##name &rq_held, const rq_value_##name &rq_term)             \
        {                                                                                                           \
            const rq_value_##name &rq_hidden = rq_hide(rq_term);                                                    \
            rq_held = merge(rq_held, rq_hidden);                                                                    \
        }                                                                                                           \
    };                                                                                                              \
    RQ_FUNCTION void name##_combine(name *rq_reducer,                                                               \
                                    rq_either<rq_is_large<name>, const rq_value_##name &, rq_value_##name> rq_term) \
    {                                                                                                               \
        if constexpr (rq_is_large<name>) {                                                                          \
            rq_large_rules_##name::rq_merge_into(rq_reducer->rq_value, rq_term);                                    \
        } else {                                                                                                    \
            rq_reducer->rq_value = rq_merge_##name(rq_reducer->rq_value, rq_term);                                  \
        }                                                                                                           \
    }                                                                                                               \
    typedef rq_either<rq_is_large<name>, rq_large_folder<rq_large_rules_##name>, rq_folder<rq_rules_##name>>        \
        rq_folder_##name;

#endif
