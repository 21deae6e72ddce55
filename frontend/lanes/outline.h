/*
 * An outline is one iteration in few forms: its helpers are inlined, its variables are scalars or arrays of scalars
 * whose addresses are never taken, and it jumps only to the end of a block.
 *
 *     loop_kernels.c, thread_loops.c                 say what an iteration is, and place its round
 *     statements.c, values.c, variables.c, calls.c   make its outline from the lowered tree
 *     offsets.c                                      brings out the subscripts that rise by one from lane to lane
 *     variation.c                                    finds what is the same in all lanes
 *     tapers.c                                       counts the lanes of a loop that they leave from the last on
 *     gathers.c                                      parts the loads that lanes make in turn from the arithmetic
 *     gain.c                                         judges whether a round pays
 *     round.c, stretches.c                           write the round
 *
 * Each gives up at the first thing that it cannot prove.
 */
#ifndef RUNQ_FRONTEND_OUTLINE_H
#define RUNQ_FRONTEND_OUTLINE_H

#include "lanes.h"

typedef struct step step;
typedef LIST(step *) step_list;

/* The forms of steps, with the members that each uses. */
typedef enum step_kind {
    STEP_DO,    /* `value`: a call, or an assignment with no other inside it. */
    STEP_IF,    /* if (value) body else other */
    STEP_LOOP,  /* `body`, until it is left. */
    STEP_BLOCK, /* `body` */
    STEP_LEAVE  /* Goes to the end of the block `target`. */
} step_kind;

/* What an outline has for a statement. */
struct step {
    step_kind kind;
    const token *place;
    step *parent;
    expression *value;
    step_list body, other;
    step *target;
    int most_passes; /* Of a loop that counts up to a small constant: a guess. Otherwise 0. */
    bool is_short;   /* It is a loop that a compiler unrolls. */
    bool holds_long_loop, holds_divergence;
    unsigned divisions_saved; /* Those that the round makes once, and that each iteration would make. */
    expression *least;        /* Of a loop's test, if its left side rises by one from lane to lane: that of lane 0. */
    struct local *running;    /* Of a loop that tapers: how many lanes are still in it. */

    bool diverges;     /* Some lanes may wait for its end, or for its other branch. Of a leave: some may stay. */
    bool is_escaped;   /* Some lanes may go from inside it to wait for a block around it. */
    bool is_shared;    /* It runs once for the round. Any other runs whole, inside a loop over the lanes. */
    bool gathers;      /* It is a scattered load, or arithmetic on the address of one. */
    note serial;       /* What keeps a compiler from vectorising it, if anything does. */
    label *end;        /* Of a block, once a jump needs it. */
    int waiting_state; /* Of the lanes that wait for its end. */
};

/* What is known of an integer in each lane. */
typedef struct integer_traits {
    bool has_lane;   /* It is a base plus the lane's number, modulo 2^64. */
    bool is_aligned; /* It, or that base, is a multiple of the number of lanes. */
    bool is_natural; /* It is not negative. */
    bool may_drop;   /* It has the lane, but may wrap between one and the next. */
} integer_traits;

/* A variable of an outline. In a step, an item of an array is its name with the subscript as `right`. */
typedef struct local {
    symbol *symbol;
    step *scope;
    const expression *constant;  /* Its only value, if that is known. */
    mechanism *mechanism;        /* If it points to a lane's reducer or array sum ... */
    symbol *all_lanes;           /* ... the parameter that has those of all lanes. */
    LIST(struct local *) leaves; /* Of a struct or array: what stands for its scalar members ... */
    uint64_t offset;             /* ... and of each of those, where it starts in the whole. */

    expression_list assignments; /* Of an integer ... */
    integer_traits traits;       /* ... what they have in common ... */
    struct local *base;          /* ... and, if that is the lane, the variable that takes its place. */
    bool is_base;
    bool is_looked_up; /* Its value depends on a load in an innermost loop. */

    bool varies;                   /* From lane to lane. */
    struct stretch *first_stretch; /* The loop over lanes before which it has no value, if there is one. */
    struct stretch *stretch;       /* The last that names it. */
    bool is_carried;               /* From one of those to another ... */
    symbol *home;                  /* ... in this array. */
} local;

