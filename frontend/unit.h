/*
 * The front end. It does no input or output:
 *
 *     tokens/   cuts the text into tokens
 *     parse/    reads declarations into the typed tree of tree/, and a function's body once a kernel reaches it
 *     check/    finds what the kernels reach, refuses what devices lack, and works out effects and the block rules
 *     lower/    rewrites what C and C++ would read differently, or leave open
 *     lanes/    for the host alone, runs iterations side by side through their inner loops
 *     watch/    for the check backend alone, puts a hook on each access
 *     opencl/   for OpenCL alone, takes out what its C lacks
 *     print/    writes the result as the host's C, as a module's source, and as OpenCL C
 *
 * library/ holds the C that surrounds every file: the table of built-ins, and the functions that travel in a module.
 */
#ifndef RUNQ_FRONTEND_UNIT_H
#define RUNQ_FRONTEND_UNIT_H

#include "tree.h"

#include <runq/module.h>

/* Input past these limits is refused at once. */
#define MAX_SOURCE_BYTES ((size_t)64 << 20) /* After preprocessing. */
#define MAX_NESTING 256                     /* Of brackets, statements and types. */
#define MAX_CHAIN 16384                     /* Of operators in one expression, of `else if`, and of calls. */
#define MAX_MEMBERS 16384                   /* Of a struct, and of a function's parameters. */
#define MAX_TARGETS 2048                    /* Of one pointer, among the variables and parameters. */
#define MAX_VARIANTS 64                     /* Of a kernel, that are built ahead. */
#define MAX_NAME_BYTES 1024
#define MAX_READING_BYTES ((size_t)1 << 30) /* Of memory, besides the tokens. */

/* Another line that a message speaks of. */
typedef struct note {
    const token *place;
    const char *text;
} note;

/* Why a unit, or one declaration, cannot be compiled. */
typedef struct failure {
    const token *place;
    const char *reason;
    LIST(note) notes;
    bool is_mistake; /* It may not be valid C, which a C compiler describes better. */
} failure;

/* Which items a kernel touches through a pointer. */
typedef enum extent {
    EXTENT_NONE,
    EXTENT_OWN, /* Item i alone, in iteration i of a loop of rank 1. */
    EXTENT_ANY
} extent;

/* The bytes from `low` up to `high`, counted from `stride` times the index of a loop of rank 1. */
typedef struct byte_span {
    uint64_t stride;
    int64_t low, high;
} byte_span;

/* A kernel's parameter after the indices or the block. */
typedef struct argument {
    const symbol *parameter;
    const char *name;
    rq_parameter_kind kind;
    const type *type; /* The value's, a reducer's value's, one local item's, or rq_array. */
    mechanism *mechanism;
    extent reads, writes; /* Through a pointer. An atomic does both. */
    byte_span read_span;  /* Unless it is empty, it bounds the reads of EXTENT_ANY. */
    bool has_atomics;
    bool touches_each_item;  /* Iteration i of a loop of rank 1 always touches item i. Not in a module's source. */
    expression *fixed_value; /* In a variant, or NULL. */
} argument;

static inline bool is_array_sum(const argument *asked)
{
    return asked->mechanism && asked->mechanism->sums;
}

/* Where an RQ_LOCAL variable is put: at a multiple of 16 bytes or more, so that a GPU can load several items at once.
 */
static inline uint32_t local_alignment(const symbol *variable)
{
    return variable->alignment > 16 ? variable->alignment : 16;
}

/* A function that is marked RQ_KERNEL. */
typedef struct kernel {
    symbol *function;
    int32_t rank; /* 0 for a block kernel. */
    LIST(argument) arguments;
    unsigned features;
    bool uses_grid_barrier, prints, recurses;
    bool reads_elsewhere, writes_elsewhere; /* Through a pointer that is not a parameter. */
    bool uses_double;                       /* Only if the unit `lacks_double`. */
    bool is_heavy, is_brief, rounds_alike;  /* As the flags of <runq/module.h> with those names. */
} kernel;

static inline bool can_stop(const kernel *asked)
{
    return (asked->features & FEATURE_STOP) || asked->recurses;
}

/* A line of a module's table: a kernel, or a variant of one. */
typedef struct entry_point {
    const kernel *kernel;
    const char *name;
    LIST(argument) arguments; /* The kernel's, and then its RQ_LOCAL variables. */
    bool packs;               /* As RQ_KERNEL_PACKS. */
    size_t first_variant, variant_count;
    const char *open_variant; /* Once it is printed for devices, if it has special parameters. */
} entry_point;

