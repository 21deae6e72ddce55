/* What the parts of the reader share. */
#ifndef RUNQ_FRONTEND_PARSER_H
#define RUNQ_FRONTEND_PARSER_H

#include "types.h"

/* A walk through a unit's tokens. */
typedef struct parser {
    unit *source;
    context *run;
    token *at;
    declaration *declaration; /* The one at file scope that holds `at`. */
    token *statement;         /* Where the innermost statement or declaration starts. */
    LIST(symbol *) locals;    /* What the open scopes declare, innermost last. */
    unsigned scope, nesting;
    unsigned enums; /* How many were defined so far. */

    symbol *function;           /* The one being read, or NULL. */
    bool takes_block;           /* Whether that has an rq_block among its parameters. */
    const token *thread_loop;   /* The one that holds `at`, or NULL ... */
    unsigned thread_loop_scope; /* ... and the scope that it opened. */
    bool break_leaves_thread_loop;
    const token *innermost_switch;
} parser;

/* What comes before a declaration's declarators. */
typedef struct specifiers {
    type *type;
    bool is_typedef, is_extern, is_static, is_kernel, is_local;
} specifiers;

/* One declarator, applied to a type. */
typedef struct declarator {
    token *name; /* NULL if it has none. */
    type *type;
} declarator;

/* One variable of a declaration in a function. */
typedef struct local_variable {
    const symbol *symbol;
    token *equals, *end; /* Its initialiser. They are equal if it has none. */
} local_variable;

/* A declaration of variables in a function. */
typedef struct local_declaration {
    token *first;
    LIST(local_variable) variables;
    bool has_initializer;
    bool was_passed; /* By a jump. */
} local_declaration;

/* A label, from its first mention on. */
typedef struct label {
    const declaration *function;
    const token *first_mention;
    const token *thread_loop; /* The one that holds that mention, or NULL. */
} label;

/* ---- The stages of read_unit, in order ---- */

/* Fills the unit's files, macros and tokens. */
void read_tokens(unit *source);

/* Fills its declarations, and lists its kernels. */
void read_declarations(unit *source);

/* Marks the declarations that the kernels reach, and refuses those that cannot run on a device. */
void reach_from_kernels(unit *source);

/* Fills each kernel from its signature. */
void read_signatures(unit *source);

/* Marks the declarations that the launchers' signatures need. */
void reach_from_launchers(unit *source);

/* ---- parser.c ---- */

/* Whether a token has this spelling. */
bool is(const token *at, const char *spelling);

/* Whether a token is a name and no keyword. */
bool is_identifier(const token *at);

/* Moves past the next token, which must not be the end, and returns it. */
token *advance(parser *reader);

/* Moves past the next token if it has this spelling. */
bool accept(parser *reader, const char *spelling);

/* Moves past the next token, which must have this spelling. */
void expect(parser *reader, const char *spelling);

/* Moves past the next token, which must be an identifier, and returns it. */
token *expect_identifier(parser *reader);

/* Fails because the next token is not what was `wanted`. */
_Noreturn void fail_to_parse(parser *reader, const char *wanted);

/* Moves past parentheses and what is in them. */
void skip_parentheses(parser *reader);

/* Notes that the declaration being read cannot run on a device. That fails only if a kernel reaches it. */
void refuse(parser *reader, const token *at, const char *reason);

/* The same for a name that nothing declares. */
void refuse_unknown(parser *reader, const token *name);

/* Fails if `depth` is past MAX_NESTING. */
void check_nesting(parser *reader, unsigned depth);

/* Goes one level deeper. Decrement `nesting` to come back. */
void nest(parser *reader);

/* Opens a scope. */
void open_scope(parser *reader);

/* Closes the innermost scope. */
void close_scope(parser *reader);

/* Makes a symbol visible in the innermost scope. */
void bind(parser *reader, symbol *declared);

/* Declares a name in the innermost scope, or finds it if it is there already. */
symbol *declare(parser *reader, token *name, symbol_kind kind, type *of);

/* Records that a symbol at file scope needs the declaration being read. */
void attach(parser *reader, symbol *declared);

/* Puts text around the embedded source's spelling of some tokens. */
void wrap(parser *reader, span tokens, const char *before, const char *after);

/* Has the embedded source write `spelling` in place of some tokens. */
void respell(span tokens, const char *spelling);

/* ---- specifiers.c ---- */

/* Whether a declaration or a type's name starts at this token. */
bool starts_type(const token *at);

/* Reads storage classes, qualifiers and a base type. */
specifiers read_specifiers(parser *reader);

/* Reads any qualifiers and attributes, and returns the qualifiers. */
unsigned read_qualifiers(parser *reader);

/* ---- declarators.c ---- */

/* Reads a declarator, with or without a name. */
declarator read_declarator(parser *reader, type *base);

/*
 * Takes `restrict` off pointers to writable data, for functions that take an rq_block. Vendors' compilers would move
 * accesses through them across barriers.
 */
void drop_writable_restrict(type *of);

/* Reads a type as a cast has it. */
type *read_type_name(parser *reader);

/* ---- declarations.c ---- */

/* Reads a declaration or a function's definition, in any scope. */
void read_declaration(parser *reader);

/* Reads a _Static_assert if one is next. */
bool accept_assertion(parser *reader);

/* ---- statements.c ---- */

/* Reads statements between braces. */
void read_block(parser *reader);

/* ---- jumps.c ---- */

/* Notes the label of a goto. */
void note_goto(parser *reader, token *name);

/* Notes a label. */
void note_label(parser *reader, token *name);

/* Notes that control may come here from an earlier token, or does nothing for NULL. */
void note_jump_from(parser *reader, const token *jump);

/* ---- blocks.c ---- */

/* Refuses a token if a thread loop holds it. */
void refuse_in_thread_loop(parser *reader, const token *at);

/* Checks a name in the expression that starts at `first`. */
void check_block_rules(parser *reader, const token *name, const token *first);

/* Checks the function that was just read. */
void check_block_function(parser *reader);

/* Whether the operator after `name` applies to it, and not to what `*name` or `*(T *)name` gives. */
bool stands_alone(const token *name, const token *first);

/* Notes something that all of a block's threads must come to together, and so no thread loop may hold. */
void note_barrier(parser *reader, const token *at);

/* ---- initializers.c ---- */

/* Respells an initialiser that was just read, where C++ would refuse it. */
void respell_initializer(parser *reader, span value, const type *of);

/* Whether some tokens are one integer, character or enum's constant whose value is known, perhaps negated. */
bool is_plain_constant(span tokens, long long *value);

/* ---- expressions.c ---- */

/* Reads up to a comma, semicolon, closing bracket or unmatched colon. */
span read_expression(parser *reader);

/* Reads expressions that are split by commas. */
span read_expressions(parser *reader);

/* Reads them between parentheses. */
void read_parenthesized(parser *reader);

/* Spells out a conversion from `void *`, which C makes by itself and C++ does not. */
void convert(parser *reader, span value, const type *to);

#endif
