/* Prepares a module's source for <runq/gpu/subtraction.h>, which says why. */
#ifndef RUNQ_GPU_PLUGIN_SUBTRACTION_H
#define RUNQ_GPU_PLUGIN_SUBTRACTION_H

/*
 * A copy of the source, line for line, with RQ_MINUS and RQ_MINUS_ASSIGN for the subtractions that kernels work out.
 * The caller frees it. NULL if there is no memory.
 */
char *gpu_mark_subtractions(const char *source);

#endif
