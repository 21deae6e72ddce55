/* The parts of the kernel language that are plain C, and what the front end's own rewriting calls. */
#ifndef RUNQ_LIBRARY_LANGUAGE_H
#define RUNQ_LIBRARY_LANGUAGE_H

#define RQ_COMPLEX_SUM(S, type)                          \
    static inline type rq_zero_##S(void)                 \
    {                                                    \
        return 0;                                        \
    }                                                    \
    static inline type rq_add_##S(type left, type right) \
    {                                                    \
        return left + right;                             \
    }                                                    \
    RQ_REDUCER(rq_sum_##S, type, rq_zero_##S, rq_add_##S)

RQ_COMPLEX_SUM(c32, float _Complex);
RQ_COMPLEX_SUM(c64, double _Complex);

/* Whether an atomic found another number than it expected. A NaN equals itself here, and -0.0 is not +0.0. */
static inline int rq_bits_differ(double left, double right)
{
    uint64_t left_bits, right_bits;
    memcpy(&left_bits, &left, sizeof left);
    memcpy(&right_bits, &right, sizeof right);
    return left_bits != right_bits;
}

#define RQ_COPY_AS(type)                                   \
    typedef volatile type __attribute__((may_alias)) word; \
    for (size_t k = 0; k < size / sizeof(word); k++) {     \
        ((word *)to)[k] = ((const word *)from)[k];         \
    }

/* Copies a volatile struct in words of its alignment, so that no member is torn. */
static inline void rq_copy_volatile(volatile void *to, const volatile void *from, size_t size, int alignment)
{
    if (alignment >= 8) {
        RQ_COPY_AS(uint64_t)
    } else if (alignment == 4) {
        RQ_COPY_AS(uint32_t)
    } else if (alignment == 2) {
        RQ_COPY_AS(uint16_t)
    } else {
        RQ_COPY_AS(uint8_t)
    }
}

static inline int rq_gnu_isinf_sign(double x)
{
    return __builtin_isinf(x) ? (x > 0) - (x < 0) : 0;
}

/* The answer that C lets any compiler give: that it does not know. */
static inline size_t rq_gnu_object_size(const void *object, int kind)
{
    (void)object;
    return kind & 2 ? 0 : (size_t)-1;
}

/* The answer of __builtin_fpclassify, for what __fpclassify found. */
static inline int rq_choose_by_class(int nan, int infinite, int normal, int subnormal, int zero, int found)
{
    return found == 0 ? nan : found == 1 ? infinite : found == 2 ? zero : found == 3 ? subnormal : normal;
}

#endif
