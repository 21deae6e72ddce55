/* Several loop kernels as one: its description and, for a plugin that compiles joins, its code. */
#ifndef RUNQ_CORE_JOINS_H
#define RUNQ_CORE_JOINS_H

#include "module.h"

/* Of one part: the most parameters, and the most bytes of them. All the parts then fit in one launch. */
#define JOIN_MAX_PARAMETERS 24
#define JOIN_MAX_ARGUMENT_BYTES 256

/* The most arrays of a joined kernel that are known to be apart from all else. */
#define JOIN_MAX_ARRAYS 16

/* All that decides a joined kernel's code. What is not used is zero. */
struct join_recipe {
    const struct loaded_kernel *parts[RQ_MAX_JOINED];
    uint8_t arrays[RQ_MAX_JOINED][JOIN_MAX_PARAMETERS]; /* Which of them a parameter points to, from 1. */
    uint32_t part_count, array_count;
};

/* It points into itself, so it is never copied. */
struct joined_description {
    struct join_recipe recipe;
    const char *title; /* The parts' names, for people. It lasts for the process. */
    struct loaded_kernel kernel;
    rq_kernel_info info;
    rq_parameter_info parameters[RQ_MAX_JOINED + JOIN_MAX_ARRAYS]; /* Each part's as a struct, and then the arrays. */
};

/* Describes the joining of kernels that have small reducers, and no hooks. The result has no handle. */
rq_status joins_describe(const struct join_recipe *recipe, struct joined_description *out, rq_error *error);

/*
 * Gives it a handle, or fails with the reason. The answer is kept for the process, and one that has yet to be found
 * takes one of `compilations_left`.
 */
rq_status joins_compile(const struct device *device, const struct settings *settings, struct joined_description *wanted,
                        uint32_t *compilations_left, rq_error *error);

#endif
