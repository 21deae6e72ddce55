/* Statements. */
#include "parser.h"

static void read_statement(parser *reader, statement_list *into);

statement *start_statement(parser *reader, statement_kind kind)
{
    statement *made = new_statement(reader->source, kind, advance(reader), NULL);
    made->thread_loop = reader->body.thread_loop;
    return made;
}

static expression *read_parenthesized(parser *reader)
{
    expect(reader, "(");
    expression *value = read_expression(reader);
    expect(reader, ")");
    return value;
}

/* Compilers disagree on which loop a `break` in a loop's own parentheses leaves. */
static expression *read_loop_part(parser *reader)
{
    const jump_targets outer = reader->body.targets;
    reader->body.targets = (jump_targets){0};
    expression *value = read_expression(reader);
    reader->body.targets = outer;
    return value;
}

statement *read_substatement(parser *reader, jump_targets targets)
{
    const jump_targets outer = reader->body.targets;
    const token *place = reader->at;
    statement_list inner = {0};
    reader->body.targets = targets;
    open_scope(reader);
    read_statement(reader, &inner);
    close_scope(reader);
    reader->body.targets = outer;
    const bool is_block = inner.first && inner.first == inner.last && inner.first->kind == STATEMENT_BLOCK;
    return is_block ? inner.first : new_block(reader->source, place, inner);
}

/* ---- Choices ---- */

static void read_if(parser *reader, statement_list *into);

/* Reads a branch, and drops it if it is never taken and nothing can jump into it. No kernel reaches what it holds. */
static statement *read_branch(parser *reader, bool is_dead, bool is_else)
{
    const size_t labels = reader->body.label_count, prints = reader->body.prints.count,
                 gotos = reader->body.gotos.count;
    const failure *assembly = reader->body.assembly;
    statement *branch = NULL;
    if (is_else && is(reader->at, "if")) { /* A chain of them does not nest. */
        branch = new_block(reader->source, reader->at, (statement_list){0});
        read_if(reader, &branch->inner);
    } else {
        branch = read_substatement(reader, reader->body.targets);
    }
    if (!is_dead || reader->body.label_count != labels) {
        return branch;
    }
    reader->body.prints.count = prints;
    reader->body.gotos.count = gotos;
    reader->body.assembly = assembly;
    return NULL;
}

static void read_if(parser *reader, statement_list *into)
{
    statement *made = start_statement(reader, STATEMENT_IF);
    open_scope(reader);
    if (++reader->links > MAX_CHAIN) {
        refuse(reader->source, made->place, "more than %d of 'else if' follow each other: use a switch or a table",
               MAX_CHAIN);
    }
    made->value = condition_of(reader->source, read_parenthesized(reader));
    const bool is_known = made->value->kind == EXPRESSION_CONSTANT;
    made->body = read_branch(reader, is_known && !is_true(made->value), false);
    made->other = accept(reader, "else") ? read_branch(reader, is_known && is_true(made->value), true) : NULL;
    reader->links--;
    close_scope(reader);
    if (!made->body) {
        made = made->other;
    } else if (is_known && is_true(made->value) && !made->other) {
        made = made->body;
    }
    if (made) {
        add_statement(into, made);
    }
}

static statement *read_switch(parser *reader)
{
    statement *made = start_statement(reader, STATEMENT_SWITCH);
    expression *value = value_of(reader->source, read_parenthesized(reader));
    if (!is_integer(value->type)) {
        reject(reader->source, made->place, "a switch needs an integer");
    }
    made->value = convert(reader->source, value, promoted(value->type));
    reader->body.function->function->has_jumps = true;
    const size_t labels = reader->body.label_count;
    made->body =
        read_substatement(reader, (jump_targets){made, reader->body.targets.to_continue, made, reader->scope + 3});
    reader->body.label_count -= reader->body.label_count - labels == made->cases.count ? made->cases.count : 0;
    return made;
}

static statement *read_case(parser *reader)
{
    unit *source = reader->source;
    statement *made = start_statement(reader, STATEMENT_CASE), *owner = reader->body.targets.for_cases;
    if (!owner) {
        reject(source, made->place, "'%s' is outside a switch", made->place->word->text);
    }
    if (owner->thread_loop != made->thread_loop) {
        refuse_in_thread_loop(reader, made->place);
    }
    if (is(made->place, "case")) {
        made->value = convert(source, read_constant(reader), owner->value->type);
        made->step = accept(reader, "...") ? convert(source, read_constant(reader), owner->value->type) : NULL;
    }
    made->other = owner;
    reader->body.function->function->has_labels |= reader->scope > reader->body.targets.case_scope;
    APPEND(reader->run, owner->cases, made);
    return made;
}

/* ---- Loops ---- */

static statement *read_loop_body(parser *reader, statement *loop)
{
    return read_substatement(reader, (jump_targets){loop, loop, reader->body.targets.for_cases, 0});
}

