/*
 * The typed tree: symbols, expressions and statements. The parser makes it, with each implicit conversion as a node and
 * with constants folded. Lowering leaves a part of it that C and C++ read alike, and that is what gets printed.
 */
#ifndef RUNQ_FRONTEND_TREE_H
#define RUNQ_FRONTEND_TREE_H

#include "types.h"

typedef struct statement statement;
typedef struct function function;

/* An integer's bits, with its sign extended. */
__extension__ typedef unsigned __int128 wide;
__extension__ typedef __int128 signed_wide;

/* ---- Symbols ---- */

/* What a name can stand for. */
typedef enum symbol_kind {
    SYMBOL_VARIABLE,
    SYMBOL_FUNCTION,
    SYMBOL_CONSTANT,
    SYMBOL_TYPEDEF,
    SYMBOL_TAG
} symbol_kind;

/* The outermost scopes. Those of functions and blocks follow. */
enum {
    BUILT_IN_SCOPE,
    FILE_SCOPE
};

/* The value of an object or of a part of one. */
typedef struct initializer {
    expression *value;                 /* Or else ... */
    LIST(struct initializer *) parts;  /* ... its items or members, of which NULL is zero. A union has at most one. */
    LIST(struct initializer *) values; /* Of a whole object: those inside it that have a value, as they were written. */
    bool is_linked;                    /* A device sets the value at run time. */
} initializer;

typedef LIST(expression *) expression_list;

/* Something that was declared. */
struct symbol {
    symbol_kind kind;
    unsigned scope;
    word *name;
    const type *type;
    const token *place;       /* Of its definition, or else of its first declaration. */
    const token *first_place; /* From which on its name can be seen. */
    size_t declaration;       /* Outside functions: which of the unit's declarations defines it. */
    symbol *shadowed;
    symbol *stands_for;            /* For an `extern` inside a function: the symbol outside. */
    const struct failure *failure; /* Why no kernel may use it. */
    const token *reached_at;       /* The first use by which a kernel comes to it ... */
    symbol *reached_from;          /* ... and the function or variable that has that use. */
    const char *printed_name;      /* If that is not its own. */
    bool is_provided;              /* Each backend's header defines it. */
    bool is_declared_inside;       /* A function declares it again, with `extern`. */
    bool is_reached;

    /* Of a variable: */
    bool is_static;  /* It lasts as long as the program. */
    bool is_defined; /* It is such, and some declaration of it is not `extern`. */
    bool is_linked;  /* It is such, and holds an address that a device sets at run time. */
    bool is_parameter;
    bool is_local_memory; /* It is a parameter marked RQ_LOCAL. */
    bool is_special;      /* It is a parameter marked RQ_SPECIALIZE. */
    bool is_private;      /* RQ_PRIVATE declared it. */
    bool is_temporary;    /* The parser made it, and no statement declares it until it is lowered. */
    bool may_change;      /* It is assigned, or its address is taken. */
    uint32_t alignment;   /* As an attribute asks for, or 0. */
    unsigned order;       /* When its initializer ended, or 0. */
    size_t position;      /* Of a parameter. */
    initializer *initial;
    expression_list listed_values; /* By RQ_SPECIALIZE. */
    symbol *reached_through; /* Of a variable marked RQ_LOCAL: the parameter that its kernel gains to point to it ... */
    const symbol *local_variable; /* ... and of that parameter, the variable. */
    const type *storage;          /* Its type with room for the values of its flexible array, if that has any. */
    statement *thread_loop;       /* The one inside which, or by which, it is declared. */
    struct object *object;        /* What the analysis of effects knows of it. */
    expression *stand_in;         /* Where lowering has moved it, or while lanes/ copies the code that declares it. */
    struct local *local;          /* What lanes/ knows of it, if it made it. */

    function *function;          /* Of a function. */
    struct mechanism *mechanism; /* Of a typedef that has hooks. */
    wide value;                  /* Of an enum's constant. */
};

