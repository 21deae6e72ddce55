/*
 * Reducers and hooks. For each reducer, an entry point uses these. All of a block's threads call each together.
 *
 *     rq_shared_NAME                                     what a block keeps for it in shared memory
 *     rq_begin_NAME(self, &worker, &shared, first, step) the workers start with all partials that the launch gathers
 *     rq_store_NAME(self, &worker, partial)              folds the block's workers into a partial
 *     rq_deliver_NAME(result, partial)                   by one thread alone
 *
 * Part of device.h.
 */
#ifndef RUNQ_OPENCL_DEVICE_FOLD_H
#define RUNQ_OPENCL_DEVICE_FOLD_H

/* A compiler's time grows faster than the values that it copies inline. So a large one stays in its worker, and goes by
 * address. */
#define RQ_IS_LARGE(name) (sizeof(rq_value_##name) > RQ_SMALL_VALUES)

RQ_OUTLINED void rq_copy_large(void *to, const void *from, uint size)
{
#pragma unroll 1
    for (uint k = 0; k < size; k++) {
        ((uchar *)to)[k] = ((const uchar *)from)[k];
    }
}

#define RQ_COPY(name, to, from) (RQ_IS_LARGE(name) ? rq_copy_large(to, from, sizeof *(to)) : (void)(*(to) = *(from)))

/*
 * The threads take turns to merge into as many slots as the scratch memory has, and then those are folded in halves. A
 * large value has one slot, in `spare`. The fold's result is in the slot that it returns, until the next barrier.
 *
 * Here and in the other headers a loop with a barrier has at least one pass. PoCL copies all code that follows a
 * barrier which may be skipped, and so its time doubles with each.
 *
 * `identity` and `merge` are calls, the second with *rq_held and *rq_term.
 */
