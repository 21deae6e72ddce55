/*
 * A preprocessed kernel file, as the reader understands it: its tokens, declarations and kernels.
 *
 * The reader does no input or output. It follows declarations and scopes but gives expressions no types: checking
 * that the file is valid C is left to the user's compiler.
 */
#ifndef RUNQ_FRONTEND_UNIT_H
#define RUNQ_FRONTEND_UNIT_H

#include "context.h"

#include <runq/module.h>

/* Input past these limits is refused at once. */
#define MAX_SOURCE_BYTES ((size_t)64 << 20) /* After preprocessing. */
#define MAX_NESTING 256                     /* Of brackets, statements and types. */
#define MAX_NAME_BYTES 1024
#define MAX_READING_BYTES ((size_t)256 << 20) /* Of memory, besides the tokens. */

typedef struct symbol symbol;
typedef struct type type;

/* A file that the preprocessor named. */
typedef struct source_file {
    const char *path;
    const char *label; /* What the embedded source calls it: no folder, and unique. */
    bool was_opened;   /* False for a name that only a #line gave. */
    bool is_stub;      /* It is one of runq-cc's own headers ... */
    bool is_built_in;  /* ... and device headers define what it declares. */
    bool has_kernels;
} source_file;

/* The part that a keyword plays. */
typedef enum keyword {
    KEYWORD_NONE,
    KEYWORD_STORAGE, /* Also function specifiers, RQ_KERNEL and RQ_LOCAL. */
    KEYWORD_QUALIFIER,
    KEYWORD_ARITHMETIC,
    KEYWORD_TAG,
    KEYWORD_TYPEOF,
    KEYWORD_ATTRIBUTE,
    KEYWORD_FOREIGN_TYPE, /* A type word that devices lack. */
    KEYWORD_OTHER
} keyword;

/* A spelling. All the tokens that have it share one of these. */
typedef struct word {
    const char *text;
    const char *portable; /* How the source dialect spells it. */
    keyword keyword;
    symbol *ordinary, *tag; /* What it means at the point that the reader has reached. */
    struct label *label;    /* What it last meant as a label. */
    source_file *file;      /* The file, if it is a path. */
    unsigned namesakes;     /* How many files have it as their name. */
    const char *macro;      /* What it last stood for, if it is the name of a macro. */
    bool is_stub_macro;
    bool names_void_pointer; /* Something of this name, perhaps a member, is or gives a pointer to void. */
} word;

/* The classes of tokens. */
typedef enum token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_PUNCTUATOR
} token_kind;

/* One token. Tokens lie in an array, between two of kind TOKEN_END. */
typedef struct token {
    token_kind kind;
    uint32_t line, spaces; /* The blanks before it on its line. */
    word *word;
    source_file *file;
    symbol *symbol;       /* What a name refers to here, if the reader knows. */
    const char *spelling; /* What the embedded source has in its place. */
    const char *before;   /* Declarations that were moved to come before it. */
    const char *pragmas;  /* Whole lines that come before it, or NULL. */
} token;

/* The tokens from `first` up to, and without, `end`. */
typedef struct span {
    token *first, *end;
} span;

/* A declaration or definition at file scope. */
typedef struct declaration {
    span tokens;
    const token *refused_at; /* Its first use of something that devices lack, which matters if a kernel reaches it. */
    const char *refusal;
    bool is_assertion;
    bool is_embedded;       /* A kernel reaches it. */
    bool uses_grid_barrier; /* Itself, or through what it names. */
    bool is_exported;       /* A launcher's signature needs it. */
    unsigned visit;         /* The last walk that came by. */
} declaration;

/* What a name can stand for. */
typedef enum symbol_kind {
    SYMBOL_OBJECT, /* A variable or function. */
    SYMBOL_CONSTANT,
    SYMBOL_TYPEDEF,
    SYMBOL_TAG
} symbol_kind;

/* A member of a struct or union. */
typedef struct member {
    const word *name;
    type *type;
    span width;                  /* Of a bit-field, or else empty. */
    bool is_indirect;            /* It belongs to a member that has no name. */
    uint64_t offset, size, bits; /* Once they are measured. A bit-field has only the last. */
} member;