/* The making of one round. */
typedef struct outline {
    unit *source;
    bool keeps_names;            /* No variable from outside is in scope for the user's names to hide. */
    integer_traits first_traits; /* Of `first`. */

    spreading result;
    size_t work; /* The nodes that have been made or searched. */

    step *root, *parent;
    step_list *current;
    step_list steps; /* All, with parents first. */
    LIST(local *) locals;
    symbol_list statics;      /* Copies of the helpers' own. */
    symbol_list bound;        /* The symbols that have had a stand-in. */
    const symbol *unbound;    /* The variable whose first value is being copied. */
    symbol *first;            /* The first lane's index, which steps name only in the sum with ... */
    local *lane;              /* ... the lane's number. */
    bool needs_small_indices; /* The round is right only where all lanes' fit an int. */
    unsigned hazards;         /* How many operations have been copied that may fault or act. */
    bool looks_up_addresses;  /* An innermost loop has a scattered load whose address depends on another. */
    unsigned divisions_saved; /* In the step that is being rewritten. */
} outline;

/* ---- outline.c ---- */

/* Runs make(shape), which may give up. An outline starts zeroed, but for its first group of members. */
spreading attempt_round(outline *shape, void (*make)(void *shape));

/* Starts an outline, and returns the index of a lane's iteration. */
expression *open_outline(outline *shape, const token *at, symbol *first);

/* Returns the block that runs it for all lanes ... */
statement *close_outline(outline *shape);

/* ... and afterwards, the condition on the first lane's index under which that is right. */
expression *can_run(const outline *shape);

/* Leaves the code as it was written. The reason is for the user, and may be NULL with its place. */
_Noreturn void give_up(outline *shape, const token *at, const char *reason);

/* Counts a node, and gives up past a limit, so that the time is linear. */
void count_work(outline *shape, const token *at);

/* ---- statements.c ---- */

/* Adds a step to the current list. */
step *add_step(outline *shape, step_kind kind, const token *place, expression *value);

/* The innermost loop that a step is, or is in. Otherwise NULL. */
const step *loop_around(const step *inner);

/* Whether a step is in a loop that is not short and holds no other such, where the time goes. */
bool is_innermost(const step *asked);

/* Where steps are being added. */
typedef struct position {
    step *parent;
    step_list *current;
} position;

/* Adds steps to a list of `parent` from now on, and returns the position to go back to. */
position go_to(outline *shape, position next);

/* Adds the steps of a thread loop's body. */
void copy_thread(outline *shape, const statement *body);

/* Adds the steps of a function whose arguments have been copied. Returns its result, or NULL. */
expression *copy_function(outline *shape, const token *at, const symbol *called, expression_list arguments);

/* ---- values.c ---- */

/* Adds the steps that must come first, and returns the rest of an expression. That is NULL or a place if no scalar. */
expression *copy_value(outline *shape, expression *value);

/* Adds the steps of an expression whose value is not used. */
void copy_action(outline *shape, expression *action);

/* ---- variables.c ---- */

/* A variable in the current scope. It has the user's name if that is free. */
local *new_local(outline *shape, const char *name, const token *place, const type *of);

/* The use of a new one that has no name of the user's. */
expression *new_local_value(outline *shape, const token *place, const type *of);

/* Adds the steps that assign a copied value to a copied place, scalar by scalar. */
void add_assignment(outline *shape, const token *at, expression *place, expression *value);

/* Adds those that give a place the value of a lowered initializer, or zeros for NULL. */
void copy_initializer(outline *shape, expression *place, const initializer *given);

