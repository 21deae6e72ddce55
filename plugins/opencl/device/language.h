/* What the source dialect has and OpenCL C lacks, or spells otherwise. Part of device.h. */
#ifndef RUNQ_OPENCL_DEVICE_LANGUAGE_H
#define RUNQ_OPENCL_DEVICE_LANGUAGE_H

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#ifdef RQ_STRICT
#pragma OPENCL FP_CONTRACT OFF
#endif

/* No kernel that is printed then computes with one. This keeps the structs' layouts, and lets the headers compile. */
#ifdef RQ_LACKS_DOUBLE
#define double long
#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define RQ_FREESTANDING
#define RQ_KERNEL static inline __attribute__((always_inline))
#define RQ_THREADS(...)
#define RQ_LOCAL
#define RQ_OUTLINED static __attribute__((noinline))
#define RQ_WITH_BARRIERS static inline __attribute__((always_inline))
#define RQ_OVERLOADED static inline __attribute__((overloadable))
#define rq_on_device() true

#define RQ_INTEGERS(suffix, type) \
    typedef type int##suffix;     \
    typedef u##type uint##suffix;

RQ_INTEGERS(16_t, short)
RQ_INTEGERS(32_t, int)
RQ_INTEGERS(64_t, long)
RQ_INTEGERS(_least16_t, short)
RQ_INTEGERS(_least32_t, int)
RQ_INTEGERS(_least64_t, long)
RQ_INTEGERS(_fast16_t, long)
RQ_INTEGERS(_fast32_t, long)
RQ_INTEGERS(_fast64_t, long)
RQ_INTEGERS(max_t, long)
typedef signed char int8_t, int_least8_t, int_fast8_t;
typedef uchar uint8_t, uint_least8_t, uint_fast8_t;

/* What stands for a pointer to a function. */
typedef ulong rq_function_number;

/* The first address in some bytes that has an alignment. A compiler must not go by the one that it thinks they have. */
static inline void *rq_align(char *bytes, ulong alignment)
{
    const volatile ulong address = (ulong)bytes;
    return bytes + (-address & (alignment - 1));
}

/*
 * Marks a pointer that is made of an integer. NVIDIA's compiler may never finish where one such, or one that was
 * loaded, is converted to a generic one. So no pointer that is kept in a struct here is __local either.
 */
#ifdef __NV_CL_C_VERSION
#define RQ_GLOBAL
#else
#define RQ_GLOBAL __global
#endif

/* A pointer to an address in the device's memory. */
#define RQ_AT(type, address) ((type *)(RQ_GLOBAL type *)(address))

#endif