/* What sets a built-in function apart. library/built_ins.h gives each its role. */
typedef enum role {
    ROLE_PLAIN,
    ROLE_TEST,
    ROLE_CLASSIFY,
    ROLE_INFINITY,
    ROLE_NAN,
    ROLE_COMPLEX,
    ROLE_OVERFLOW,
    ROLE_IS_CONSTANT,
    ROLE_HINT,
    ROLE_ON_DEVICE,
    ROLE_ATOMIC,
    ROLE_FENCE,
    ROLE_FEED,
    ROLE_COMBINE,
    ROLE_FOLD,
    ROLE_BARRIER,
    ROLE_GRID_BARRIER,
    ROLE_PRINT,
    ROLE_PRINT_TO,
    ROLE_STOP,
    ROLE_ABORT,
    ROLE_ASSERT,
    ROLE_CHECK_STACK
} role;

/* What a plugin must have for a kernel to run, as bits. */
enum {
    FEATURE_STOP = 1 << 0,
    FEATURE_COLLECTIVES = 1 << 1,
    FEATURE_BIT_ATOMICS = 1 << 2,
    FEATURE_FENCE = 1 << 3,
    FEATURE_ARRAY_SUMS = 1 << 4
};

/* Their names in that order, and then NULL. */
extern const char *const feature_names[];

/* What RQ_THREADS says. Each is 0 if it is not given. */
typedef struct block_shape {
    int32_t threads, resident_blocks;
} block_shape;

/* What is known of a function. */
struct function {
    role role;
    unsigned features; /* That a call of it needs. */
    block_shape shape;
    const token *called_at; /* Where the code that kernels reach first names it, or NULL. */
    span tokens;            /* Its body, which is parsed only if a kernel reaches it. Empty if it has none. */
    statement *body;
    bool has_local_variables; /* Marked RQ_LOCAL, as far as its body has been read. */
    bool is_kernel, is_inline, is_always_inline, is_never_inline, is_unfused;
    bool spells_fusing;          /* A device's source says which of its sums are fused, and leaves it no choice. */
    bool has_jumps;              /* It has a label or a switch ... */
    bool has_labels;             /* ... or a label, or a case that is not directly in its switch. */
    struct mechanism *mechanism; /* The reducer that it feeds. */

    LIST(symbol *) callees; /* With those whose address it takes, and the dispatchers of its other calls. */
    LIST(const expression *) indirect_calls;
    const token *addressed_at; /* Where its address is first taken, or NULL. */
    bool is_recursive;
    size_t group;               /* The same for those that call each other in a cycle, and for no other. */
    bool uses_double;           /* In its own body, and only if the unit `lacks_double`. */
    bool is_dispatcher;         /* It stands for the calls through pointers of one shape, and is never printed. */
    bool names_static_pointers; /* It uses a static variable that holds some. */
    uint64_t frame_bytes,
        unchecked_bytes;                /* Of its variables, and of the frames above it since the stack was checked. */
    bool checks_stack;                  /* It recurses, or may be the one that runs out of stack below what does. */
    bool has_large_frame;               /* It checks, and its own variables could reach past the stack's end. */
    bool has_barrier, has_grid_barrier; /* Itself, or through a call. */
    unsigned visit, lowest_visit;       /* For walks over the calls. */
    struct summary *summary;            /* Its effects. */

    const token *tests_device_at; /* Where it has RQ_ON_DEVICE, once lanes/ has looked ... */
    const token *turns_needed_at; /* ... and what may count on its threads' taking turns, as they do without rounds. */
    bool has_narrow_tile;         /* See lanes/tiles.c. */
};

/* A reducer, an array sum, or a type with hooks. */
typedef struct mechanism {
    symbol *name;           /* Its typedef. */
    const type *reduces;    /* The type of a reducer's value. */
    const type *sums;       /* That of an array sum's items. */
    symbol *first, *second; /* The identity and the merge, or the begin and end hooks. NULL if it is provided. */
    symbol *combine;        /* A reducer's NAME_combine. */
    bool needs_barrier;
    bool is_reached;
} mechanism;

/* ---- Expressions ---- */