/* Something that was declared. */
struct symbol {
    symbol_kind kind;
    word *name;         /* NULL for a struct or enum with no tag. */
    const token *place; /* Of its definition, or else of its first declaration. */
    type *type;
    LIST(declaration *) declarations; /* Empty unless it is at file scope. */
    unsigned scope;                   /* 0 is file scope. */
    symbol *shadowed;
    bool is_defined, is_built_in, is_kernel;
    bool is_constant;            /* A const variable with an initialiser, which C++ may take for a constant. */
    bool is_private;             /* RQ_PRIVATE declared it. */
    bool holds_function_pointer; /* For a struct or union. */
    bool has_value;              /* For an enum's constant: `value` is known. */
    bool has_barrier;            /* For a function: it, or one that it calls, has a thread loop or a barrier. */
    const token *accumulates_at; /* For a function: its first reduction or atomic outside thread loops. */
    span body;                   /* For a struct, union or enum: its braces and what they hold. */
    LIST(member) members;
    LIST(symbol *) constants; /* For an enum. */
    long long value;

    struct local_declaration *declared_by; /* For a variable that is initialised each time its line runs. */

    const char *integer_spelling; /* For an enum: how the embedded source writes its type. */
    type *reduces;                /* For a reducer: the type of its value. */
    symbol *hooks;                /* The typedef that RQ_HOOKS was given, on itself and on its struct. */
    size_t shared_number;         /* For a struct, union or enum that signatures lead to: which, from 1 ... */
    uint64_t size, alignment;     /* ... and these, once they are measured. */
};

/* The forms of types. */
typedef enum type_kind {
    TYPE_ARITHMETIC, /* Also void. */
    TYPE_TAGGED,
    TYPE_TYPEDEF,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_FUNCTION,
    TYPE_OPAQUE /* A reducer, or a type that the reader cannot see into. */
} type_kind;

/* The bits of type.qualifiers. */
enum {
    QUALIFIER_CONST = 1 << 0,
    QUALIFIER_VOLATILE = 1 << 1,
    QUALIFIER_RESTRICT = 1 << 2
};

/* A function's parameter. */
typedef struct parameter {
    const token *place;
    symbol *symbol; /* NULL if it has no name. */
    type *type;     /* With an array as a pointer. */
    bool is_local;
} parameter;

/* A type as it was written. */
struct type {
    type_kind kind;
    unsigned qualifiers;
    const char *spelling;        /* An arithmetic type's usual name, or "struct", "union" or "enum". */
    symbol *symbol;              /* The tag or typedef. */
    type *target;                /* What it stands for, points to, holds or returns. */
    span bounds;                 /* A pointer's qualifiers, or what is between an array's brackets ... */
    uint64_t length;             /* ... and its value, once it is measured. */
    unsigned bracket_qualifiers; /* As in the parameter `x[restrict]`. */
    LIST(parameter) parameters;
    bool is_variadic;
};

/* A kernel's parameter after the indices or the block. */
typedef struct argument {
    const char *name;
    const token *place;
    rq_parameter_kind kind;
    type *type;                              /* The value's, a reducer's value's, or one local item's. */
    const symbol *mechanism;                 /* The reducer, or the typedef that has hooks. */
    uint64_t size, alignment, needs_barrier; /* Once they are measured. */
} argument;

/* A function that is marked RQ_KERNEL. */
typedef struct kernel {
    symbol *function;
    int32_t rank; /* 0 for a block kernel. */
    LIST(argument) arguments;
    bool uses_grid_barrier;
    string_list reached; /* The names at file scope that it leads to, with its own. */
} kernel;

/* A kernel file. It starts zeroed, apart from the first four members. */
typedef struct unit {
    context *run;
    const char *preprocessed; /* From `cc -E -dD`, whose standard input included it. A zero follows. */
    size_t preprocessed_size;
    const char *stub_folder; /* With a final slash. */

    LIST(source_file *) files;
    source_file *main_file;
    LIST(word *) macros; /* The user's own. */
    LIST(token) tokens;
    LIST(declaration *) declarations;
    LIST(kernel) kernels;
    bool may_be_invalid_c; /* The failure may be a plain mistake, which a C compiler describes better. */

    struct word_table *words;
    unsigned walks;
} unit;

/* Fills a unit from its preprocessed text. On failure, returns false and leaves the message in its context. */
bool read_unit(unit *source);

/* The one word with this spelling. */
word *intern(unit *source, const char *bytes, size_t size);

/* A token's place, as "file:line". */
const char *place_of(const unit *source, const token *at);

/* Whether launchers' users can include the file that holds this token. */
bool is_in_header(const unit *source, const token *at);

#endif
