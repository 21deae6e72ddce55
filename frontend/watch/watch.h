/*
 * For the check backend: puts a hook on each access through a pointer, and on each meeting of threads. The hooks are
 * calls of the names in plugins/check/watched_code.h, so the result is printed for the host as any other unit is.
 */
#ifndef RUNQ_FRONTEND_WATCH_H
#define RUNQ_FRONTEND_WATCH_H

#include "unit.h"

/* What the hooks of a unit refer to. */
typedef struct watched_unit {
    LIST(const token *) sites; /* Each hook names its place by its number in this list, counted from 1. */
    bool has_fences;
} watched_unit;

/* Rewrites a unit that has been read. Afterwards a function's `frame_bytes` are those of its hooked code. */
watched_unit watch_unit(unit *source);

/* ---- What follows is for watch/ alone ---- */

/* layouts.c: some of the bytes of an object. */
typedef struct byte_range {
    uint64_t offset, size;
} byte_range;

/* The bytes that an access to a place takes, from the start of the object of which it is a member. */
byte_range bytes_of_place(const expression *place);

/* A string with a bit set for each bit of a type that is not padding. NULL if the type has none, or is large. */
expression *significant_bits(unit *source, const token *at, const type *of);

#endif
