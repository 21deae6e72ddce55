/* What must be the same in a kernel file and in the module's source that is printed from it. */
#ifndef RUNQ_TESTS_FRONTEND_SIGNATURES_H
#define RUNQ_TESTS_FRONTEND_SIGNATURES_H

#include "unit.h"

#include <inttypes.h>

/* A line for each entry point: its name and rank, and each argument's kind, size and alignment. */
static inline const char *describe_signatures(const unit *source)
{
    text out = new_text(source->run);
    for (size_t k = 0; k < source->entry_points.count; k++) {
        const entry_point *read = &source->entry_points.items[k];
        put(&out, "%s %" PRId32 "%s:", read->name, read->kernel->rank, read->kernel->uses_grid_barrier ? " grid" : "");
        for (size_t a = 0; a < read->arguments.count; a++) {
            const argument *next = &read->arguments.items[a];
            put(&out, " %d/%" PRIu64 "/%" PRIu32, (int)next->kind, size_of(next->type), natural_alignment(next->type));
        }
        put(&out, "\n");
    }
    return out.bytes;
}

#endif