#define RQ_FOLDS(name, identity, merge)                                                                             \
    typedef char rq_shared_##name;                                                                                  \
    RQ_OUTLINED void rq_merge_large_##name(rq_thread *rq_self, rq_value_##name *rq_held,                            \
                                           const rq_value_##name *rq_term)                                          \
    {                                                                                                               \
        *rq_held = merge;                                                                                           \
    }                                                                                                               \
    RQ_FUNCTION void rq_merge_into_##name(rq_thread *rq_self, rq_value_##name *rq_held,                             \
                                          const rq_value_##name *rq_term)                                           \
    {                                                                                                               \
        if (!RQ_HAS_STOPPED) {                                                                                      \
            RQ_IS_LARGE(name) ? rq_merge_large_##name(rq_self, rq_held, rq_term) : (void)(*rq_held = merge);        \
        }                                                                                                           \
    }                                                                                                               \
    RQ_WITH_BARRIERS rq_value_##name *rq_fold_##name(rq_thread *rq_self, const rq_value_##name *mine,               \
                                                     rq_value_##name *spare)                                        \
    {                                                                                                               \
        const bool is_small = sizeof *mine <= RQ_SCRATCH_BYTES / 2;                                                 \
        rq_value_##name *const slots = is_small ? (rq_value_##name *)rq_self->scratch : spare;                      \
        const uint thread = rq_thread_number();                                                                     \
        uint count = min(rq_thread_count(), is_small ? (uint)(RQ_SCRATCH_BYTES / sizeof *mine) : 1);                \
        uint first = 0;                                                                                             \
        do {                                                                                                        \
            rq_meet_and_heed(rq_self);                                                                              \
            if (first < rq_thread_count()) {                                                                        \
                if (first == 0 && thread < count) {                                                                 \
                    RQ_COPY(name, &slots[thread], mine);                                                            \
                } else if (thread - first < count) {                                                                \
                    rq_merge_into_##name(rq_self, &slots[thread - first], mine);                                    \
                }                                                                                                   \
                first += count;                                                                                     \
            } else {                                                                                                \
                if (thread < count / 2) {                                                                           \
                    rq_merge_into_##name(rq_self, &slots[thread], &slots[thread + count - count / 2]);              \
                }                                                                                                   \
                count -= count / 2;                                                                                 \
            }                                                                                                       \
        } while (first < rq_thread_count() || count > 1);                                                           \
        rq_meet_and_heed(rq_self);                                                                                  \
        return slots;                                                                                               \
    }                                                                                                               \
    RQ_FUNCTION void rq_begin_##name(rq_thread *rq_self, name *worker, char *shared, const void *first, ulong step) \
    {                                                                                                               \
        rq_value_##name small, *const held = RQ_IS_LARGE(name) ? (rq_value_##name *)worker : &small;                \
        *held = identity;                                                                                           \
        for (uint block = rq_thread_number(); block < rq_self->launch->gathers; block += rq_thread_count()) {       \
            rq_merge_into_##name(rq_self, held, (const void *)((const char *)first + block * step));                \
        }                                                                                                           \
        RQ_IS_LARGE(name) ? (void)0 : (void)(*worker = rq_start_##name(small));                                     \
    }                                                                                                               \
    RQ_WITH_BARRIERS void rq_store_##name(rq_thread *rq_self, name *worker, rq_value_##name *partial)               \
    {                                                                                                               \
        rq_value_##name small;                                                                                      \
        const rq_value_##name *const mine =                                                                         \
            RQ_IS_LARGE(name) ? (rq_value_##name *)worker : (small = rq_read_##name(worker), &small);               \
        const rq_value_##name *const folded = rq_fold_##name(rq_self, mine, partial);                               \
        if (rq_thread_number() == 0) {                                                                              \
            RQ_COPY(name, partial, folded);                                                                         \
        }                                                                                                           \
    }                                                                                                               \
    RQ_FUNCTION void rq_deliver_##name(rq_value_##name *result, const rq_value_##name *partial)                     \
    {                                                                                                               \
        RQ_IS_LARGE(name) ? rq_copy_large(result, partial, sizeof *result)                                          \
                          : (void)(*result = rq_finish_##name(*partial));                                           \
    }

#define RQ_REDUCER_SUPPORT(name) RQ_FOLDS(name, rq_identity_##name(), rq_merge_##name(*rq_held, *rq_term))
#define RQ_PAIR_REDUCER_SUPPORT(name, first, second) RQ_REDUCER_SUPPORT(name)

/* The front end prints whole calls for the user's functions. */
#undef RQ_DEFINE_REDUCER
#define RQ_DEFINE_REDUCER(name, type, identity, merge)                           \
    typedef type rq_value_##name;                                                \
    RQ_REDUCER_STATE(name)                                                       \
    RQ_FUNCTION type rq_finish_##name(type rq_merged)                            \
    {                                                                            \
        return rq_merged;                                                        \
    }                                                                            \
    RQ_FOLDS(name, identity, merge)                                              \
    RQ_FUNCTION void name##_combine(rq_thread *rq_self, name *worker, type term) \
    {                                                                            \
        rq_merge_into_##name(rq_self, &worker->rq_value, &term);                 \
    }

#undef RQ_HOOKS
#define RQ_HOOKS(type, begin, end, needs_barrier)                                            \
    RQ_FUNCTION void rq_begin_##type(rq_thread *rq_self, type *rq_state, rq_index rq_worker) \
    {                                                                                        \
        begin;                                                                               \
    }                                                                                        \
    RQ_FUNCTION void rq_end_##type(rq_thread *rq_self, type *rq_state, rq_index rq_worker)   \
    {                                                                                        \
        end;                                                                                 \
    }                                                                                        \
    struct rq_takes_a_semicolon

/* An array sum has the layout of an rq_array. It has no copy, so its hooks do nothing. */
#define RQ_ARRAY_SUM(S, type)                                                      \
    typedef struct rq_array_sum_##S {                                              \
        RQ_GLOBAL type *items;                                                     \
        rq_index length;                                                           \
        uint64_t copy;                                                             \
    } rq_array_sum_##S;                                                            \
    RQ_HOOKS(rq_array_sum_##S, , , false);                                         \
    RQ_OVERLOADED void rq_add_at(rq_array_sum_##S *sum, type term, rq_index place) \
    {                                                                              \
        rq_atomic_add((type *)sum->items + place, term);                           \
    }

RQ_NUMBER_TYPES(RQ_ARRAY_SUM)

#endif
