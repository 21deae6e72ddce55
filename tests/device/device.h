/* The emulator's counterpart of a vendor's device.h: CUDA's dialect in plain C++, under the real shared GPU code. */
#ifndef RUNQ_TESTS_EMULATOR_DEVICE_H
#define RUNQ_TESTS_EMULATOR_DEVICE_H

#include "emulator.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

/* One system thread runs all the threads of a block, in turn. */
static thread_local const emulated_thread *emulated;

/* These are variables and not macros, since a kernel may have its own of the same names. */
template <unsigned emulated_thread::*member>
struct emulated_index {
    struct {
        operator unsigned() const
        {
            return emulated->*member;
        }
    } x;
};

static emulated_index<&emulated_thread::thread> threadIdx;
static emulated_index<&emulated_thread::block> blockIdx;
static emulated_index<&emulated_thread::block_size> blockDim;
static emulated_index<&emulated_thread::grid_size> gridDim;

#define __device__
#define __global__
#define __shared__ thread_local
#define __syncthreads() emulated->meet_block()
#define __syncthreads_or emulated->vote_in_block
#define __threadfence() __sync_synchronize()
#define __threadfence_system() __sync_synchronize()
#define __umul64hi(a, b) (unsigned long)((unsigned __int128)(a) * (b) >> 64)

#define RQ_WAVE_SIZE (emulated->wave_size)
#define RQ_SHARED_MEMORY (emulated->shared_memory)
#define rq_shuffle_down emulated->shuffle_down
#define RQ_HAS_LANE_GROUPS
#define rq_shuffle emulated->shuffle
#define rq_vote emulated->vote
#define rq_meet emulated->meet_lanes
#define rq_pause sched_yield
#define RQ_GUARD_SUBTRACTIONS
#define RQ_HAS_STOPS
#define rq_end_thread() (emulated->end_thread(), __builtin_unreachable())
#define rq_stack_depth emulated->stack_depth

static inline double rq_opaque(double number)
{
    const volatile double stored = number;
    return stored;
}

template <class Number, class Change>
static Number emulated_update(Number *place, Change change)
{
    Number old, wanted;
    __atomic_load(place, &old, __ATOMIC_SEQ_CST);
    do {
        wanted = change(old);
    } while (!__atomic_compare_exchange(place, &old, &wanted, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
    return old;
}

#define EMULATED_ATOMIC(name, wanted)                                      \
    template <class Number>                                                \
    static Number name(Number *place, Number term, Number other = 0)       \
    {                                                                      \
        return emulated_update(place, [=](Number old) { return wanted; }); \
    }

EMULATED_ATOMIC(atomicAdd, old + term)
EMULATED_ATOMIC(atomicMin, term < old ? term : old)
EMULATED_ATOMIC(atomicMax, term > old ? term : old)
EMULATED_ATOMIC(atomicAnd, old &term)
EMULATED_ATOMIC(atomicOr, old | term)
EMULATED_ATOMIC(atomicXor, old ^ term)
EMULATED_ATOMIC(atomicExch, term)
EMULATED_ATOMIC(atomicCAS, old == term ? other : old)

#include <runq/gpu/device.h>

/* Calls an entry point with the parameters that `next` points to, as a driver does. */
template <class... Parameters>
static void emulated_call(void (*entry)(Parameters...), const void *const *next)
{
    struct in_order { /* Braces evaluate from left to right. */
        in_order(void (*entry)(Parameters...), const Parameters &...values)
        {
            entry(values...);
        }
    };
    in_order{entry, *(const Parameters *)*next++...};
}

#define EMULATED_ENTRY(name, entry)                                                     \
    extern "C" void name(const emulated_thread *running, const void *const *parameters) \
    {                                                                                   \
        ::emulated = running;                                                           \
        ::emulated_call(entry, parameters);                                             \
    }

#undef RQ_LOOP_KERNEL
#undef RQ_BLOCK_KERNEL
#define RQ_LOOP_KERNEL(name, function, rank, parameters) \
    RQ_GPU_KERNEL(name, function, rank, parameters) EMULATED_ENTRY(emulate_##name, runq_##name)
#define RQ_BLOCK_KERNEL(name, function, parameters) RQ_LOOP_KERNEL(name, function, 0, parameters)

#undef RQ_JOINED_KERNEL
#define RQ_JOINED_KERNEL(name, parts) RQ_GPU_JOINED_KERNEL(name, parts) EMULATED_ENTRY(emulate_##name, runq_##name)

#endif
