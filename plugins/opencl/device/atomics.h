/* Atomics, with the meaning that <runq/host/atomics.h> gives them. Part of device.h. */
#ifndef RUNQ_OPENCL_DEVICE_ATOMICS_H
#define RUNQ_OPENCL_DEVICE_ATOMICS_H

#define RQ_RELAXED memory_order_relaxed, memory_scope_device

/* NVIDIA's driver does not promise a fence that reaches beyond a block. */
#ifdef __NV_CL_C_VERSION
#define rq_fence() __asm__ volatile("fence.acq_rel.gpu;" : : : "memory")
#else
#define rq_fence() \
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device)
#endif

#define RQ_BY_DRIVER(name, type)                                                                  \
    RQ_OVERLOADED type rq_atomic_##name(type *place, type term)                                   \
    {                                                                                             \
        return atomic_fetch_##name##_explicit((volatile atomic_##type *)place, term, RQ_RELAXED); \
    }

#define RQ_EXCHANGES(type, word)                                                                                   \
    RQ_OVERLOADED type rq_atomic_exchange(type *place, type value)                                                 \
    {                                                                                                              \
        return as_##type(atomic_exchange_explicit((volatile atomic_##word *)place, as_##word(value), RQ_RELAXED)); \
    }                                                                                                              \
    RQ_OVERLOADED type rq_atomic_compare_exchange(type *place, type expected, type value)                          \
    {                                                                                                              \
        word seen = as_##word(expected);                                                                           \
        atomic_compare_exchange_strong_explicit((volatile atomic_##word *)place, &seen, as_##word(value),          \
                                                memory_order_relaxed, RQ_RELAXED);                                 \
        return as_##type(seen);                                                                                    \
    }

/* Applies `operation` until no other thread comes between. It does not write a value that is there already. */
#define RQ_BY_UPDATE(name, type, word, operation)                                                \
    RQ_OVERLOADED type rq_atomic_##name(type *place, type term)                                  \
    {                                                                                            \
        word seen = atomic_load_explicit((volatile atomic_##word *)place, RQ_RELAXED), expected; \
        do {                                                                                     \
            expected = seen;                                                                     \
            const word wanted = as_##word(operation(as_##type(expected), term));                 \
            if (wanted != expected) {                                                            \
                seen = rq_atomic_compare_exchange((word *)place, expected, wanted);              \
            }                                                                                    \
        } while (seen != expected);                                                              \
        return as_##type(seen);                                                                  \
    }

#define RQ_INTEGER_ATOMICS(type) \
    RQ_EXCHANGES(type, type)     \
    RQ_BY_DRIVER(add, type)      \
    RQ_BY_DRIVER(min, type)      \
    RQ_BY_DRIVER(max, type)      \
    RQ_BY_DRIVER(and, type)      \
    RQ_BY_DRIVER(or, type)       \
    RQ_BY_DRIVER(xor, type)

#define RQ_FLOATING_ATOMICS(S, type, word)       \
    RQ_EXCHANGES(type, word)                     \
    RQ_BY_UPDATE(add, type, word, rq_add_##S)    \
    RQ_BY_UPDATE(min, type, word, rq_lesser_##S) \
    RQ_BY_UPDATE(max, type, word, rq_greater_##S)

RQ_INTEGER_ATOMICS(int)
RQ_INTEGER_ATOMICS(uint)
RQ_INTEGER_ATOMICS(long)
RQ_INTEGER_ATOMICS(ulong)
RQ_FLOATING_ATOMICS(f32, float, uint)
#ifndef RQ_LACKS_DOUBLE
RQ_FLOATING_ATOMICS(f64, double, ulong)
#endif

#endif