/* The forms of expressions, with the members that each uses. */
typedef enum expression_kind {
    EXPRESSION_CONSTANT,    /* `bits` of an integer or a pointer, or `real`. */
    EXPRESSION_STRING,      /* `units`, as many as its type has items. */
    EXPRESSION_NAME,        /* `symbol` */
    EXPRESSION_LITERAL,     /* A compound literal inside a function: `symbol`. */
    EXPRESSION_MINE,        /* RQ_MINE(symbol, left), or with no `left` the argument of a block's fold. */
    EXPRESSION_MEMBER,      /* left.member, which may be a part of a complex number. */
    EXPRESSION_INDIRECT,    /* *left */
    EXPRESSION_ADDRESS,     /* &left */
    EXPRESSION_DECAY,       /* The address of the first item of the array `left`. */
    EXPRESSION_CAST,        /* left */
    EXPRESSION_UNARY,       /* operation left */
    EXPRESSION_BINARY,      /* left operation right. Of a pointer and an integer, the pointer is left. */
    EXPRESSION_COMPLEX,     /* left + right i */
    EXPRESSION_ASSIGN,      /* left operation= right, which may give the old value. */
    EXPRESSION_CONDITIONAL, /* condition ? left : right */
    EXPRESSION_COMMA,       /* left, right */
    EXPRESSION_CALL,        /* left(arguments) */
    EXPRESSION_STATEMENTS   /* The block `body`, whose last statement may give a value. */
} expression_kind;

/* The operators that compute. */
typedef enum operation {
    OPERATION_NONE, /* Of a plain assignment. */
    OPERATION_MULTIPLY,
    OPERATION_DIVIDE,
    OPERATION_REMAINDER,
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_SHIFT_LEFT,
    OPERATION_SHIFT_RIGHT,
    OPERATION_BIT_AND,
    OPERATION_BIT_XOR,
    OPERATION_BIT_OR,
    OPERATION_LESS,
    OPERATION_GREATER,
    OPERATION_AT_MOST,
    OPERATION_AT_LEAST,
    OPERATION_EQUAL,
    OPERATION_UNEQUAL,
    OPERATION_AND,
    OPERATION_OR,
    OPERATION_NEGATE,
    OPERATION_COMPLEMENT,
    OPERATION_NOT
} operation;

/* How tightly the operators bind. */
typedef enum precedence {
    PRECEDENCE_COMMA,
    PRECEDENCE_ASSIGN,
    PRECEDENCE_CONDITIONAL,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_BIT_OR,
    PRECEDENCE_BIT_XOR,
    PRECEDENCE_BIT_AND,
    PRECEDENCE_EQUALITY,
    PRECEDENCE_ORDER,
    PRECEDENCE_SHIFT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_PREFIX,
    PRECEDENCE_POSTFIX
} precedence;

/* An operator as it is written. */
typedef struct operator_syntax {
    const char *spelling;
    precedence precedence;
} operator_syntax;

/* Indexed by operation. */
extern const operator_syntax operators[];

/* An expression. Nodes may be shared, so only a constant's or a name's may stand for more than one evaluation. */
struct expression {
    expression_kind kind : 8;
    operation operation : 8;
    bool gives_old_value : 1; /* As `x++` does. */
    bool is_swapped : 1;      /* The integer was written before the pointer. */
    bool is_atomic_read : 1;  /* Of a volatile place, which is enough on a GPU but not in C's memory model. */
    bool needs_no_lock : 1;   /* It names an atomic, in one call on RQ_LOCAL memory. */
    bool is_discarded : 1;    /* Nothing uses its value. */
    bool is_lowered : 1;
    bool knows_if_it_acts : 1, acts : 1; /* Lowering's memory of whether it has a side effect. */
    uint32_t height;                     /* Of the tree below it. */
    const type *type;
    const token *place;
    expression *left, *right;
    union {
        wide bits;
        long double real;
        const uint32_t *units;
        symbol *symbol;
        const member *member;
        expression *condition;
        expression_list *arguments;
        statement *body;
    };
};

/* ---- Statements ---- */

