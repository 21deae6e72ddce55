/*
 * The analysis of effects: what each function reads and writes, and where each of its pointers may point.
 *
 * It is conservative, and pays no heed to the order of statements or to which member of an object holds a pointer. A
 * function's body is walked until nothing new is learnt. What is then known of the objects outside it is its summary,
 * which each caller reads with its own arguments in the parameters' place.
 *
 *     pointers.c   objects, and sets of places in them
 *     effects.c    the walk over expressions
 *     flow.c       the walk over statements
 *     accesses.c   what one access or one call adds to a summary
 *     blocks.c     the rules of block kernels
 *     barriers.c   the barriers that a block kernel lacks
 *     locks.c      the atomics that need no lock on a CPU
 *     kernels.c    the order of the walks, and what a kernel's summary says
 */
#ifndef RUNQ_FRONTEND_EFFECTS_H
#define RUNQ_FRONTEND_EFFECTS_H

#include "check.h"

typedef struct object object;

/* Where a pointer may point. If it is exact, that is from `low` to `high` bytes past item `index` of `stride` bytes. */
typedef struct place {
    object *object;
    bool is_exact;
    const symbol *index; /* A parameter, or NULL for the first item. */
    uint64_t stride;
    int64_t low, high;
} place;

/*
 * Places in objects of different numbers, in the order of those. A set never changes. All that matters of a static
 * variable is whether it is const, so those have two numbers in all, and one in a set stands for the rest of its kind.
 */
typedef struct place_set {
    const place *items;
    size_t count;
} place_set;

/* The ways to touch an object. */
typedef enum access_kind {
    ACCESS_READ,
    ACCESS_VOLATILE_READ, /* Also counts as a plain one. */
    ACCESS_WRITE,
    ACCESS_ATOMIC, /* Also counts as a read and as a write. */
    ACCESS_LEAK,   /* The address of a thread's own variable is stored in it. */
    ACCESS_PRINT,  /* Of the unknown object. */
    ACCESS_KINDS
} access_kind;

/* Who runs a piece of a block kernel. */
typedef enum zone {
    ZONE_OUTSIDE,   /* The thread loops: every thread on a GPU, and one on a CPU. */
    ZONE_INSIDE,    /* A thread loop. */
    ZONE_HOST_ONLY, /* Under `if (!RQ_ON_DEVICE)`, where there is nothing to differ from. */
    ZONES
} zone;

/* A function's accesses of one kind to one object: the bytes that they span, and the first as a witness. */
typedef struct memory_access {
    place bytes;
    const token *at;
    const struct memory_access *cause; /* If `at` is a call: the access in that function. */
} memory_access;

/* The forms of objects. */
typedef enum object_kind {
    OBJECT_VARIABLE, /* Of the function's own, or a static one. */
    OBJECT_POINTEE,  /* What a parameter points to, or the pointers in it do. */
    OBJECT_BEYOND,   /* All that pointers lead to from there. */
    OBJECT_UNKNOWN   /* What an integer points to. That includes the objects whose addresses became integers. */
} object_kind;

/* One of the two: the name in a call of an atomic, or what a called function's parameter points to. */
typedef struct aim {
    expression *atomic;
    object *pointee;
} aim;

struct object {
    object_kind kind;
    unsigned number;
    symbol *variable;   /* Or the parameter. */
    size_t parameter;   /* Its index. */
    place_set whole;    /* Its own start. */
    place_set contents; /* Where the pointers that this function stores in it may point. */
    memory_access *accesses[ZONES][ACCESS_KINDS];
    bool may_be_global; /* It is a pointee, and may be other than RQ_LOCAL memory. */
    LIST(aim) aims;     /* Those that were taken for such memory because it was. */
};

/* What has been read outside the thread loops, and written inside one, since the last barrier. */
typedef struct hazards {
    place_set reads, writes;
} hazards;

typedef struct summary {
    LIST(object *) outer; /* For each parameter its pointee and what is beyond, and last the unknown. */
    object *scratch;      /* Stands for the values that no variable holds. */
    place_set returned;
    place_set stored;        /* In the outer objects, all together. */
    place_set exposed;       /* Those whose addresses may have become integers. */
    const token *barrier_at; /* Its first thread loop or barrier, or call of a function with one. */
    unsigned features;
    bool uses_grid_barrier, recurses;
    bool casts_pointers; /* Then a parameter's type says nothing of what it points to. */

    place_set early_writes;  /* By thread loops that may come before its first barrier. */
    bool starts_after_reads; /* A caller may have read some of those, with no barrier since. */
    hazards at_labels, at_exits;
} summary;

