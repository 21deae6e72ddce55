/*
 * Memory with a fence around it:
 *
 *     | guard pages | canary | the bytes that were asked for | canary | guard pages |
 *
 * The bytes end as close to the guard as their alignment allows. Touching a guard faults at once, and a write to a
 * canary is seen when it is next inspected.
 */
#ifndef RUNQ_CHECK_FENCE_H
#define RUNQ_CHECK_FENCE_H

#include <runq/plugin.h>

/* The size of each guard: enough that an index which is off by a whole row still lands in it. */
#define FENCE_GUARD_BYTES ((size_t)256 * 1024)

/* What fresh memory is filled with: NaN as a float or double, and -1 as an integer. */
#define FENCE_POISON 0xff

typedef struct fence {
    unsigned char *pages; /* Those between the guards. */
    size_t page_bytes;
    unsigned char *start;
    size_t bytes;
    unsigned char canary[8];
} fence;

/* Maps poisoned memory. Fences with different `number`s have different canaries. Sets errno on failure. */
bool fence_create(size_t bytes, size_t alignment, uint64_t number, fence *out);

/* Gives the memory back but keeps its addresses, so that any use of them faults. */
bool fence_retire(const fence *memory);

/* Gives the addresses back too. */
void fence_destroy(const fence *memory);

/* Negative, zero or positive as the address is below, within or above the fence, guards included. */
int fence_compare(const fence *memory, const void *address);

/* The distance from the start to an address, which may be negative. */
int64_t fence_offset(const fence *memory, const void *address);

/* The overwritten byte of the canaries that is nearest to the memory, or NULL if they are whole. */
const void *fence_find_damage(const fence *memory);

/* Says where an address is, such as "past the end of NAME, at byte 8000". */
rq_text fence_describe(const fence *memory, const char *name, const void *address);

#endif