/* The forms of statements, with the members that each uses. */
typedef enum statement_kind {
    STATEMENT_BLOCK,       /* `inner` */
    STATEMENT_EXPRESSION,  /* `value` */
    STATEMENT_DECLARATION, /* `variable` */
    STATEMENT_IF,          /* if (value) body else other */
    STATEMENT_FOR,         /* for (inner; value; step) body, and `while` too. */
    STATEMENT_DO,          /* do body while (value) */
    STATEMENT_SWITCH,      /* switch (value) body, with `cases`. */
    STATEMENT_CASE,        /* case value ... step: of the switch `other`. With no value it is the default. */
    STATEMENT_LABEL,       /* `label` */
    STATEMENT_GOTO,        /* `label` */
    STATEMENT_BREAK,       /* Leaves `other`. */
    STATEMENT_CONTINUE,    /* Goes on with `other`. */
    STATEMENT_RETURN,      /* `value`, or none. */
    STATEMENT_THREADS      /* form(value, variable, begin, step) body */
} statement_kind;

/* The thread loops. */
typedef enum thread_loop_form {
    EACH_THREAD,
    EACH_THREAD_NOWAIT,
    EACH_INDEX,
    ONCE,
    EACH_LANE, /* The rest are in the host's rounds alone, where `value` names the lane. */
    EACH_LANE_IN_TURN,
    FIRST_LANES, /* As many as `step` says. */
    FIRST_LANES_IN_TURN
} thread_loop_form;

/* Their macros, indexed by form. */
extern const char *const thread_loop_names[];

/* A place to jump to. */
typedef struct label {
    word *name;
    const function *owner;
    const statement *definition;
} label;

/* Statements in order. */
typedef struct statement_list {
    statement *first, *last;
} statement_list;

/* A statement. Each `body` is a block, and so is an `if`'s `other`. A label or a case stands alone in its block. */
struct statement {
    statement_kind kind;
    thread_loop_form form;
    const token *place;
    const token *end; /* A block's closing brace. */
    statement *next;
    statement_list inner;
    expression *value, *begin, *step;
    statement *body, *other;
    symbol *variable;
    label *label;
    LIST(statement *) cases;
    const statement *thread_loop; /* The one that it is in. */
    bool needs_barrier_first;     /* A thread loop may overwrite what some thread has yet to read. */
    struct hazards *carried;      /* What a loop's passes and exits hand on, for the analysis of effects. */
};

/* ---- tree.c: nodes as they are given ---- */

expression *new_expression(unit *source, expression_kind kind, const token *place, const type *of, expression *left,
                           expression *right);
expression *copy_expression(unit *source, const expression *original);
statement *new_statement(unit *source, statement_kind kind, const token *place, expression *value);

/* Makes a node's height allow for a child that is not its `left` or `right`. */
void adopt(unit *source, expression *parent, const expression *child);

/* Adds one statement, or all of a list, to a list. */
void add_statement(statement_list *list, statement *added);
void add_statements(statement_list *list, statement_list added);

/* A block of those statements. */
statement *new_block(unit *source, const token *place, statement_list inner);

/* `if (condition) { body }` */
statement *new_if(unit *source, expression *condition, statement_list body);

/* The statement that declares a variable. */
statement *new_declaration(unit *source, const token *place, symbol *variable);

/* A variable with a name that nothing else has. */
symbol *new_variable(unit *source, const char *stem, const token *place, const type *of);

/* An initializer that is one value. */
initializer *single_value(unit *source, expression *value);

/* The use of a variable or function. */
expression *name_of(unit *source, const token *place, symbol *used);

/* A name that a backend's header defines and the table of built-ins lacks, and a call of one. Its arguments end with
 * NULL. */
expression *provided_name(unit *source, const token *place, const char *name, const type *of);
expression *call_provided(unit *source, const token *place, const type *result, const char *name, ...);
expression *call_provided_with(unit *source, const token *place, const type *result, const char *name, va_list given);

/* The function that a call names, or NULL if it goes through a pointer. */
symbol *callee_of(const expression *call);

/* Whether an expression stands for an object, and whether for a bit-field. */
bool is_lvalue(const expression *asked);
bool is_bit_field(const expression *asked);

static inline bool adds_or_subtracts(const expression *asked)
{
    return asked->operation == OPERATION_ADD || asked->operation == OPERATION_SUBTRACT;
}

