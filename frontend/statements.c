/* Follows a function's statements, for their scopes, jumps and thread loops. */
#include "parser.h"

static void read_statement(parser *reader);

/* Reads the body of a loop or switch, which takes any `break` inside for itself. */
static void read_breakable(parser *reader)
{
    const bool outer = reader->break_leaves_thread_loop;
    reader->break_leaves_thread_loop = false;
    read_statement(reader);
    reader->break_leaves_thread_loop = outer;
}

/* A chain of `else if` is read in a loop, so that its length does not count as nesting. */
static void read_if(parser *reader)
{
    do {
        read_parenthesized(reader);
        read_statement(reader);
        if (!accept(reader, "else")) {
            return;
        }
    } while (accept(reader, "if"));
    read_statement(reader);
}

static void read_for(parser *reader)
{
    open_scope(reader);
    expect(reader, "(");
    read_statement(reader);
    read_expressions(reader);
    expect(reader, ";");
    read_expressions(reader);
    expect(reader, ")");
    read_breakable(reader);
    close_scope(reader);
}

static void read_switch(parser *reader)
{
    const token *outer = reader->innermost_switch;
    reader->innermost_switch = reader->at;
    read_parenthesized(reader);
    read_breakable(reader);
    reader->innermost_switch = outer;
}

/* RQ_ONCE(block), or a loop whose second operand is its variable. */
static void read_thread_loop(parser *reader)
{
    const parser outer = *reader;
    const token *loop = advance(reader);
    note_barrier(reader, loop);
    open_scope(reader);
    expect(reader, "(");
    read_expression(reader);
    if (accept(reader, ",")) {
        token *variable = expect_identifier(reader);
        read_expressions(reader);
        declare(reader, variable, SYMBOL_OBJECT, derive(reader->run, TYPE_OPAQUE, NULL));
    }
    expect(reader, ")");

    reader->thread_loop = loop;
    reader->thread_loop_scope = reader->scope;
    reader->break_leaves_thread_loop = true;
    read_statement(reader);
    reader->thread_loop = outer.thread_loop;
    reader->thread_loop_scope = outer.thread_loop_scope;
    reader->break_leaves_thread_loop = outer.break_leaves_thread_loop;
    close_scope(reader);
}

/* RQ_PRIVATE(type, name) */
static void read_private(parser *reader)
{
    expect(reader, "(");
    read_type_name(reader);
    expect(reader, ",");
    declare(reader, expect_identifier(reader), SYMBOL_OBJECT, derive(reader->run, TYPE_OPAQUE, NULL))->is_private =
        true;
    read_expressions(reader);
    expect(reader, ")");
    if (accept(reader, "=")) {
        refuse(reader, reader->at - 1, "RQ_PRIVATE takes no value: set RQ_MINE(name, t) in a thread loop");
        read_expression(reader);
    }
}

static void read_labels(parser *reader)
{
    for (;;) {
        if (accept(reader, "case")) {
            read_expression(reader);
            note_jump_from(reader, reader->innermost_switch);
        } else if (accept(reader, "default")) {
            note_jump_from(reader, reader->innermost_switch);
        } else if (is_identifier(reader->at) && is(reader->at + 1, ":")) {
            note_label(reader, advance(reader));
        } else {
            return;
        }
        expect(reader, ":");
    }
}

/* Reads a statement that ends in a semicolon. */
static void read_simple_statement(parser *reader)
{
    const token *first = reader->at;
    if (accept(reader, "do")) {
        read_breakable(reader);
        expect(reader, "while");
        read_parenthesized(reader);
    } else if (accept(reader, "goto") && is_identifier(reader->at)) {
        note_goto(reader, advance(reader));
    } else if (accept(reader, "return")) {
        refuse_in_thread_loop(reader, first);
        convert(reader, read_expressions(reader), reader->function ? reader->function->type->target : NULL);
    } else if (accept(reader, "RQ_PRIVATE")) {
        read_private(reader);
    } else {
        if (is(first, "break") && reader->break_leaves_thread_loop) {
            refuse_in_thread_loop(reader, first);
        }
        read_expressions(reader);
    }
    expect(reader, ";");
}

static void read_statement(parser *reader)
{
    token *outer = reader->statement;
    nest(reader);
    read_labels(reader);
    reader->statement = reader->at;
    if (is(reader->at, "{")) {
        read_block(reader);
    } else if (accept(reader, "if")) {
        read_if(reader);
    } else if (accept(reader, "switch")) {
        read_switch(reader);
    } else if (accept(reader, "while")) {
        read_parenthesized(reader);
        read_breakable(reader);
    } else if (accept(reader, "for")) {
        read_for(reader);
    } else if (is_one_of(reader->at->word->text, "RQ_EACH_THREAD RQ_EACH_THREAD_NOWAIT RQ_EACH_INDEX RQ_ONCE")) {
        read_thread_loop(reader);
    } else if (is(reader->at, "__attribute__")) {
        read_qualifiers(reader); /* Such as fallthrough. What follows is a statement of its own. */
    } else if (starts_type(reader->at) || is(reader->at, "_Static_assert")) {
        read_declaration(reader);
    } else if (!is(reader->at, "}")) {
        read_simple_statement(reader);
    }
    reader->statement = outer;
    reader->nesting--;
}

void read_block(parser *reader)
{
    const token *open = reader->at;
    expect(reader, "{");
    open_scope(reader);
    while (!accept(reader, "}")) {
        if (reader->at->kind == TOKEN_END) {
            fail(reader->run, place_of(reader->source, open), "this '{' is never closed");
        }
        read_statement(reader);
    }
    close_scope(reader);
}
