/*
 * Array sums on a GPU. Where rq_gpu_share_memory has made room, each block of the hardware adds to a copy in its shared
 * memory, and adds that to the array at its end. Part of <runq/gpu/device.h>.
 */
#ifndef RUNQ_GPU_ARRAY_SUMS_H
#define RUNQ_GPU_ARRAY_SUMS_H

#define RQ_HAS_ARRAY_SUMS

/*
 * An addition to a copy is a loop, above which a compiler moves no load. So every other iteration of a light loop holds
 * its first term back, and the loads of two go out together.
 */
template <class Item>
struct rq_held_term {
    Item term = 0;
    unsigned place = 0;
    bool is_there = false, has_room = false, is_first_of_two = false;
};

/* The copy ends at that offset in the shared memory, or else that is 0. */
template <class Item>
struct rq_array_sum {
    Item *items;
    rq_index length;
    uint64_t copy_end;
    rq_held_term<Item> *held;

    RQ_INLINE Item *copy() const
    {
        return (Item *)(RQ_SHARED_MEMORY + (unsigned)copy_end) - (unsigned)length;
    }

    RQ_INLINE void add_held_term() const
    {
        if (held->is_there) {
            rq_atomic_add(copy() + held->place, held->term);
            held->is_there = false;
        }
    }
};

template <class Item>
struct rq_hooked<rq_array_sum<Item>> {
    typedef rq_array given;
    typedef rq_held_term<Item> aside;

    static RQ_INLINE rq_array_sum<Item> start(const rq_array &argument, aside &held)
    {
        return {(Item *)argument.items, argument.length, argument.copy, &held};
    }

    static RQ_INLINE void begin_light_iteration(rq_array_sum<Item> &sum)
    {
        sum.held->has_room = sum.held->is_first_of_two = !sum.held->is_first_of_two;
        if (sum.held->has_room) {
            sum.add_held_term();
        }
    }
};

/* What changes no sum: for floating point, that is -0.0. */
template <class Item>
RQ_INLINE Item rq_no_term()
{
    return -(Item)0;
}

template <class Item>
RQ_INLINE void rq_add_at(rq_array_sum<Item> *sum, rq_same_as<Item> term, rq_index place)
{
    if (!sum->copy_end) {
        rq_atomic_add(sum->items + place, term);
    } else if (sum->held->has_room) {
        *sum->held = {.term = term, .place = (unsigned)place, .is_there = true, .is_first_of_two = true};
    } else {
        rq_atomic_add(sum->copy() + (unsigned)place, term);
    }
}

template <class Item>
RQ_INLINE void rq_clear_copy(const rq_array_sum<Item> *sum)
{
    if (sum->copy_end) {
        for (unsigned k = threadIdx.x; k < (unsigned)sum->length; k += blockDim.x) {
            sum->copy()[k] = rq_no_term<Item>();
        }
        __syncthreads();
    }
}

template <class Item>
RQ_INLINE void rq_deliver_copy(const rq_array_sum<Item> *sum)
{
    typedef typename rq_atomic_word<sizeof(Item)>::word word;
    if (sum->copy_end) {
        sum->add_held_term();
        __syncthreads();
        for (unsigned k = threadIdx.x; k < (unsigned)sum->length; k += blockDim.x) {
            const Item term = sum->copy()[k];
            if (rq_same_bits<word>(term) != rq_same_bits<word>(rq_no_term<Item>())) {
                rq_atomic_add(sum->items + k, term);
            }
        }
    }
}

#define RQ_ARRAY_SUM(S, type)                                                        \
    typedef rq_array_sum<type> rq_array_sum_##S;                                     \
    static RQ_INLINE void rq_begin_rq_array_sum_##S(rq_array_sum_##S *sum, rq_index) \
    {                                                                                \
        rq_clear_copy(sum);                                                          \
    }                                                                                \
    static RQ_INLINE void rq_end_rq_array_sum_##S(rq_array_sum_##S *sum, rq_index)   \
    {                                                                                \
        rq_deliver_copy(sum);                                                        \
    }

RQ_NUMBER_TYPES(RQ_ARRAY_SUM)

#endif