/* The variable that an expression is, or is a member of. Otherwise NULL. */
symbol *variable_under(const expression *place);

/* What is left of a value when its outer conversions are taken off. */
expression *without_casts(expression *value);

/* The variable that a `for` steps. NULL for any other statement. */
const symbol *counter_of(const statement *loop);

/* The string literal that an expression is, or points to through any casts. Otherwise NULL. */
const expression *string_under(const expression *pointer);

/* Whether a type has the items or members that an initializer's part of that index needs, and the part's type. */
const type *part_type(const type *whole, size_t index);

/* What a walk calls for each node below where it starts, parents first. Either may be NULL. */
typedef struct visitor {
    void (*on_expression)(struct visitor *self, expression *visited);
    void (*on_statement)(struct visitor *self, statement *visited);
} visitor;

void visit_expression(visitor *walk, expression *visited);
void visit_statement(visitor *walk, statement *visited);
void visit_initializer(visitor *walk, const initializer *visited);

/* ---- operators.c: nodes by C's rules, which fail where C has none ---- */

/* An operand as a value: an array or function becomes a pointer, and a bit-field is promoted. */
expression *value_of(unit *source, expression *operand);

/* A value as assignment converts it. */
expression *convert(unit *source, expression *operand, const type *to);

/* A value that `if` can test. */
expression *condition_of(unit *source, expression *operand);

expression *cast(unit *source, const token *place, const type *to, expression *operand);
expression *unary(unit *source, const token *place, operation applied, expression *operand);
expression *binary(unit *source, const token *place, operation applied, expression *left, expression *right);
expression *assign(unit *source, const token *place, operation applied, expression *left, expression *right);
expression *conditional(unit *source, const token *place, expression *condition, expression *left, expression *right);
expression *call(unit *source, const token *place, expression *callee, expression_list arguments);
expression *complex_of(unit *source, const token *place, const type *part, expression *real, expression *imaginary);

/* `left, right`, or just `right` if `left` is NULL. */
expression *comma(unit *source, expression *left, expression *right);

/* A call of the built-in function of that name. The arguments end with NULL. */
expression *call_built_in(unit *source, const token *place, const char *name, ...);

/* ---- places.c: the same for what stands for an object ---- */

expression *indirect(unit *source, const token *place, expression *pointer);
expression *address_of(unit *source, const token *place, expression *operand);
expression *member_of(unit *source, const token *place, expression *whole, const member *chosen);

/* The item or member that an initializer's part of that index is for. */
expression *part_of(unit *source, expression *whole, size_t index);

/* The real or imaginary part of a complex number. */
expression *complex_part(unit *source, const token *place, expression *whole, bool is_imaginary);

/* The member of a record that has that name, or that is the anonymous one that holds it. Otherwise NULL. */
const member *find_member(const record *holder, const word *name);

/* A type's size, which may be known only at run time. */
expression *size_expression(unit *source, const token *place, const type *of);

/* Fails if devices have no values of a type. */
void require_device_type(unit *source, const token *place, const type *of);

/* The name of the function that feeds a reducer or an array sum, and whether that takes an index after the value. */
const char *feeder_of(context *run, const mechanism *fed);
bool is_fed_with_index(const mechanism *fed);

/* Fails unless a type has a size. */
void require_complete(unit *source, const token *place, const type *of);

/* ---- constants.c and evaluation.c ---- */

expression *integer_constant(unit *source, const token *place, const type *of, wide bits);
expression *real_constant(unit *source, const token *place, const type *of, long double value);

/* An `int`. */
expression *small_constant(unit *source, const token *place, int value);

/* Whether a scalar constant is not zero. */
bool is_true(const expression *constant);

/* Whether an expression is 0 or NULL. */
bool is_null_constant(const expression *asked);

/* Whether an operation or an assignment multiplies by the floating-point constant 0. */
bool multiplies_by_zero(const expression *asked);

/* A node as a constant, if its operands are constants and C defines the result. Otherwise the node. */
expression *fold(unit *source, expression *node);

/* Folds what compilers take for constant in an initializer or a length, such as `const` variables and sqrt(2.0). */
expression *fold_fully(unit *source, expression *node);

#endif
