/*
 * The one table of built-ins: every name that a kernel may use without its definition, with its type and its effect.
 * The build preprocesses this file, and the front end reads it as a scope around the user's.
 *
 * A function reads what its `const` pointers point to, reads and writes what its others do, and touches nothing else.
 * A pointer that it returns is its first argument. One with a ROLE is more than that: parse/built_ins.c says how it is
 * called, and there its parameters may only count the arguments. Any name may follow `__builtin_`. One that
 * NEEDS a feature is not in the dialect of every plugin.
 *
 * Each backend's header defines what a printed module names of this, which is the source dialect of docs/plugins.md.
 */
#define RQ_FREESTANDING
#define ROLE(name) __attribute__((rq_role(name)))
#define NEEDS(feature) __attribute__((rq_feature(feature)))
#define bool _Bool

/* ---- Types ---- */

#define INTEGERS(suffix, type)       \
    typedef signed type int##suffix; \
    typedef unsigned type uint##suffix

INTEGERS(8_t, char);
INTEGERS(16_t, short);
INTEGERS(32_t, int);
INTEGERS(64_t, long);
INTEGERS(_least8_t, char);
INTEGERS(_least16_t, short);
INTEGERS(_least32_t, int);
INTEGERS(_least64_t, long);
INTEGERS(_fast8_t, char);
INTEGERS(_fast16_t, long);
INTEGERS(_fast32_t, long);
INTEGERS(_fast64_t, long);
INTEGERS(ptr_t, long);
INTEGERS(max_t, long);
typedef unsigned long size_t;
typedef long ptrdiff_t;

/* These are printed as what they stand for. */
typedef float float_t, _Float32;
typedef double double_t, _Float64, _Float32x;
typedef __int128 __int128_t;
typedef unsigned __int128 __uint128_t;

#include <runq/exact.h>
#include <runq/types.h>

/* ---- <math.h> ---- */

