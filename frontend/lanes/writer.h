/*
 * The writing of a round. Its shared steps are plain code, and between them stand stretches: loops over the lanes. A
 * stretch declares each variable that it names, and fetches and stores those that outlive it.
 *
 * One of those is a lane's state. It is 0 while the lane runs, and otherwise names the step whose end it waits for.
 * A lane that waits does nothing, and nor does a shared step when all lanes wait.
 */
#ifndef RUNQ_FRONTEND_WRITER_H
#define RUNQ_FRONTEND_WRITER_H

#include "outline.h"

/* What is known of the lanes at some point. */
typedef struct activity {
    bool some_may_wait, all_may_wait;
    local *copy; /* Of their state, which was made outside the loops that they have been in since. May be NULL. */
} activity;

/* A loop over the lanes. */
typedef struct stretch {
    statement *loop;
    token *place;       /* The loop's own. */
    const step *within; /* The innermost loop around it. */
    statement_list statements;
    statement *guard; /* The last of those, if it is for the running lanes and they are still the same. */
    LIST(local *) named, assigned;
    bool is_serial, acts;
    activity at_start;
} stretch;

/* Where a round has got to. */
typedef struct writer {
    visitor walk;
    outline *shape;
    unit *source;
    statement_list *current;
    const step *loop; /* The innermost. */
    stretch *open;    /* It will follow the current list's statements. */
    LIST(stretch *) stretches;
    local *state;
    activity lanes;
    label *skip; /* The end of the current list, or of the step that runs whole, once a jump needs it. */
    int states;
} writer;

/* ---- stretches.c ---- */

/* Starts a round, whose statements go in `code`. */
writer new_writer(outline *shape, statement_list *code);

/* Once all are known, completes the stretches, and returns the declarations that must come before the code. */
statement_list finish_stretches(writer *out);

/* The use of a variable. */
expression *use(writer *out, const token *at, const local *used);

/* The array that keeps a variable for all lanes. */
symbol *home_of(writer *out, local *kept);

/* A variable for the lanes' state, or for a copy of it. */
local *new_state(writer *out);

/* Gives a step's value its C form, as part of the open stretch if there is one. */
expression *placed(writer *out, expression *value);

/* Ends the open stretch, if there is one. */
void close_stretch(writer *out);

/* The list of a stretch that only the running lanes go through. */
statement_list *for_running_lanes(writer *out, const step *next);

/* An assignment to the lane's state, for the caller to add to the open stretch. */
statement *set_state(writer *out, const token *at, expression *value);

/* Adds an assignment that the waiting lanes make too. */
void assign_in_all_lanes(writer *out, const step *next, const local *assigned, expression *value);

/* Puts the lanes of one state in another. */
void move_lanes(writer *out, const step *ending, int from, int to);

#endif