/* Where the pointers in static data may point, all taken together. */
typedef struct static_pointers {
    place_set targets;
    bool has_integer_address;
} static_pointers;

/* A walk over one function. */
typedef struct analysis {
    unit *source;
    static_pointers statics;
    const function *function;
    summary *summary;
    zone zone;
    statement *thread_loop;
    hazards pending;
    bool has_learnt;
} analysis;

/* ---- pointers.c ---- */

object *new_object(unit *source, object_kind kind, symbol *variable);

/* The object of a variable. */
object *object_of(unit *source, symbol *variable);

/* The object for whatever else a function may touch. */
object *unknown_object(const summary *of);

/* Both sets. Two places in one object that differ become one that is not exact. */
place_set united(unit *source, place_set left, place_set right);

/* Unites a set with another, and notes if that is news. */
void learn(analysis *state, place_set *known, place_set more);

/* The same objects, anywhere in each. */
place_set blurred(unit *source, place_set exact);

/* The places as far from these as `by` is from its object's start. */
place_set shifted(unit *source, place_set from, place by);

static_pointers find_static_pointers(unit *source);

/* Where the pointers in these places may point. */
place_set load(analysis *state, place_set from);

/* All that those lead to, at any remove. */
place_set load_deeply(analysis *state, place_set from);

/* The parameter or thread loop's variable that a value equals, through copies and casts of at least `size` bytes. */
const symbol *original_variable(const expression *value, uint64_t size);

/* ---- effects.c and flow.c ---- */

/* Notes an expression's accesses, and gives where its value's pointers may point. It may be NULL. */
place_set evaluate(analysis *state, const expression *value);

/* Notes what a variable's initializer does. */
void initialize(analysis *state, symbol *variable);

void walk_statement(analysis *state, statement *walked);

/* Walks a function's body once. */
void walk_body(analysis *state);

/* ---- accesses.c ---- */

/* Notes an access of `size` bytes, or of any if that is 0. */
void touch(analysis *state, place_set where, uint64_t size, access_kind kind, const token *at);

/* Notes that pointers are stored. */
void store(analysis *state, place_set where, place_set pointers, const token *at);

/* Notes that the pointers in these places may be read or written as other types. */
void expose_contents(analysis *state, place_set where, const token *at);

/* Notes that the function needs features. */
void note_features(analysis *state, unsigned needed);

/* Notes a call with arguments that point so, and returns where its result may. `written` is NULL for runq's own calls.
 */
place_set note_call(analysis *state, const symbol *called, const token *at, const place_set *pointers,
                    expression **written);

/* ---- blocks.c ---- */

/* Fails if a thread loop may not touch a variable so, or if nothing may. */
void check_variable_access(analysis *state, const memory_access *how, access_kind kind, zone where);

/* Fails unless RQ_MINE names the running thread's own variable. */
void check_mine(analysis *state, const expression *mine);

/* Fails for a sum or difference of pointers that leads from a thread's own variable to another's. */
void check_pointer_arithmetic(analysis *state, const expression *checked, place_set left, place_set right);

/* Fails for a cast by which an rq_block could be forged. */
void check_pointer_cast(analysis *state, const expression *checked);

/* Notes a barrier, or a call of a function that has one. */
void note_barrier(analysis *state, const token *at);

/* Fails unless a block kernel's accesses outside its thread loops are the same for one thread as for all. */
void check_block_kernel(unit *source, const kernel *checked);

/* Fails at the access that a witness leads to, with a note for each call on the way. */
_Noreturn void refuse_access(unit *source, const memory_access *how, const char *reason);

/* ---- locks.c ---- */

/* Notes where an atomic or an argument points. */
void note_aim(analysis *state, aim noted, place_set where);

/* ---- barriers.c ---- */

/* Notes that the function, or one that it calls, takes a pointer for one to another type. */
void note_pointer_cast(analysis *state);

/* Asks for a barrier if this access needs one before it, and notes it among the pending ones. */
void note_hazard(analysis *state, object *touched, access_kind kind, zone where);

/* Carries the hazards through a call of a function with barriers. The sets are the callee's, in the caller's terms. */
void pass_hazards(analysis *state, summary *callee, place_set early_writes, hazards at_entry, hazards left);

/* Adds the hazards of another way to this point. */
void join_hazards(analysis *state, hazards other);

/* Adds the pending hazards to those that are carried to some point, and then takes all of those on. */
void carry_hazards(analysis *state, hazards *carried);

#endif