typedef LIST(symbol *) symbol_list;

/* A declaration at file scope. */
typedef struct declaration {
    span tokens;
    symbol *declared; /* Its last function or variable, or NULL. */
} declaration;

/* A kernel file, or a module's source. It starts zeroed, apart from the first group of members. */
struct unit {
    context *run;
    const char *text; /* From `cc -E -dD`, whose standard input included the file, or from a module. A zero follows. */
    size_t size;
    const char *stub_folder; /* Of runq's headers, with a final slash. NULL for a module's source. */
    const char *(*read_line)(context *run, const char *path, uint32_t line); /* For messages. Either may be NULL. */
    void (*observe)(unit *source, span tokens, const expression *read);      /* Sees each expression. May be NULL. */
    bool is_for_opencl, lacks_double; /* It is lowered further, for opencl/; and kernels with `double` are left out. */
    bool is_fast, is_unfused; /* --fp=fast, and --fp=strict. If a pragma sets the second, read the unit anew with it. */

    LIST(source_file *) files;
    source_file *main_file;
    string_list given_macros; /* By the compiler or its command. */
    const type *plain_char;   /* As that compiler has it ... */
    bool is_for_arm;          /* ... and its processor. */
    struct word_table *words;
    LIST(token) tokens;
    size_t provided_end, portable_end; /* Where the tokens of the two parts of library/ end. */
    LIST(declaration) declarations;
    struct parser *parser;

    LIST(kernel) kernels;
    LIST(entry_point) entry_points; /* One for each of those, in order, and then their variants. */
    size_t table_offset;            /* Where those begin in the text that was printed for devices. */
    symbol_list functions;          /* That the kernels reach, and that have a body to print. */
    symbol_list statics;            /* The variables outside functions that they reach. */
    symbol_list inner_statics;      /* And the static ones inside. */
    symbol_list addressed;          /* The functions whose addresses they take. */
    LIST(mechanism *) mechanisms;
    bool always_waits; /* A value that is read outside the thread loops needs RQ_EACH_THREAD_NOWAIT's barrier. */

    symbol *current; /* The function or variable that is being worked on. */
    failure *failure;
    unsigned walks;
    uint32_t tallest; /* Of the expressions that were made since this was last reset. */
};

/* Reads, checks and lowers a unit. On failure, returns false and leaves the whole message in its context. */
bool read_unit(unit *source);

/* Runs step(data) as attempt() does, with the stack that a deep tree needs and with numbers spelled as in C. */
bool attempt_on_tree(context *run, void (*step)(void *data), void *data);

/* The same, and passes a failure on. */
void run_on_tree(context *run, void (*step)(void *data), void *data);

/* As attempt(), for a plugin. The front end reads and folds numbers, which a program's rounding and traps must not
 * reach. */
bool attempt_with_default_arithmetic(context *run, void (*step)(void *data), void *data);

/* ---- failures.c ---- */

/* A token's place, as "file:line". */
const char *place_of(const unit *source, const token *at);

/* A failure to raise now, or if a kernel comes to depend on it. */
__attribute__((format(printf, 3, 4))) failure *new_failure(unit *source, const token *at, const char *pattern, ...);

/* Adds a line to a failure. */
void add_note(unit *source, failure *explained, const token *at, const char *remark);

/* Leaves the innermost step. */
_Noreturn void raise_failure(unit *source, const failure *raised);

/* Raises the failure of a declaration, now that its `name` is needed. */
_Noreturn void raise_for_use(unit *source, const failure *cause, const token *use, const char *name);

/* Fails for C that kernels cannot use, and for what is not valid C. */
#define refuse(source, at, ...) raise_failure(source, new_failure(source, at, __VA_ARGS__))
#define reject(source, at, ...) raise_failure(source, as_mistake(new_failure(source, at, __VA_ARGS__)))

/* Serves reject(). */
failure *as_mistake(failure *found);

/* Writes the unit's failure as its context's message: the line, a caret, and how a kernel came there. */
void describe_failure(unit *source);

/* Refuses a unit that has been read, with the whole message. */
_Noreturn void refuse_now(unit *source, const token *at, const char *reason);

#endif
