/* C that a vendor's compiler, which reads C++, would refuse or take otherwise. */
#include <runq/kernel.h>

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdalign.h>

#if INT_MAX != 2147483647 || SIZE_MAX < UINT32_MAX || !defined(INFINITY) || !defined(RQ_KERNEL)
#error "limits must be numbers in #if"
#endif

/* Names that runq's own code might use. */
#define type 1
#define value 2
#define name 3
#define UNROLLED 4

typedef struct pair {
    double first, second;
} pair;

typedef enum parity {
    EVEN,
    ODD
} parity;

static_assert(alignof(pair) == 8, "a pair is aligned as a double");

#define PAIR(a, b) \
    (pair)         \
    {              \
        a, b       \
    }

_Static_assert((parity)0 - 1 > 0, "an enum with no negative constant is unsigned");

static alignas(32) const double primes[] = {2, 3, 5, 7};
static const char *const words[] __attribute__((aligned(sizeof(struct pair)))) = {"runq", "kernel"};

/* The C library and the vendors have functions of these names. */
double norm(pair p)
{
    return sqrt(p.first * p.first + p.second * p.second);
}

typedef struct float3 *float3;

struct float3 {
    float alignas(double) x;
};

static inline int min(int a, int b)
{
    return a < b ? a : b;
}

static parity parity_of(int number)
{
    return number % 2;
}

static const double *as_doubles(const void *data)
{
    return data;
}

static double second_of(int count, const double numbers[count])
{
    return numbers[count > 1];
}

static double sum_of_primes(void)
{
    double sum = 0;
#pragma GCC unroll 4
    for (register int k = 0; k < UNROLLED; k++) {
        sum += primes[k];
    }
    return sum;
}

static int classify(char letter)
{
    switch (letter) {
    case 'r':
        goto found;
    default:
        return 0;
    }
found:
    return type + value + name;
}

struct tagged {
    enum kind {
        KIND_BELOW = -1,
        KIND_ABOVE = 'a'
    } kind;
    parity parity;
};

/* An enum is an integer: unsigned, unless one of its constants is negative. */
static int count_with_enums(int below)
{
    enum {
        FIRST,
        LAST = 2
    } step = FIRST;
    struct tagged tagged = {below, 0};
    int count = 0;
    for (; step <= LAST; step++) {
        count++;
    }
    const enum kind kind = KIND_BELOW;
    return count + 10 * (tagged.parity - 1 > 0) + 100 * (tagged.kind + kind < 0);
}

RQ_KERNEL void dialect(rq_index i, void *data, rq_sum_f64 *lengths)
{
    double *out = data;
    const _Bool truth = 5;
    parity next;
    next = 1;
    out[0] = sizeof 'a';
    out[1] = norm((pair){.first = 3, .second = 4});
    out[2] = min(sum_of_primes(), 100); /* NOLINT(bugprone-narrowing-conversions): C converts here, and so must C++. */
    out[3] = parity_of(7) + next + truth;
    out[4] = as_doubles(data)[1] + second_of(2, data);
    out[5] = classify(words[0][0]);
    out[6] = offsetof(pair, second) * alignof(struct float3) / sizeof(float3);
    out[7] = sqrt(2.0F); /* NOLINT(performance-type-promotion-in-math-fn): the promotion is what is tested. */
    out[8] = M_PI;
    out[9] = DBL_EPSILON + FLT_EPSILON;
    out[10] = count_with_enums(-1);
    rq_combine(lengths, norm(PAIR(5 + i, 12)));
}

/* Its arguments are -infinity and 40, which no compiler can fold. */
RQ_KERNEL void bits(rq_index i, double lowest, unsigned forty, double *out)
{
    out[i] = isinf(lowest) + 10 * signbit(lowest) + 100 * signbit((float)lowest);
    out[1] = __builtin_popcount(forty) + 10 * __builtin_popcountl(~0UL + forty - 40);
    out[2] = __builtin_clz(forty) + 100 * __builtin_clzll(forty);
    out[3] = __builtin_ctz(forty) + 10 * __builtin_ctzl((unsigned long)forty << 40);
}
