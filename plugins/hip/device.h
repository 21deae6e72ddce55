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

/* PCIe has no atomic minimum or maximum, and drops those that are aimed at pinned or unified memory on the host. */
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

static __inline__ double rq_opaque(double number)
{
#ifdef __AMDGCN__
    __asm__("" : "+v"(number));
    return number;
#else
    return __dadd_rn(number, 0.0);
#endif
}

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
