/* All the functions for the type that elementary.h has described. Its description ends here. */

#define PAIR struct F(rq_pair)
#define FMA F(__builtin_fma)
#define ABS F(__builtin_fabs)
#define SQRT F(__builtin_sqrt)
#define COPY_SIGN F(__builtin_copysign)
#define BITS F(rq_to_word)
#define FROM_BITS F(rq_from_word)

#define SIGN_BIT ((WORD)1 << (WORD_BITS - 1))
#define POWER_BITS(exponent) ((SIGNED_WORD)(BIAS + (exponent)) << FRACTION_BITS)
#define POWER(exponent) FROM_BITS(POWER_BITS(exponent))
#define INFINITE_BITS POWER_BITS(BIAS + 1)

/* A sum with this is rounded to a whole number, whose two's complement is then the sum's low bits. */
#define ROUNDER ((REAL)((WORD)3 << (FRACTION_BITS - 1)))

#include "basics.h"

#include "exponentials.h"

#include "logarithms.h"

#include "circular.h"
#include "inverse_circular.h"
#include "powers.h"

#undef F
#undef REAL
#undef WORD
#undef SIGNED_WORD
#undef WORD_BITS
#undef FRACTION_BITS
#undef BIAS
#undef PAIR
#undef FMA
#undef ABS
#undef SQRT
#undef COPY_SIGN
#undef BITS
#undef FROM_BITS
#undef SIGN_BIT
#undef POWER_BITS
#undef POWER
#undef INFINITE_BITS
#undef ROUNDER