static expression *read_while_condition(parser *reader)
{
    expect(reader, "(");
    expression *condition = condition_of(reader->source, read_loop_part(reader));
    expect(reader, ")");
    return condition;
}

static statement *read_while(parser *reader)
{
    statement *made = start_statement(reader, STATEMENT_FOR);
    made->value = read_while_condition(reader);
    made->body = read_loop_body(reader, made);
    return made;
}

static statement *read_do(parser *reader)
{
    statement *made = start_statement(reader, STATEMENT_DO);
    made->body = read_loop_body(reader, made);
    expect(reader, "while");
    made->value = read_while_condition(reader);
    expect(reader, ";");
    return made;
}

static statement *read_for(parser *reader)
{
    unit *source = reader->source;
    statement *made = start_statement(reader, STATEMENT_FOR);
    expect(reader, "(");
    if (starts_declaration(reader)) {
        read_declaration(reader, &made->inner);
    } else if (!accept(reader, ";")) {
        add_statement(&made->inner,
                      new_statement(source, STATEMENT_EXPRESSION, made->place, discard(read_loop_part(reader))));
        expect(reader, ";");
    }
    made->value = is(reader->at, ";") ? NULL : condition_of(source, read_loop_part(reader));
    expect(reader, ";");
    made->step = is(reader->at, ")") ? NULL : discard(read_loop_part(reader));
    expect(reader, ")");
    made->body = read_loop_body(reader, made);
    return made;
}

/* ---- Any statement ---- */

/* Assembly is refused at the end of the function, unless it is in a branch that was dropped. */
static statement *read_assembly(parser *reader)
{
    const token *place = advance(reader);
    while (reader->at->kind == TOKEN_NAME) {
        advance(reader);
    }
    skip_brackets(reader);
    expect(reader, ";");
    if (!reader->body.assembly) {
        reader->body.assembly = new_failure(reader->source, place,
                                            "devices cannot run the host's assembly: write it in "
                                            "C, perhaps under #ifdef __RUNQ__");
    }
    return new_block(reader->source, place, (statement_list){0});
}

static const struct {
    const char *word;
    statement *(*read)(parser *reader);
} statement_words[] = {
    {"{", read_block},       {"for", read_for},          {"while", read_while}, {"do", read_do},
    {"switch", read_switch}, {"goto", read_goto},        {"break", read_exit},  {"continue", read_exit},
    {"return", read_return}, {"__asm__", read_assembly},
};

static void read_unlabelled(parser *reader, statement_list *into)
{
    const token *place = reader->at;
    if (is(place, "if")) {
        read_if(reader, into);
        return;
    }
    for (size_t k = 0; k < sizeof statement_words / sizeof *statement_words; k++) {
        if (is(place, statement_words[k].word)) {
            open_scope(reader);
            add_statement(into, statement_words[k].read(reader));
            close_scope(reader);
            return;
        }
    }
    if (starts_declaration(reader)) {
        read_declaration(reader, into);
    } else if (!accept(reader, ";") && !read_block_kernel_statement(reader, into)) {
        add_statement(into, new_statement(reader->source, STATEMENT_EXPRESSION, place, read_expression(reader)));
        expect(reader, ";");
        if (!is(reader->at, "}") || !is(reader->at + 1, ")")) { /* That would be a statement expression's value. */
            discard(into->last->value);
        }
    }
}

static void read_statement(parser *reader, statement_list *into)
{
    for (;; reader->body.label_count++) {
        if (is(reader->at, "case") || is(reader->at, "default")) {
            add_statement(into, read_case(reader));
        } else if (is_identifier(reader->at) && is(reader->at + 1, ":")) {
            add_statement(into, read_label(reader));
        } else {
            break;
        }
        expect(reader, ":");
    }
    if (is(reader->at, "}") && into->last) {
        return;
    }
    const token *place = reader->at;
    statement_list read = {0};
    enter(reader);
    read_unlabelled(reader, &read);
    leave(reader);
    if (place->pragmas->next.atomic) {
        read = (statement_list){.first = make_atomic(reader, place, read)};
        read.last = read.first;
    }
    add_statements(into, read);
}

statement *read_block(parser *reader)
{
    statement *block = new_statement(reader->source, STATEMENT_BLOCK, expect(reader, "{"), NULL);
    LIST(label) hidden = {0};  /* Each holds a name that __label__ took over ... */
    LIST(label *) outer = {0}; /* ... and what it meant before. */
    open_scope(reader);
    while (accept(reader, "__label__")) {
        do {
            word *name = expect_name(reader)->word;
            APPEND(reader->run, hidden, (label){.name = name});
            APPEND(reader->run, outer, name->label);
            name->label = new_label(reader, fresh_word(reader->source, name->text));
        } while (accept(reader, ","));
        expect(reader, ";");
    }
    while (!is(reader->at, "}")) {
        read_statement(reader, &block->inner);
    }
    block->end = advance(reader);
    close_scope(reader);
    for (size_t k = hidden.count; k-- > 0;) {
        hidden.items[k].name->label = outer.items[k];
    }
    return block;
}
