/* Which accesses race, and what each leaves for the later ones. */
#ifndef RUNQ_CHECK_RACE_H
#define RUNQ_CHECK_RACE_H

#include "actor.h"

/* What a hook was told. */
typedef struct touch {
    rq_watch_kind kind;
    uint32_t site;
    unsigned char *address;
    size_t size;
    const rq_watch_value *value; /* Of a write that does not depend on what was there. Otherwise NULL. */
} touch;

/* An earlier access that a touch races with. */
typedef struct race {
    rq_watch_kind kind;
    mark earlier;
    const unsigned char *address; /* The first byte that they share. */
} race;

/* Memory, and where its marks are. */
typedef struct marked_memory {
    const unsigned char *start;
    shadow_page *pages;
    shadow *marks;
} marked_memory;

typedef enum race_outcome {
    RACE_NONE,
    RACE_FOUND,
    RACE_NO_ROOM /* For the marks. */
} race_outcome;

/*
 * Leaves the actor's marks on what it touches, or describes a race. Marks that are older than `horizon` are finished.
 * With `is_serial`, the threads of a unit do not race each other.
 */
race_outcome race_mark(const actor *self, const marked_memory *memory, const touch *made, uint64_t horizon,
                       bool is_serial, race *found);

#endif
