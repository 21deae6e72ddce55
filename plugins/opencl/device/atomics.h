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

#define RQ_FLOATING_ATOMICS(S, type, word)              \
    RQ_EXCHANGES(type, word)                            \
    RQ_BY_UPDATE(add_by_update, type, word, rq_add_##S) \
    RQ_BY_UPDATE(min, type, word, rq_lesser_##S)        \
    RQ_BY_UPDATE(max, type, word, rq_greater_##S)

RQ_INTEGER_ATOMICS(int)
RQ_INTEGER_ATOMICS(uint)
RQ_INTEGER_ATOMICS(long)
RQ_INTEGER_ATOMICS(ulong)
RQ_FLOATING_ATOMICS(f32, float, uint)
#ifndef RQ_LACKS_DOUBLE
RQ_FLOATING_ATOMICS(f64, double, ulong)
#endif

/* ---- Floating sums, which many threads at one place would take for ever to make by updates ---- */

#if defined __NV_CL_C_VERSION
#define RQ_ADD_IN_HARDWARE(type, S, letter, place, term) \
    ({                                                   \
        type rq_old;                                     \
        __asm__ volatile("atom.add." #S " %0, [%1], %2;" \
                         : "=" #letter(rq_old)           \
                         : "l"(place), #letter(term)     \
                         : "memory");                    \
        rq_old;                                          \
    })
#elif defined __opencl_c_ext_fp32_global_atomic_add && defined __opencl_c_ext_fp32_local_atomic_add && \
    defined __opencl_c_ext_fp64_global_atomic_add && defined __opencl_c_ext_fp64_local_atomic_add
#define RQ_ADD_IN_HARDWARE(type, S, letter, place, term) \
    atomic_fetch_add_explicit((volatile atomic_##type *)place, term, RQ_RELAXED)
#else
#define RQ_ADD_IN_HARDWARE(type, S, letter, place, term) rq_atomic_add_by_update(place, term)
#endif

/* Hardware may flush a float's denormals. A term of 2^-100 or more neither notices one nor leaves one behind. */
RQ_OVERLOADED float rq_atomic_add(float *place, float term)
{
    return fabs(term) < 0x1p-100F ? rq_atomic_add_by_update(place, term)
                                  : RQ_ADD_IN_HARDWARE(float, f32, f, place, term);
}

#ifndef RQ_LACKS_DOUBLE
RQ_OVERLOADED double rq_atomic_add(double *place, double term)
{
    return RQ_ADD_IN_HARDWARE(double, f64, d, place, term);
}
#endif

#endif
