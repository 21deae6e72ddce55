/* Prints lowered statements. */
#include "print.h"

#include <inttypes.h>

/* Filling a larger variable with a first value would cost an iteration more than a few stores. */
#define MOST_FILLED_BYTES 64

static void print_statement(printer *out, const statement *printed);

void print_variable(printer *out, symbol *variable, bool with_value)
{
    context *run = out->source->run;
    const type *of = variable->storage ? variable->storage : declared_type(out, variable->type);
    const uint32_t alignment = variable->alignment > alignment_of(of) ? variable->alignment : alignment_of(of);
    if (alignment > natural_alignment(of)) {
        put(&out->page, "_Alignas(%" PRIu32 ") ", alignment);
    }
    put(&out->page, variable->is_static ? "static " : "");
    if (variable->is_static) { /* No kernel changes it, but to link it. In a module's source, only such a one is not
                                  const. */
        const bool is_linked = variable->is_linked || (!out->source->stub_folder && !is_const(of));
        of = is_linked ? without(run, of, ALL_QUALIFIERS)
                       : qualified(run, without(run, of, QUALIFIER_VOLATILE), QUALIFIER_CONST);
    }
    if (variable->is_static && out->reader == FOR_DEVICE && holds_pointer(of)) {
        put(&out->page, "RQ_DATA ");
        out->has_data_mark = true;
    } else if (!variable->is_static && out->reader == FOR_HOST && variable->initial &&
               item_type(of)->kind == TYPE_RECORD) {
        put(&out->page, "RQ_NO_FIRST_VALUE "); /* Or GCC 12 would clear its padding, and some members with it. */
    }
    put(&out->page, "%s", spell_declaration(out, of, spell_symbol(out, variable)));
    if (variable->initial && with_value) {
        put(&out->page, " = ");
        print_initializer(out, of, variable->initial);
    }
}

/* A declaration or an expression, with no semicolon. */
static void print_clause(printer *out, const statement *printed)
{
    symbol *variable = printed->variable;
    if (printed->kind == STATEMENT_EXPRESSION) {
        print_expression(out, printed->value, PRECEDENCE_COMMA);
    } else if (variable->is_private) {
        put(&out->page, "RQ_PRIVATE(%s, %s)", spell_declaration(out, variable->type, ""), spell_symbol(out, variable));
    } else {
        print_variable(out, variable, true);
    }
}

/* The same as a statement. See RQ_FIRST_BYTE in <runq/host/lanes.h>. */
static void print_simple_statement(printer *out, const statement *printed)
{
    symbol *variable = printed->variable;
    const bool is_unfilled = printed->kind == STATEMENT_DECLARATION && out->reader == FOR_HOST && !variable->initial &&
                             !variable->is_static && !variable->is_private &&
                             size_of(variable->type) > MOST_FILLED_BYTES;
    put(&out->page, is_unfilled ? "RQ_NO_FIRST_VALUE " : "");
    print_clause(out, printed);
    put(&out->page, ";");
    if (is_unfilled) {
        put(&out->page, " RQ_FIRST_BYTE(%s);", spell_symbol(out, variable));
    }
}

void print_block(printer *out, const statement *block)
{
    put(&out->page, "{");
    out->depth++;
    for (const statement *next = block->inner.first; next; next = next->next) {
        print_statement(out, next);
    }
    out->depth--;
    if (block->end) {
        start_line(out, block->end);
    }
    put(&out->page, block->end ? "}" : " }");
}

/* Prints a value, if there is one, between two texts. */
static void print_between(printer *out, const char *before, const expression *value, const char *after)
{
    put(&out->page, "%s", before);
    if (value) {
        print_expression(out, value, PRECEDENCE_COMMA);
    }
    put(&out->page, "%s", after);
}

static void print_if(printer *out, const statement *printed)
{
    for (;; printed = printed->other->inner.first) {
        print_between(out, "if (", printed->value, ") ");
        print_block(out, printed->body);
        if (!printed->other) {
            return;
        }
        put(&out->page, " else");
        const statement *only = printed->other->inner.first;
        if (!only || only->next || only->kind != STATEMENT_IF) {
            put(&out->page, " ");
            print_block(out, printed->other);
            return;
        }
        start_line(out, only->place);
    }
}

/* ---- Loops ---- */

