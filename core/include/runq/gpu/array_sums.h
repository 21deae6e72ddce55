/*
 * Array sums on a GPU. Where rq_gpu_share_memory has made room, each block of the hardware adds to a copy in its shared
 * memory, and adds that to the array at its end. Part of <runq/gpu/device.h>.
 */
#ifndef RUNQ_GPU_ARRAY_SUMS_H
#define RUNQ_GPU_ARRAY_SUMS_H

#define RQ_HAS_ARRAY_SUMS

/* As rq_array, whose `copy` is the offset of that copy's end. */
template <class Item>
struct rq_array_sum {
    Item *items;
    rq_index length;
    uint64_t copy_end;

    RQ_INLINE Item *copy() const
    {
        return (Item *)(RQ_SHARED_MEMORY + (unsigned)copy_end) - (unsigned)length;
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
    if (sum->copy_end) {
        rq_atomic_add(sum->copy() + (unsigned)place, term);
    } else {
        rq_atomic_add(sum->items + place, term);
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
