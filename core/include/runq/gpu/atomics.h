/* Atomics on a GPU, with the meaning that <runq/host/atomics.h> gives them. Part of <runq/gpu/device.h>. */
#ifndef RUNQ_GPU_ATOMICS_H
#define RUNQ_GPU_ATOMICS_H

/* The unsigned integer that the vendors' atomics take for a number of this size. */
template <int size>
struct rq_atomic_word {
    typedef unsigned word;
};

template <>
struct rq_atomic_word<8> {
    typedef unsigned long long word;
};

template <class To, class From>
RQ_INLINE To rq_same_bits(From from)
{
    To to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
}

/* Applies `operation` until no other thread comes between. It does not write a value that is there already. */
template <class Number, class Operation>
RQ_INLINE Number rq_atomic_update(Number *place, Number term, Operation operation)
{
    typedef typename rq_atomic_word<sizeof(Number)>::word word;
    word seen = *(volatile word *)place, expected;
    do {
        expected = seen;
        const word wanted = rq_same_bits<word>((Number)operation(rq_same_bits<Number>(expected), term));
        if (wanted != expected) {
            seen = atomicCAS((word *)place, expected, wanted);
        }
    } while (seen != expected);
    return rq_same_bits<Number>(seen);
}

#define RQ_BY_UPDATE(name, type, rules)                \
    static RQ_INLINE type name(type *place, type term) \
    {                                                  \
        return rq_atomic_update(place, term, rules()); \
    }

#define RQ_BY_VENDOR(name, type, function, vendor_type)                 \
    static RQ_INLINE type name(type *place, type term)                  \
    {                                                                   \
        return (type)function((vendor_type *)place, (vendor_type)term); \
    }

#define RQ_EXTREMES_BY_UPDATE(type, S)                     \
    RQ_BY_UPDATE(rq_atomic_min, type, rq_rules_rq_min_##S) \
    RQ_BY_UPDATE(rq_atomic_max, type, rq_rules_rq_max_##S)

#ifdef RQ_EXTREMES_IN_SOFTWARE
#define RQ_ATOMIC_EXTREMES(type, S, vendor_type) RQ_EXTREMES_BY_UPDATE(type, S)
#else
#define RQ_ATOMIC_EXTREMES(type, S, vendor_type)              \
    RQ_BY_VENDOR(rq_atomic_min, type, atomicMin, vendor_type) \
    RQ_BY_VENDOR(rq_atomic_max, type, atomicMax, vendor_type)
#endif

#define RQ_INTEGER_ATOMICS(type, S, vendor_type)              \
    RQ_BY_VENDOR(rq_atomic_add, type, atomicAdd, vendor_type) \
    RQ_ATOMIC_EXTREMES(type, S, vendor_type)

RQ_INTEGER_ATOMICS(int, i32, int)
RQ_INTEGER_ATOMICS(unsigned, u32, unsigned)
RQ_INTEGER_ATOMICS(unsigned long, u64, unsigned long long)
RQ_INTEGER_ATOMICS(unsigned long long, u64, unsigned long long)

RQ_BY_VENDOR(rq_atomic_add, long, atomicAdd, unsigned long long)
RQ_BY_VENDOR(rq_atomic_add, long long, atomicAdd, unsigned long long)
RQ_BY_VENDOR(rq_atomic_add, double, atomicAdd, double)
RQ_EXTREMES_BY_UPDATE(long, i64)
RQ_EXTREMES_BY_UPDATE(long long, i64)
RQ_EXTREMES_BY_UPDATE(float, f32)
RQ_EXTREMES_BY_UPDATE(double, f64)

/*
 * The hardware's float addition flushes denormals. A term of 2^-100 or more neither notices a denormal that it is added
 * to nor leaves one behind, so only smaller terms take the slow way.
 */
static RQ_INLINE float rq_atomic_add(float *place, float term)
{
    return fabsf(term) < 0x1p-100F ? rq_atomic_update(place, term, rq_rules_rq_sum_f32()) : atomicAdd(place, term);
}

#ifdef RQ_EXTREMES_IN_SOFTWARE
#define RQ_ATOMIC_BITS(name, function, sign)                                                           \
    template <class Integer>                                                                           \
    RQ_INLINE Integer name(Integer *place, rq_same_as<Integer> bits)                                   \
    {                                                                                                  \
        return rq_atomic_update(place, bits, [](Integer old, Integer term) { return old sign term; }); \
    }
#else
#define RQ_ATOMIC_BITS(name, function, sign)                         \
    template <class Integer>                                         \
    RQ_INLINE Integer name(Integer *place, rq_same_as<Integer> bits) \
    {                                                                \
        typedef typename rq_atomic_word<sizeof(Integer)>::word word; \
        return (Integer)function((word *)place, (word)bits);         \
    }
#endif

RQ_ATOMIC_BITS(rq_atomic_and, atomicAnd, &)
RQ_ATOMIC_BITS(rq_atomic_or, atomicOr, |)
RQ_ATOMIC_BITS(rq_atomic_xor, atomicXor, ^)

#define RQ_EXCHANGES(word_for_type, S, type)                                                                          \
    static RQ_INLINE type rq_atomic_exchange(type *place, type value)                                                 \
    {                                                                                                                 \
        typedef rq_atomic_word<sizeof(type)>::word word;                                                              \
        return rq_same_bits<type>(atomicExch((word *)place, rq_same_bits<word>(value)));                              \
    }                                                                                                                 \
    static RQ_INLINE type rq_atomic_compare_exchange(type *place, type expected, type value)                          \
    {                                                                                                                 \
        typedef rq_atomic_word<sizeof(type)>::word word;                                                              \
        return rq_same_bits<type>(atomicCAS((word *)place, rq_same_bits<word>(expected), rq_same_bits<word>(value))); \
    }

RQ_C_NUMBER_TYPES(RQ_EXCHANGES)

#endif
