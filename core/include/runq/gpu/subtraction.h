/*
 * Subtractions that the optimiser cannot take to be free of overflow. Part of <runq/gpu/device.h>.
 *
 * LLVM before 15, which NVRTC is built on for targets before sm_100, turns `a > b ? a - b : 0` and its kin into the
 * maximum of a - b and 0. That is wrong where the difference that is not taken overflows. NVRTC has no option against
 * it, so the plugin writes RQ_MINUS for a source's `-` and RQ_MINUS_ASSIGN for its `-=`. Each has the precedence, the
 * type and the value of the operator that it stands for, and leaves no instruction of its own.
 */
#ifndef RUNQ_GPU_SUBTRACTION_H
#define RUNQ_GPU_SUBTRACTION_H

#ifdef RQ_GUARD_SUBTRACTIONS

/* Subtracting rq_naught, like the unary plus, promotes a bit-field as C does, before a template sees its type. */
#define RQ_MINUS -rq_naught + rq_minus() - +

/* It takes a copy of its left operand, for the type. That may be a bit-field or packed, so no function can take it. */
#define RQ_MINUS_ASSIGN(...) -= rq_subtrahend<decltype((__VA_ARGS__)-0)>() =

enum rq_naught_type : int {
    rq_naught
};

/* A negation that was taken for a subtraction must not compile. */
void operator-(rq_naught_type) = delete;

/* The type in which to subtract for a difference of this type. */
template <class Difference>
struct rq_wrapping {
    typedef Difference type;
};

template <>
struct rq_wrapping<int> {
    typedef unsigned type;
};

template <>
struct rq_wrapping<long> {
    typedef unsigned long type;
};

template <>
struct rq_wrapping<long long> {
    typedef unsigned long long type;
};

template <>
struct rq_wrapping<__int128> {
    typedef unsigned __int128 type;
};

template <class Left>
struct rq_minuend {
    Left left;

    template <class Right>
    constexpr RQ_INLINE auto operator-(Right right) const
    {
        typedef decltype(left - right) difference;
        typedef typename rq_wrapping<difference>::type wrapping;
        return (difference)((wrapping)left - (wrapping)right);
    }
};

struct rq_minus {
};

template <class Left>
constexpr RQ_INLINE rq_minuend<Left> operator+(Left left, rq_minus)
{
    return {left};
}

/* A pointer's subtraction stays the compiler's own. */
template <class Item>
constexpr RQ_INLINE Item *operator+(Item *left, rq_minus)
{
    return left;
}

template <class Left>
struct rq_subtrahend {
    template <class Right>
    RQ_INLINE auto operator=(Right right) const
    {
        return (typename rq_wrapping<decltype(Left() - right)>::type) right;
    }
};

template <class Item>
struct rq_subtrahend<Item *> {
    RQ_INLINE ptrdiff_t operator=(ptrdiff_t right) const
    {
        return right;
    }
};

#else
#define RQ_MINUS -
#define RQ_MINUS_ASSIGN(...) -=
#endif

#endif
