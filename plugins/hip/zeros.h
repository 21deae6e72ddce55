/* A pass over LLVM's intermediate code that keeps the sign of a zero. */
#ifndef RUNQ_HIP_ZEROS_H
#define RUNQ_HIP_ZEROS_H

/* Takes the optimised code as text, which it spoils. The caller frees the result. NULL if memory runs out. */
char *guard_sums_with_zero(char *code);

#endif