/* C++ would not let the body's own block declare the name of the loop's variable again. */
static void print_loop_body(printer *out, const statement *body, const symbol *variable)
{
    bool repeats_name = false;
    for (const statement *next = body->inner.first; variable && next; next = next->next) {
        repeats_name |= next->kind == STATEMENT_DECLARATION && next->variable->name == variable->name;
    }
    put_bytes(&out->page, "{", repeats_name);
    print_block(out, body);
    put_bytes(&out->page, "}", repeats_name);
}

static void print_hints(printer *out, const statement *loop)
{
    const statement_hints *hints = &loop->place->pragmas->next;
    if (!loop->value || loop->value->kind == EXPRESSION_CONSTANT) {
        return; /* gcc takes none for a loop with no condition. */
    }
    if (hints->is_independent && out->reader == FOR_HOST) {
        start_own_line(out, "RQ_ACROSS_ITERATIONS");
    }
    if (hints->unroll > 0) {
        start_own_line(
            out, format(out->source->run, "#pragma %sunroll %d", out->reader == FOR_HOST ? "GCC " : "", hints->unroll));
    } else if (hints->unroll == UNROLL_FULLY && out->reader != FOR_HOST) {
        start_own_line(out, "#pragma unroll");
    }
}

static void print_for(printer *out, const statement *loop)
{
    const statement *start = loop->inner.first;
    if (!start && !loop->step && loop->value) {
        print_between(out, "while (", loop->value, ") ");
    } else {
        put(&out->page, "for (");
        if (start) {
            print_clause(out, start);
        }
        print_between(out, loop->value ? "; " : ";", loop->value, "");
        print_between(out, loop->step ? "; " : ";", loop->step, ") ");
    }
    print_loop_body(out, loop->body, start ? start->variable : NULL);
}

static void print_thread_loop(printer *out, const statement *loop)
{
    print_between(out, format(out->source->run, "%s(", thread_loop_names[loop->form]), loop->value, "");
    if (loop->variable) {
        put(&out->page, ", %s", spell_symbol(out, loop->variable));
    }
    if (loop->begin) {
        print_between(out, ", ", loop->begin, "");
    }
    if (loop->step) {
        print_between(out, ", ", loop->step, "");
    }
    put(&out->page, ") ");
    print_loop_body(out, loop->body, loop->variable);
    const bool is_for_vectors = loop->form == EACH_LANE || loop->form == FIRST_LANES;
    put(&out->page, is_for_vectors ? " RQ_AFTER_LANES;" : "");
}

/* ---- Any statement ---- */

static void print_statement(printer *out, const statement *printed)
{
    if (printed->kind == STATEMENT_FOR || printed->kind == STATEMENT_DO) {
        print_hints(out, printed);
    }
    start_line(out, printed->place);
    if (has_frame(out, out->function) && print_in_frame(out, printed)) {
        return;
    }
    switch (printed->kind) {
    case STATEMENT_BLOCK:
        print_block(out, printed);
        break;
    case STATEMENT_EXPRESSION:
    case STATEMENT_DECLARATION:
        print_simple_statement(out, printed);
        break;
    case STATEMENT_IF:
        print_if(out, printed);
        break;
    case STATEMENT_FOR:
        print_for(out, printed);
        break;
    case STATEMENT_DO:
        put(&out->page, "do ");
        print_block(out, printed->body);
        print_between(out, " while (", printed->value, ");");
        break;
    case STATEMENT_SWITCH:
        print_between(out, "switch (", printed->value, ") ");
        print_block(out, printed->body);
        break;
    case STATEMENT_CASE:
        print_between(out, printed->value ? "case " : "default", printed->value, ":;");
        break;
    case STATEMENT_LABEL:
    case STATEMENT_GOTO:
        put(&out->page, printed->kind == STATEMENT_GOTO ? "goto %s;" : "%s:;", spell_word(out, printed->label->name));
        break;
    case STATEMENT_BREAK:
    case STATEMENT_CONTINUE:
        put(&out->page, printed->kind == STATEMENT_BREAK ? "break;" : "continue;");
        break;
    case STATEMENT_RETURN:
        print_between(out, printed->value ? "return " : "return", printed->value, ";");
        break;
    case STATEMENT_THREADS:
        print_thread_loop(out, printed);
        break;
    }
}
