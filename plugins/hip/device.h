/* What the shared GPU code needs from hipRTC. <runq/gpu/device.h> says what each name means. */
#ifndef RUNQ_HIP_DEVICE_H
#define RUNQ_HIP_DEVICE_H

/* It stays in force to the end of the module's source. */
#pragma clang force_cuda_host_device begin

/* 64 on gfx9 and 32 on later chips. It folds to a constant for each target, though ROCm 7 does not declare it as one.
 */
#define RQ_WAVE_SIZE ((unsigned)warpSize)

/* ROCm 5's sqrtf is approximate, whatever the flags say. */
#define RQ_ROOT_IN_DOUBLE

/* PCIe has no atomic extremes or bit operations, and drops those that are aimed at memory on the host. */
#define RQ_EXTREMES_IN_SOFTWARE

/*
 * On gfx9 a barrier lets a wave's stores stay in flight, and a fence waits only for its own wave's. There and on gfx12,
 * LLVM also drops the wait for a fence's write-back of the L2 cache when it knows of no other access in flight.
 */
#if defined(__GFX9__)
#define RQ_AWAIT_STORES() __asm__ volatile("s_waitcnt vmcnt(0)" : : : "memory")
#elif defined(__GFX12__)
#define RQ_AWAIT_STORES() __asm__ volatile("s_wait_storecnt 0x0" : : : "memory")
#endif

/* The plugin looks for this name, to tell an image from one of runq 0.1, which did not await write-backs. */
extern "C" __device__ __attribute__((used)) const char rq_awaits_write_backs = 1;

/* The oldest ROCm may have such an LLVM. The test shim, whose compiler is NVRTC, defines no version. */
#if __clang_major__ < 15
#define RQ_GUARD_SUBTRACTIONS
#endif

/* Up to this size LLVM may unroll a merge whole, and ROCm 5 then takes far longer over one that works in memory. */
#ifdef __AMDGCN__
#define RQ_LARGEST_IN_REGISTERS 2048
#endif

/* hipRTC's own header leaves these macros behind, and a kernel file may use the names. */
#undef ADDRESS_SPACE_CONSTANT
#undef GETREG_IMMED
#undef HW_ID
#undef ICMP_NE
#undef MASK1
#undef MASK2
#undef MAYBE_UNDEF
#undef XCC_ID

static __inline__ unsigned rq_shuffle_down(unsigned word, unsigned distance, unsigned)
{
    return __shfl_down(word, distance);
}

/* The test shim brings its own forms of these. */
#define RQ_HAS_LANE_GROUPS
#ifdef __AMDGCN__
#define RQ_SAME_IN_WAVE(word) __builtin_amdgcn_readfirstlane(word)
#define rq_shuffle(word, lane, first, count) __shfl(word, lane)
#define rq_vote(truth, first, count) ((__ballot(truth) >> (first) & ~0UL >> (64 - (count))) != 0)

/* The lanes run in step, so only the compiler has to be held back. */
static __inline__ void rq_meet(unsigned, unsigned)
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

/* Room is counted in waves on each of a compute unit's SIMDs: four that run 64 lanes, or two that run 32. */
#ifdef __GFX9__
#define RQ_SIMD_LANES 256
#else
#define RQ_SIMD_LANES 64
#endif
#define RQ_BOUNDS(threads, blocks, is_lavish)                                    \
    __attribute__((amdgpu_flat_work_group_size(1, (threads) ? (threads) : 1024), \
                   amdgpu_waves_per_eu(((threads) * (blocks) + RQ_SIMD_LANES - 1) / RQ_SIMD_LANES)))
#endif

static __inline__ double rq_opaque(double number)
{
#ifdef __AMDGCN__
    __asm__("" : "+v"(number));
    return number;
#else
    return __dadd_rn(number, 0.0);
#endif
}

/* HIP's own __dadd_rn is a plain sum, which may be fused. */
#ifdef __AMDGCN__
template <class Number>
static __inline__ Number rq_unfused_sum(Number left, Number right)
{
#pragma clang fp contract(off)
    return left + right;
}

#define rq_rounded_sum rq_unfused_sum<double>
#define rq_rounded_sumf rq_unfused_sum<float>
#else
#define rq_rounded_sum __dadd_rn
#define rq_rounded_sumf __fadd_rn
#endif

static __inline__ void rq_pause()
{
    __builtin_amdgcn_s_sleep(1);
}

/* The test shim brings its own forms of these two functions. */
#define RQ_HAS_STOPS
#ifdef __AMDGCN__
/* Ends the whole wave, unless it passes by with no lane active. A trap would make the runtime abort the process. */
static __inline__ void rq_end_thread()
{
    __asm__ volatile("s_cbranch_execz 1\n\ts_endpgm" : : : "memory");
}

/* The stack grows up, and this function's frame begins where its caller's ends. With a cast in place of the
 * mask, clang warns that the address of a variable is returned. */
static __attribute__((noinline)) unsigned rq_stack_depth()
{
    char mark;
    return (unsigned long)(__attribute__((address_space(5))) char *)&mark & ~0u;
}
#endif

#include <runq/gpu/device.h>

#undef RQ_SOURCE_END
#define RQ_SOURCE_END \
    }                 \
    }                 \
    _Pragma("clang force_cuda_host_device end")

#endif
