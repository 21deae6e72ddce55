/* The memory that a launch of a loop of rank 1 may touch, by its kernel's effects and its arguments. */
#ifndef RUNQ_CORE_FOOTPRINT_H
#define RUNQ_CORE_FOOTPRINT_H

#include "command.h"

/* Two uses of memory, by their parameters' names. NULL stands for a pointer that is no parameter. */
struct clash {
    const char *earlier, *later;
};

/*
 * Whether iteration i of the later launch may need more of the earlier than its iteration i, be it only its results.
 * The two have the same range. If so, `found` receives the cause.
 */
bool footprints_clash(const struct launch_command *earlier, const struct launch_command *later, struct clash *found);

/*
 * Whether all the pointer parameters of some launches that hold `pointer` could be one that is `restrict`: where either
 * writes, no other way leads to what they touch, and they agree on its type. The launches do not clash.
 */
bool footprint_is_private(const struct launch_command *const *launches, uint32_t count, uintptr_t pointer);

/* What a parameter of a launch points to, or 0 unless it is a pointer. */
uintptr_t footprint_pointer(const rq_launch *launch, uint32_t parameter);

#endif
