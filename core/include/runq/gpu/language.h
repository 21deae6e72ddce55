/* What C has and a run-time C++ compiler lacks. Part of <runq/gpu/device.h>. */
#ifndef RUNQ_GPU_LANGUAGE_H
#define RUNQ_GPU_LANGUAGE_H

#define RQ_INTEGERS(suffix, type)    \
    typedef signed type int##suffix; \
    typedef unsigned type uint##suffix;

RQ_INTEGERS(8_t, char)
RQ_INTEGERS(16_t, short)
RQ_INTEGERS(32_t, int)
RQ_INTEGERS(64_t, long)
RQ_INTEGERS(_least8_t, char)
RQ_INTEGERS(_least16_t, short)
RQ_INTEGERS(_least32_t, int)
RQ_INTEGERS(_least64_t, long)
RQ_INTEGERS(_fast8_t, char)
RQ_INTEGERS(_fast16_t, long)
RQ_INTEGERS(_fast32_t, long)
RQ_INTEGERS(_fast64_t, long)
RQ_INTEGERS(ptr_t, long)
RQ_INTEGERS(max_t, long)
typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef float float_t;
typedef double double_t;

/* Names any type with one word, where the grammar allows no more. */
template <class Type>
using rq_same_type = Type;

/* rq_either<condition, A, B> is the type A if the condition holds, or else B. */
template <bool condition, class First, class Second>
struct rq_choice {
    typedef First type;
};

template <class First, class Second>
struct rq_choice<false, First, Second> {
    typedef Second type;
};

template <bool condition, class First, class Second>
using rq_either = typename rq_choice<condition, First, Second>::type;

/* A parameter's type, where its argument is to be converted and not to choose the template's. */
template <class Type>
using rq_same_as = typename rq_choice<true, Type, Type>::type;

#undef NULL
#undef offsetof

#define _Bool bool
#define _Static_assert static_assert
#define _Alignas alignas
#define _Alignof alignof
#define _Noreturn
#define restrict __restrict__
#define register
#define NULL nullptr
#define RQ_LITERAL(...) rq_same_type<__VA_ARGS__>

#if defined(__clang__) || defined(__GNUC__)
#define offsetof(type, member) __builtin_offsetof(type, member)
#else
#define offsetof(type, member) ((size_t)__INTADDR__(&((type *)0)->member))

template <class Type>
struct rq_unreferenced {
    typedef Type type;
};

template <class Type>
struct rq_unreferenced<Type &> {
    typedef Type type;
};

/* Of an expression. */
#define __typeof__(...) rq_unreferenced<decltype((__VA_ARGS__))>::type

#define __builtin_popcount(bits) __popc((unsigned)(bits))
#define __builtin_popcountl(bits) __builtin_popcountll(bits)
#define __builtin_popcountll(bits) __popcll((unsigned long long)(bits))
#define __builtin_clz(bits) __clz((int)(bits))
#define __builtin_clzl(bits) __builtin_clzll(bits)
#define __builtin_clzll(bits) __clzll((long long)(bits))
#define __builtin_ctz(bits) (__ffs((int)(bits)) - 1)
#define __builtin_ctzl(bits) __builtin_ctzll(bits)
#define __builtin_ctzll(bits) (__ffsll((long long)(bits)) - 1)
#endif

#endif
