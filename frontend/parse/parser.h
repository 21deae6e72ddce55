/*
 * Reads C11 and the common GNU forms into the typed tree. It is lenient where the user's C compiler would object, since
 * that sees the file too. System headers hold anything, so a declaration that cannot be read is passed over, and its
 * failure is raised only if a kernel needs one of its names.
 */
#ifndef RUNQ_FRONTEND_PARSER_H
#define RUNQ_FRONTEND_PARSER_H

#include "unit.h"

/* Reads the built-ins' and the file's declarations, but no function's body. */
void read_declarations(unit *source);

/* Reads a function's body. */
void read_body(unit *source, symbol *defined);

/* The built-in that a function stands for, if it has no body of the user's. Otherwise itself. */
symbol *resolve_function(unit *source, symbol *declared);

/* The literal that says where a kernel stops, and why. */
expression *stop_message(unit *source, const token *place, const char *what);

/* ---- What follows is for parse/ alone ---- */

/* The statements that a jump may be aimed at from here. */
typedef struct jump_targets {
    statement *to_break, *to_continue, *for_cases;
    unsigned case_scope; /* That of the switch's own block. */
} jump_targets;

/* The parser's state inside one function. */
typedef struct body_state {
    symbol *function;
    jump_targets targets;
    statement *thread_loop;
    LIST(statement *) gotos;
    size_t label_count;      /* With the cases. */
    const failure *assembly; /* For the first that it holds. */
    expression_list prints;  /* The calls of printf and its kin, which are planned at the end. */
} body_state;

typedef struct parser {
    unit *source;
    context *run;
    token *at;
    unsigned scope, depth, links;
    symbol_list bindings; /* Those of the scopes inside the file's. */
    symbol_list declared; /* By the declaration at file scope that is being read. */
    expression *lengths;  /* Sets the run-time lengths in the types that were just read. */
    body_state body;
} parser;

/* ---- parser.c: tokens and scopes ---- */

token *advance(parser *reader);
bool accept(parser *reader, const char *spelling);
token *expect(parser *reader, const char *spelling);
token *expect_name(parser *reader);

/* Fails for the next token, where something else was `wanted`. */
_Noreturn void reject_token(parser *reader, const char *wanted);

/* Moves past the bracket that is next, and all that it holds. */
void skip_brackets(parser *reader);

/* Count the levels of what nests. */
void enter(parser *reader);
void leave(parser *reader);

void open_scope(parser *reader);
void close_scope(parser *reader);

/* Whether the parser is outside all functions and prototypes. */
bool is_outermost(const parser *reader);

/* Gives a symbol's name that meaning in the current scope. */
void bind(parser *reader, symbol *declared);

/* A new symbol in the current scope. */
symbol *declare(parser *reader, symbol_kind kind, token *name, const type *of);

/* What a name or tag means where it stands, or NULL. */
symbol *look_up(const token *name);
symbol *look_up_tag(const token *name);

/* Fails for a name that means nothing. */
_Noreturn void reject_name(parser *reader, const token *name);

/* Takes the expression that sets the run-time lengths which were read since `outer` was put aside, and restores that.
 */
expression *swap_lengths(parser *reader, expression *outer);

/* A variable for the parser's own use in a function. */
expression *new_temporary(parser *reader, const token *place, const type *of);

/* Returns a temporary that holds a value, and adds the assignment to `steps`. */
expression *hold(parser *reader, expression **steps, expression *value);

/* ---- attributes.c ---- */

/* What attributes and _Alignas say. */
typedef struct attributes {
    uint32_t alignment;
    bool is_packed, may_alias, is_always_inline, is_never_inline, is_unfused;
    const token *mode;
    uint64_t vector_size;
    role role;
    unsigned features;
    const failure *objection;
} attributes;

/* Reads any that are next. */
void read_attributes(parser *reader, attributes *into);

/* A type as `mode` or `vector_size` changes it. */
const type *with_mode(parser *reader, const type *of, const attributes *given);

/* ---- specifiers.c, tags.c and declarators.c ---- */

/* What comes before the declarators. */
typedef struct specifiers {
    const type *type; /* NULL for __auto_type. */
    unsigned qualifiers;
    attributes attributes;
    bool is_typedef, is_extern, is_static, is_inline, is_kernel, is_local_memory;
    const token *shaped_at, *special_at; /* RQ_THREADS and RQ_SPECIALIZE, or NULL. */
    block_shape shape;
    expression_list listed_values;
} specifiers;

/* A name, or none, with its type. */
typedef struct declarator {
    token *name;
    const type *type;
    attributes attributes; /* With those of the specifiers. */
} declarator;

bool starts_type(const token *at);
bool starts_declaration(const parser *reader);
specifiers read_specifiers(parser *reader);

/* Reads the qualifier that is next. */
const type *read_qualifier(parser *reader, const type *of);

/* Reads a struct, union or enum. */
const type *read_tagged_type(parser *reader);

