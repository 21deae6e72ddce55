#include <runq/kernel.h>

#include "differences.h"

#include <stdint.h>

#define DEFINE_SPELLING(S, name, ...)                        \
    static int##S##_t name##_##S(int##S##_t a, int##S##_t b) \
    {                                                        \
        typedef int##S##_t number;                           \
        number result = 0;                                   \
        __VA_ARGS__                                          \
        return result;                                       \
    }

/* Each spelling has operands of its own, or a compiler could use one's subtraction for them all. */
#define USE_SPELLING(S, name, ...)      \
    out[at] = name##_##S(a[at], b[at]); \
    at += count;

#define DEFINE_KERNEL(S)                                                                                         \
    static int is_above_##S(int##S##_t a, int##S##_t b)                                                          \
    {                                                                                                            \
        return a > b;                                                                                            \
    }                                                                                                            \
    static int##S##_t subtract_##S(int##S##_t a, int##S##_t b)                                                   \
    {                                                                                                            \
        return a - b;                                                                                            \
    }                                                                                                            \
    SPELLINGS(DEFINE_SPELLING, S)                                                                                \
    RQ_KERNEL void excess_##S(rq_index i, int count, const int##S##_t *restrict a, const int##S##_t *restrict b, \
                              int##S##_t *restrict out)                                                          \
    {                                                                                                            \
        rq_index at = i;                                                                                         \
        SPELLINGS(USE_SPELLING, S)                                                                               \
    }

DEFINE_KERNEL(32)
DEFINE_KERNEL(64)

/* Plain enough for a CPU's compiler to vectorise. */
RQ_KERNEL void excess_alone(rq_index i, const int32_t *restrict a, const int32_t *restrict b, int32_t *restrict out)
{
    out[i] = a[i] > b[i] ? a[i] - b[i] : 0;
}
