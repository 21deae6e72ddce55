/* What the shared GPU code needs from NVRTC. <runq/gpu/device.h> says what each name means. */
#ifndef RUNQ_CUDA_DEVICE_H
#define RUNQ_CUDA_DEVICE_H

#define RQ_WAVE_SIZE 32U

/* __threadfence is sequentially consistent, which takes longer. */
#if __CUDA_ARCH__ >= 700
#define RQ_FENCE_DEVICE() asm volatile("fence.acq_rel.gpu;" : : : "memory")
#define RQ_FENCE_SYSTEM() asm volatile("fence.acq_rel.sys;" : : : "memory")
#endif

#define __builtin_memcpy ::memcpy

static __inline__ unsigned rq_shuffle_down(unsigned word, unsigned distance, unsigned lanes)
{
    return __shfl_down_sync(0xffffffffU >> (RQ_WAVE_SIZE - lanes), word, distance);
}

/* An addition with an explicit rounding is never fused, by the compiler or by the assembler. */
static __inline__ double rq_opaque(double number)
{
    return __dadd_rn(number, 0.0);
}

static __inline__ void rq_pause()
{
}

#include <runq/gpu/device.h>

#endif