#define BOTH(shape, name) \
    shape(double, name);  \
    shape(float, name##f)
#define OF_ONE(type, name) type name(type)
#define OF_TWO(type, name) type name(type, type)
#define ONE(name) BOTH(OF_ONE, name)
#define TWO(name) BOTH(OF_TWO, name)

/* clang-format off */
ONE(acos); ONE(asin); ONE(atan); ONE(cos); ONE(sin); ONE(tan); ONE(acosh); ONE(asinh); ONE(atanh); ONE(cosh); ONE(sinh);
ONE(tanh); ONE(exp); ONE(exp2); ONE(expm1); ONE(log); ONE(log2); ONE(log10); ONE(log1p); ONE(logb); ONE(cbrt); ONE(sqrt);
ONE(fabs); ONE(erf); ONE(erfc); ONE(lgamma); ONE(tgamma); ONE(ceil); ONE(floor); ONE(trunc); ONE(round); ONE(rint);
ONE(nearbyint);
TWO(atan2); TWO(pow); TWO(hypot); TWO(fmod); TWO(remainder); TWO(copysign); TWO(nextafter); TWO(fdim); TWO(fmax);
TWO(fmin);
/* clang-format on */

#define OTHER_MATH(type, f)                              \
    type fma##f(type, type, type), nan##f(const char *); \
    int ilogb##f(type);                                  \
    long lrint##f(type), lround##f(type);                \
    long long llrint##f(type), llround##f(type);         \
    type ldexp##f(type, int), scalbn##f(type, int);      \
    type scalbln##f(type, long), frexp##f(type, int *);  \
    type modf##f(type, type *), remquo##f(type, type, int *)

OTHER_MATH(double, );
OTHER_MATH(float, f);

#define CONSTANTS(type, f)                                                   \
    ROLE(infinity) type __builtin_inf##f(void), __builtin_huge_val##f(void); \
    ROLE(nan) type __builtin_nan##f(const char *)

CONSTANTS(double, );
CONSTANTS(float, f);
CONSTANTS(long double, l);

ROLE(test) int isnan(double), isinf(double), isfinite(double), isnormal(double), signbit(double);
ROLE(test)
int isgreater(double, double), isgreaterequal(double, double), isless(double, double), islessequal(double, double);
ROLE(test) int islessgreater(double, double), isunordered(double, double);
ROLE(classify) int fpclassify(double), __builtin_fpclassify(int, int, int, int, int, double);
ROLE(complex) double _Complex __builtin_complex(double, double);

/* ---- The rest of the C library ---- */

int abs(int);
long labs(long);
long long llabs(long long);
void *memcpy(void *, const void *, size_t), *memset(void *, int, size_t);

ROLE(print) int printf(const char *, ...), rq_print_error(const char *, ...);
ROLE(print_to)
int fprintf(void *, const char *, ...), fputs(const char *, void *), fputc(int, void *), putc(int, void *);
ROLE(print_to) int fflush(void *);

ROLE(abort) void abort(void), exit(int), _Exit(int), _exit(int), quick_exit(int), __builtin_trap(void);
ROLE(assert) void __assert_fail(const char *, const char *, unsigned, const char *);
ROLE(stop) NEEDS(stop) void rq_stop(const char *);
ROLE(stack) void RQ_CHECK_STACK(const char *), RQ_CHECK_ROOM(unsigned long, const char *);

/* ---- The compilers' own ---- */

#define OF_BITS(name) int name(unsigned), name##l(unsigned long), name##ll(unsigned long long)

OF_BITS(__builtin_popcount);
OF_BITS(__builtin_clz);
OF_BITS(__builtin_ctz);
long __builtin_expect(long, long);
void __builtin_unreachable(void);
void *__builtin_assume_aligned(const void *, size_t, ...);
ROLE(hint) long __builtin_expect_with_probability(long, long, double), __builtin_unpredictable(long);
ROLE(hint) void __builtin_prefetch(const void *, ...), __builtin_assume(int);
ROLE(known) int __builtin_constant_p(int);

#define WITH_OVERFLOW(name, l, type)                           \
    ROLE(overflow)                                             \
    _Bool __builtin_s##name##l##_overflow(type, type, type *), \
        __builtin_u##name##l##_overflow(unsigned type, unsigned type, unsigned type *)
#define ALL_WITH_OVERFLOW(name)         \
    WITH_OVERFLOW(name, , int);         \
    WITH_OVERFLOW(name, l, long);       \
    WITH_OVERFLOW(name, ll, long long); \
    ROLE(overflow) _Bool __builtin_##name##_overflow(), __builtin_##name##_overflow_p()

ALL_WITH_OVERFLOW(add);
ALL_WITH_OVERFLOW(sub);
ALL_WITH_OVERFLOW(mul);

/* ---- <runq/kernel.h> ---- */

typedef struct rq_block {
    rq_index index, count, size;
    void *rq_backends_own;
} rq_block;

#define REDUCERS(suffix, type)                       \
    RQ_REDUCER(rq_sum_##suffix, type);               \
    RQ_REDUCER(rq_prod_##suffix, type);              \
    RQ_REDUCER(rq_min_##suffix, type);               \
    RQ_REDUCER(rq_max_##suffix, type);               \
    RQ_REDUCER(rq_minloc_##suffix, rq_loc_##suffix); \
    RQ_REDUCER(rq_maxloc_##suffix, rq_loc_##suffix); \
    RQ_ARRAY_SUM(rq_array_sum_##suffix, type)

REDUCERS(i32, int32_t);
REDUCERS(u32, uint32_t);
REDUCERS(i64, int64_t);
REDUCERS(u64, uint64_t);
REDUCERS(f32, float);
REDUCERS(f64, double);
RQ_REDUCER(rq_exact_sum, rq_exact);

ONE(rq_rsqrt);
TWO(rq_rounded_sum);
double rq_multiply_add(double, double, double);
float rq_multiply_addf(float, float, float);
ROLE(place) _Bool rq_on_device(void);
ROLE(feed)
void rq_combine(void *, double), rq_combine_at(void *, double, rq_index), rq_add_at(void *, double, rq_index);
ROLE(atomic) double rq_atomic_add(void *, double), rq_atomic_min(void *, double), rq_atomic_max(void *, double);
ROLE(atomic) double rq_atomic_exchange(void *, double), rq_atomic_compare_exchange(void *, double, double);
ROLE(atomic) NEEDS(bit_atomics) int rq_atomic_and(void *, int), rq_atomic_or(void *, int), rq_atomic_xor(void *, int);
ROLE(fence) NEEDS(fence) void rq_fence(void);
ROLE(fold) NEEDS(collectives) _Bool rq_block_any(rq_block, double), rq_block_all(rq_block, double);
ROLE(fold) NEEDS(collectives) double rq_block_scan(rq_block, double), rq_block_broadcast(rq_block, double, rq_index);
ROLE(fold) double rq_block_sum(rq_block, double), rq_block_min(rq_block, double), rq_block_max(rq_block, double);
ROLE(barrier) void rq_block_barrier(rq_block);
ROLE(grid) void rq_grid_barrier(rq_block);