/* Gives a variable or parameter its stand-in. `value` is its first, and has been copied. It may be NULL. */
void bind_variable(outline *shape, symbol *variable, expression *value);

/* A copied place that stays the same, whatever steps follow. */
expression *pin_place(outline *shape, expression *place);

/* A copied value in the form that steps hold. */
expression *split_variables(outline *shape, const expression *value);

/* The variable of the outline that an expression names, or NULL. */
local *local_of(const expression *named);

/* The constant that a value is known to be, apart from conversions. Otherwise NULL. */
const expression *constant_under(expression *value);

/* ---- calls.c ---- */

/* How a round makes a call. */
typedef enum call_form {
    CALL_VECTOR,  /* It only computes, and a compiler vectorises it. */
    CALL_SCALAR,  /* It only computes. */
    CALL_FEED,    /* It feeds the lane's own state, and a compiler vectorises it. */
    CALL_ACTING,  /* Any other of a built-in. */
    CALL_INLINED, /* Its steps join the outline. */
} call_form;

/* Of one that names its function. */
call_form form_of_call(outline *shape, const expression *call);

/* Whether a call gives a term to a reducer or an array sum. */
bool feeds(const expression *call);

/* ---- offsets.c ---- */

/* Rewrites the steps, so that what rises with the lane is a sum with its number. */
void split_offsets(outline *shape);

/* ---- variation.c ---- */

/* Finds which variables vary and which steps diverge. */
void find_variation(outline *shape);

/* Afterwards: whether a value may differ between lanes. */
bool varies(outline *shape, expression *value);

/* Finds the steps that run once for the round, and gives each load that all lanes share a step of its own. */
void find_shared_steps(outline *shape);

/* Makes a step one of those, with all around it. */
void share(step *shared);

/* The variable that a step assigns to, or NULL. */
local *assigned_by(const step *asked);

/* Whether a step assigns to a variable that does not vary. */
bool is_shared_assignment(const step *asked);

/* Whether a node divides integers by what may be zero. */
bool divides_integers(const expression *asked);

/* Adds a step that works a value out, and turns the node into the use of its result. */
step *take_out(outline *shape, expression *value);

/* Calls `look` for the operands that are always evaluated. One that is not read stands for a place. */
void for_each_operand(outline *shape, expression *value,
                      void (*look)(outline *shape, expression *operand, bool is_read));

/* ---- tapers.c ---- */

/* The comparison in a step like `if (!(k < end)) leave`, which is a loop's test. NULL for any other step. */
expression *comparison_of(const step *asked);

/* Has a count of the running lanes stand for their states, in the loops that allow it. */
void find_tapers(outline *shape);

/* The count of the loop that tapers around a step, or NULL. */
local *running_lanes(const step *inner);

/* ---- gathers.c ---- */

/* Whether an integer or a pointer looks one more in each lane than in the one before. No result rests on this. */
bool is_consecutive(outline *shape, const expression *value);

/* Whether the lanes' items of a place are neither one nor neighbours. */
bool is_scattered(outline *shape, const expression *place);

/* Whether a step's load is like `table[indices[k]]`, with no lane waiting. A compiler gathers that well by itself. */
bool is_plain_gather(outline *shape, const step *within, const expression *place);

/* Takes the other scattered loads out of the steps of the innermost loops. */
void isolate_gathers(outline *shape);

/* ---- rows.c ---- */

/* Of a loop whose counter stays below `length`, and whose body is one assignment. Returns whether it could. */
bool write_row_in_vectors(unit *source, statement *loop, const symbol *counter, int length);

/* ---- gain.c, round.c and stretches.c ---- */

/* Finds the steps that are serial, and gives up unless a round is likely to be faster. */
void require_gain(outline *shape);

/* A call of a macro or function of <runq/host/rounds.h>. The arguments end with NULL. */
expression *call_header(unit *source, const token *at, const char *name, symbol *const *arguments);

/* The block that runs the outline for all lanes. */
statement *write_round(outline *shape);

#endif
