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

#include <runq/gpu/device.h>

#undef RQ_SOURCE_END
#define RQ_SOURCE_END \
    }                 \
    }                 \
    _Pragma("clang force_cuda_host_device end")

#endif