/* A new type that is incomplete. */
type *new_tagged_type(parser *reader, record_kind kind, const token *place, word *name);

declarator read_declarator(parser *reader, const specifiers *start);
const type *read_type_name(parser *reader);

/* Declares a parameter, with an array or a function as a pointer. */
symbol *read_parameter(parser *reader, const specifiers *start);

/* ---- declarations.c, initializers.c and mechanisms.c ---- */

/* Reads a declaration. One inside a function adds its statements to `into`. */
void read_declaration(parser *reader, statement_list *into);

/* Reads a static assertion, if one is next. */
bool read_assertion(parser *reader);

/* Reads a variable's initializer, which may give an array its length. */
void read_initializer(parser *reader, symbol *variable);

/* Reads RQ_REDUCER, RQ_HOOKS or the built-ins' RQ_ARRAY_SUM, if one is next. */
bool read_mechanism(parser *reader);

/* ---- marks.c ---- */

/* Reads the parentheses of RQ_THREADS or RQ_SPECIALIZE, if that is the word which has just been read. */
void read_mark(parser *reader, const token *mark, specifiers *into);

/* Fails for a mark that does not go with what is declared, which is no parameter. */
void check_marks(parser *reader, const specifiers *start, const declarator *declared);

/* Fails for any mark among the specifiers of a struct's member. */
void refuse_marks(parser *reader, const specifiers *start, const token *place);

/* Gives a kernel what one of its declarations says of it. */
void mark_kernel(parser *reader, const specifiers *start, symbol *marked, const type *declared);

/* Gives a parameter what RQ_SPECIALIZE says of it. */
void mark_parameter(parser *reader, const specifiers *start, symbol *marked);

/* Fails if a function that is named `at` some place, or NULL, is a kernel with RQ_LOCAL variables. */
void check_not_called(unit *source, const symbol *named, const token *at);

/* Declares a variable that is marked RQ_LOCAL. */
void declare_local_memory(parser *reader, const declarator *declared, statement_list *into);

/* ---- expressions.c, primaries.c and literals.c ---- */

expression *read_expression(parser *reader);
expression *read_assignment(parser *reader);
expression *read_primary(parser *reader);

/* Reads the braces of a compound literal. */
expression *read_compound_literal(parser *reader, const token *place, const type *of);

/* Reads an integer constant expression. */
expression *read_constant(parser *reader);

/* Selects a member by the name that is next, through any anonymous ones. */
expression *read_member(parser *reader, expression *whole);

expression *read_number(parser *reader);
expression *read_character(parser *reader);
expression *read_string(parser *reader);

/* A string literal of these bytes. */
expression *string_of(unit *source, const token *place, const char *bytes);

/* The same as an array of `const char`. */
expression *constant_string(unit *source, const token *place, const char *bytes);

/* The bytes of a narrow string literal, behind any conversions. Otherwise NULL. */
const char *bytes_of(unit *source, const expression *string);

/* ---- built_ins.c and printing.c ---- */

/* Reads a call's arguments, after its parenthesis. */
expression *read_call(parser *reader, const token *place, expression *callee);

/* A call of any function, by its role if it is a built-in. */
expression *call_function(parser *reader, const token *place, expression *callee, expression_list arguments);

/* A call of printf, or of a function that writes to a stream, which finish_prints completes. */
expression *start_print(parser *reader, const token *place, const symbol *callee, expression_list arguments);

/* Notes that nothing uses an expression's value. */
expression *discard(expression *unused);

/* Gives a function's calls of printf the form that every device prints alike. */
void finish_prints(parser *reader);

/* ---- statements.c, jumps.c, thread_loops.c and atomics.c ---- */

/* A statement that starts with the next token, which it moves past. */
statement *start_statement(parser *reader, statement_kind kind);

label *new_label(parser *reader, word *name);
statement *read_label(parser *reader);
statement *read_goto(parser *reader);
statement *read_exit(parser *reader); /* `break` or `continue` */
statement *read_return(parser *reader);

/* At a function's end, fails for a `goto` with no label, or that crosses a thread loop's border. */
void check_gotos(parser *reader);

/* Reads braces, in a scope of their own. */
statement *read_block(parser *reader);

/* Reads one statement as a block, with other targets for its jumps. */
statement *read_substatement(parser *reader, jump_targets targets);

/* Reads a thread loop or RQ_PRIVATE, if one is next. */
bool read_block_kernel_statement(parser *reader, statement_list *into);

/* Reads RQ_MINE's parentheses. */
expression *read_mine(parser *reader, const token *place);

/* Reads the name of a private variable. */
expression *read_private_name(parser *reader);

/* Fails if what is at `place` is inside a thread loop. */
void refuse_in_thread_loop(parser *reader, const token *place);

/* Rewrites the statement that follows `#pragma omp atomic`. */
statement *make_atomic(parser *reader, const token *place, statement_list read);

#endif
