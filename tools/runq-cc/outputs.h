/* The files that a run writes. It replaces or removes only those that runq-cc wrote. */
#ifndef RUNQ_CC_OUTPUTS_H
#define RUNQ_CC_OUTPUTS_H

#include "options.h"

/* In the order in which they are written. The object is last, so it never lies beside an older header. */
typedef enum output_kind {
    OUTPUT_HEADER,
    OUTPUT_FORTRAN,
    OUTPUT_DEPFILE,
    OUTPUT_OBJECT,
    OUTPUT_KINDS
} output_kind;

/* One run's outputs. It starts zeroed. */
typedef struct output_set {
    context *run;
    const options *asked;
    const char *paths[OUTPUT_KINDS]; /* With links resolved. NULL for one that is not wanted. */
    bool is_ours[OUTPUT_KINDS];      /* There is a file, and a failure may remove it. */
} output_set;

/* Fails, with nothing touched, if any output would replace somebody else's file. Then removes the old object. */
void claim_outputs(output_set *set, context *run, const options *asked);

/* Writes them all. `contents` has one text for each kind. */
void write_outputs(output_set *set, const text *contents);

/* After a failure, removes those that could be stale. It cannot fail. */
void discard_outputs(const output_set *set);

#endif
