/* The tokens of a preprocessed kernel file or of a module's source, with what their pragmas ask for. */
#ifndef RUNQ_FRONTEND_TOKENS_H
#define RUNQ_FRONTEND_TOKENS_H

#include "context.h"

#include <stdint.h>
#include <string.h>

typedef struct symbol symbol;
typedef struct unit unit;

/* A file that the preprocessor named. */
typedef struct source_file {
    const char *path;
    const char *label;            /* What a module's source calls it, once it is printed: no folder, and unique. */
    struct source_file *includer; /* The first. */
    bool was_opened;              /* False for a name that only a #line gave. */
    bool is_system;
    bool is_stub;    /* It is one of runq's own headers ... */
    bool is_skipped; /* ... and the built-ins already hold what it declares. */
    bool has_kernels;
} source_file;

/* The part that a keyword plays. */
typedef enum keyword {
    KEYWORD_NONE,
    KEYWORD_STORAGE, /* Also function specifiers, and runq's own such as RQ_KERNEL. */
    KEYWORD_QUALIFIER,
    KEYWORD_BASIC_TYPE,
    KEYWORD_OTHER_TYPE, /* Such as `struct` and `__typeof__`. */
    KEYWORD_ATTRIBUTE,
    KEYWORD_OTHER
} keyword;

/* A spelling. All the tokens that have it share one of these. */
typedef struct word {
    const char *text;
    keyword keyword;
    struct word *synonym;          /* The spelling that the parser knows it by, if that is another. */
    symbol *ordinary, *tag;        /* Its innermost meanings. */
    symbol *built_in;              /* Its meaning in the scope around the file. */
    struct label *label;           /* What it last meant as a label. */
    const struct failure *failure; /* Of a declaration that it stands in, and that was passed over. */
    const char *macro;             /* What it last stood for, if it is the name of a macro. */
    source_file *file;             /* The file, if it is a path. */
    unsigned namesakes;            /* How many printed files have it as their name. */
    bool is_printed_tag;
} word;

/* The clause of an `omp atomic`. */
typedef enum atomic_form {
    ATOMIC_NONE,
    ATOMIC_READ,
    ATOMIC_WRITE,
    ATOMIC_UPDATE,
    ATOMIC_CAPTURE
} atomic_form;

/* What a pragma says of the one statement after it. */
typedef struct statement_hints {
    atomic_form atomic;
    int unroll;          /* How many times, 0 if it says nothing, or UNROLL_FULLY. */
    bool is_independent; /* The loop's iterations are. */
    const char *objection;
} statement_hints;

#define UNROLL_FULLY (-1)

/* The pragmas that are in force at a token. */
typedef struct pragma_state {
    unsigned pack; /* The strictest alignment of a member, or 0. */
    bool is_unfused;
    const char *objection; /* Why no kernel may reach code here. */
    statement_hints next;
} pragma_state;

/* The classes of tokens. */
typedef enum token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_PUNCTUATOR
} token_kind;

/* One token. Tokens lie in one array: the built-ins' first, and last two of kind TOKEN_END. */
typedef struct token {
    token_kind kind;
    uint32_t line;
    word *word;
    source_file *file;
    const pragma_state *pragmas;
    symbol *symbol; /* The type or enum's constant that a name stands for here. */
} token;

/* The tokens from `first` up to, and without, `end`. */
typedef struct span {
    token *first, *end;
} span;

/* Whether a token has that spelling. */
static inline bool is(const token *at, const char *spelling)
{
    return at->word->text[0] == spelling[0] && strcmp(at->word->text, spelling) == 0;
}

/* Whether a token is a name and no keyword. */
static inline bool is_identifier(const token *at)
{
    return at->kind == TOKEN_NAME && at->word->keyword == KEYWORD_NONE;
}

/* ---- words.c ---- */

/* The one word with this spelling. */
word *intern(unit *source, const char *bytes, size_t size);

/* The same for a string. */
word *word_for(unit *source, const char *string);

/* A name that nothing in the unit has yet: `stem`, or that with a number. */
word *fresh_word(unit *source, const char *stem);

/* Teaches the unit C's keywords and their other spellings. */
void define_keywords(unit *source);

/* Adds the keywords that depend on -std, once the compiler's own macros are known. */
void define_optional_keywords(unit *source);

/* ---- lexer.c ---- */

/* Cuts the built-ins and the unit's text into tokens. */
void read_tokens(unit *source);

/* ---- pragmas.c ---- */

/* Follows the pragmas of a text. It starts zeroed, but for the unit. */
typedef struct pragma_reader {
    unit *source;
    pragma_state now;
    const pragma_state *shared; /* A copy of that, unless it has changed since. */
    LIST(unsigned) packs;
    LIST(pragma_state) outer_blocks, saved_options;
} pragma_reader;

/* Follows what comes after "#pragma". */
void read_pragma(pragma_reader *reader, const char *pragma);

/* What is in force at the next token. */
const pragma_state *pragmas_at(pragma_reader *reader, const word *spelling);

/* Notes what the options of `#pragma GCC optimize` or of the attribute `optimize` mean for a kernel. */
void follow_optimize_options(const unit *source, pragma_state *state, const char *options);

#endif
