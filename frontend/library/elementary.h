/*
 * The elementary functions, as rq_own_exp and so on. They use only operations that IEEE 754 defines to the bit, and so
 * give the same bits everywhere. Each is within 1.5 ulp, and a NaN that it returns is always the same one.
 *
 * Under --fp=strict the front end reads this file after portable.h, whose rules it follows, and calls these in place of
 * C's. In the other modes runq-cc puts it before the host's code, whose loops then vectorise. For that:
 *
 * - There is no table to look up, and each branch leads only to arithmetic. A vector loop takes both ways, and a GPU or
 *   a scalar loop skips the rare one.
 * - The common functions never return early: a rare branch only tames the argument. gcc would join an early return to
 *   the branches of the next call or of the caller, and then give up on the loop.
 * - Each fused multiply-add is written out, and a compiler that fuses more loses no accuracy.
 * - Unoptimised, they raise an invalid operation, a division by zero or an overflow only where C's functions do.
 *
 * The files in elementary/ are read once for each type. F() gives a name or a literal that type's suffix.
 */
#ifndef RUNQ_LIBRARY_ELEMENTARY_H
#define RUNQ_LIBRARY_ELEMENTARY_H

/* One call that is left would keep a loop scalar. */
#define INLINE static inline __attribute__((always_inline))

#include "elementary/constants.h"

#define F(name) name
#define REAL double
#define WORD uint64_t
#define SIGNED_WORD int64_t
#define WORD_BITS 64
#define FRACTION_BITS 52
#define BIAS 1023
#include "elementary/one_type.h"

#define F(name) name##f
#define REAL float
#define WORD uint32_t
#define SIGNED_WORD int32_t
#define WORD_BITS 32
#define FRACTION_BITS 23
#define BIAS 127
#include "elementary/one_type.h"

#undef INLINE
#endif
