/* The system's <math.h>, with an isinf that gives 1 for either infinity, as the other tests do. */
#pragma GCC system_header

#include_next <math.h>

#undef isinf
#define isinf(number) __builtin_isinf(number)
