/* Writes a lowered unit as text. Each statement stands on the line that it came from, by the names that the user gave.
 */
#ifndef RUNQ_FRONTEND_PRINT_H
#define RUNQ_FRONTEND_PRINT_H

#include "unit.h"

/* Whom code is printed for. */
typedef enum audience {
    FOR_HOST,   /* C that follows <runq/host/entry.h>. */
    FOR_DEVICE, /* A module's source, in the dialect of docs/plugins.md. */
    FOR_OPENCL  /* OpenCL C that follows plugins/opencl/device/device.h, of a unit that opencl/ has rewritten. */
} audience;

/* All that the kernels reach, and then the table of them. */
const char *print_unit(unit *source, audience reader);

/* What the host's code calls a function, or the typedef of a reducer or of hooks. */
const char *host_name(unit *source, symbol *named);

/* How the types at the heart of a declaration are written. */
typedef struct speller {
    context *run;
    const char *(*name_of)(struct speller *self, const type *of); /* NULL for one that is to be written out. */
    const char *restrict_word;
    const char *row_word; /* Comes before the items of an array that is pointed to. May be NULL. */
} speller;

/* Declares `name`, which may be empty, to be of a type. A pointer to rows of run-time length is one to their items. */
const char *spell_type(speller *how, const type *of, const char *name);

/* ---- What follows is for print/ alone ---- */

typedef struct printer {
    speller types;
    unit *source;
    audience reader;
    unsigned number; /* Tells it from the unit's other printers. */

    text page;
    const source_file *file; /* Of the page's last line. NULL if the next needs a #line. */
    uint32_t line;
    const function *function; /* The one that is being printed, or NULL. */
    unsigned depth;           /* Of blocks. */
    unsigned resumptions;     /* See frames.c: how many the current function has had so far. */

    LIST(record *) records;                           /* Those that have been named. */
    bool has_complex[TYPE_DOUBLE + 1];                /* By the kind of the parts. */
    bool has_data_mark, has_shapes, has_stack_checks; /* RQ_DATA, RQ_THREADS, and RQ_CHECK_STACK with RQ_CHECK_ROOM */
} printer;

/* ---- unit.c and table.c ---- */

/* Prints what comes before a function's body, under some name. */
void print_signature(printer *out, const symbol *printed, const char *name, bool with_names);

/* Prints the entry points, and gives those with special parameters their open variants. */
void print_table(printer *out);

/* ---- frames.c, for OpenCL ---- */

/* Whether a function keeps its variables in a frame. */
static inline bool has_frame(const printer *out, const function *asked)
{
    return out->reader == FOR_OPENCL && asked->is_recursive;
}

/* Prints the frames of all such functions, and what runs them. It comes before their bodies. */
void print_frames(printer *out);

/* Prints the definition of one. */
void print_with_frame(printer *out, symbol *printed);

/* Prints one of its statements, and returns true, if the frame changes that. */
bool print_in_frame(printer *out, const statement *printed);

/* ---- names.c ---- */

/* What a label is called. */
const char *spell_word(printer *out, const word *name);

/* What a variable, function or typedef is called. */
const char *spell_symbol(printer *out, symbol *named);

/* A call of a function with arguments that are spelled already, and with the thread's state if it takes that. */
const char *spell_call(printer *out, symbol *callee, const char *arguments);

/* What a member is called, though it be anonymous. */
const char *spell_member(printer *out, const record *holder, const member *named);

/* The kind that a number's type is printed as: OpenCL's `long long` would have 128 bits. */
type_kind printed_kind(const printer *out, const type *of);

/* The `name_of` of a printer's types. */
const char *name_printed_type(speller *self, const type *of);

/* The type that a variable or parameter of the current function is declared with. */
const type *declared_type(const printer *out, const type *of);

/* A declaration of that type, and the type alone as a cast has it. */
const char *spell_declaration(printer *out, const type *of, const char *name);
const char *spell_cast(printer *out, const type *of);

/* ---- page.c ---- */

/* Goes to a token's line for what starts there. */
void start_line(printer *out, const token *at);

/* Goes on to a token's line, if that is just ahead. Inside a macro's arguments no directive may stand. */
void continue_line(printer *out, const token *at);

/* Starts a line that stands for none of the user's, such as a directive. */
void start_own_line(printer *out, const char *start);

/* ---- records.c, expressions.c and statements.c ---- */

/* The definitions of all the records that have been named. */
const char *define_records(printer *out);

/* A record with the members that its reader gets. */
const record *as_printed(printer *out, record *holder);

/* The bytes that pad an irregular struct before the member of that index, or at its end. */
uint64_t padding_before(const record *holder, size_t index);

/* Prints an expression, in parentheses if it binds less tightly than `least`. */
void print_expression(printer *out, const expression *printed, precedence least);

/* Prints a constant or a string. */
void print_constant(printer *out, const expression *constant);

/* Whether a constant is printed with a minus. */
bool is_negative(const expression *constant);

void print_initializer(printer *out, const type *of, const initializer *given);

/* Prints a variable's declaration, with no semicolon. */
void print_variable(printer *out, symbol *variable, bool with_value);

void print_block(printer *out, const statement *block);

#endif
