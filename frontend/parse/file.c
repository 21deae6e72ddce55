/* Goes through a file's declarations, passing over those that cannot be read, and reads a body when it is asked for. */
#include "parser.h"

/* The types that only a compiler can declare. Those that devices have are in library/built_ins.h. */
static const struct {
    const char *names, *description;
    uint32_t size, alignment;
} foreign_types[] = {
    {"_Float16 __fp16 __bf16", "16-bit floating types", 2, 2},
    {"_Float128 __float128 _Float64x __float80 _Decimal128", "floating types wider than double", 16, 16},
    {"_Decimal32", "decimal types", 4, 4},
    {"_Decimal64", "decimal types", 8, 8},
    {"__builtin_va_list", "variable lists of arguments", 24, 8},
};

static void declare_foreign_types(parser *reader)
{
    for (size_t k = 0; k < sizeof foreign_types / sizeof *foreign_types; k++) {
        const string_list names = split(reader->run, foreign_types[k].names, " ");
        for (size_t n = 0; n < names.count; n++) {
            const symbol made = {.kind = SYMBOL_TYPEDEF,
                                 .name = word_for(reader->source, names.items[n]),
                                 .type = foreign_type(reader->run, foreign_types[k].description, foreign_types[k].size,
                                                      foreign_types[k].alignment),
                                 .place = reader->at,
                                 .first_place = reader->at};
            bind(reader, duplicate(reader->run, &made, sizeof made));
        }
    }
}

/* In a module's source, a kernel's function may have had to take another name. The table has the true one. */
static void read_table_entry(parser *reader)
{
    token *const opening = expect(reader, "(");
    const token *name = expect_name(reader);
    expect(reader, ",");
    symbol *listed = look_up(expect_name(reader));
    if (listed && listed->function) {
        listed->name = name->word;
    }
    reader->at = opening;
    skip_brackets(reader);
}

static void read_outer_declaration(void *data)
{
    parser *reader = data;
    const token *first = reader->at;
    if (accept(reader, ";") || read_mechanism(reader)) {
        return;
    }
    if (!reader->source->stub_folder && (accept(reader, "RQ_LOOP_KERNEL") || accept(reader, "RQ_BLOCK_KERNEL"))) {
        read_table_entry(reader);
        return;
    }
    if (is(first, "__asm__")) {
        advance(reader);
        skip_brackets(reader);
        return;
    }
    read_declaration(reader, &(statement_list){0});
}

/* The end of the declaration at `first`, by its brackets alone. NULL if it has none. */
static token *end_of_declaration(token *first)
{
    size_t open = 0;
    bool is_body = false, has_value = false;
    for (token *at = first; at->kind != TOKEN_END; at++) {
        const int mark = at->kind == TOKEN_PUNCTUATOR ? at->word->text[0] : ' ';
        if (strchr("([{", mark) && open++ == 0) {
            is_body = mark == '{' && !has_value && at > first && is(at - 1, ")") && !is(at - 2, ")");
        } else if (strchr(")]}", mark) && open > 0) {
            open--;
        }
        has_value |= open == 0 && mark == '=';
        if (open == 0 && (mark == ';' || (mark == '}' && is_body))) {
            return at + 1;
        }
    }
    return NULL;
}

/* Leaves a failed declaration's failure with its names, unless it is one that the file cannot do without. */
static void pass_over(parser *reader, token *first)
{
    unit *source = reader->source;
    token *end = end_of_declaration(first);
    const bool is_assertion = is(first, "_Static_assert") && source->failure && source->failure->place == first;
    if (!source->failure || !end || is_assertion || first < source->tokens.items + source->portable_end) {
        fail_again(reader->run);
    }
    for (token *at = first; at < end; at++) {
        if (is_one_of(at->word->text, "RQ_KERNEL RQ_THREADS RQ_LOCAL RQ_SPECIALIZE RQ_REDUCER RQ_HOOKS")) {
            fail_again(reader->run);
        }
        if (is_identifier(at) && !at->word->failure) {
            at->word->failure = source->failure;
        }
    }
    for (size_t k = 0; k < reader->declared.count; k++) {
        if (reader->declared.items[k]->kind == SYMBOL_VARIABLE && !reader->declared.items[k]->initial) {
            reader->declared.items[k]->failure = source->failure;
        }
    }
    while (!is_outermost(reader)) {
        close_scope(reader);
    }
    source->failure = NULL;
    *reader = (parser){source, reader->run, end, .bindings = reader->bindings, .declared = reader->declared};
}

void read_declarations(unit *source)
{
    parser *reader = source->parser = allocate(source->run, sizeof *reader);
    *reader = (parser){source, source->run, .at = source->tokens.items};
    declare_foreign_types(reader);
    while (reader->at->kind != TOKEN_END) {
        token *first = reader->at;
        reader->scope = first < source->tokens.items + source->portable_end ? BUILT_IN_SCOPE : FILE_SCOPE;
        reader->declared.count = 0;
        if (!attempt(source->run, read_outer_declaration, reader)) {
            pass_over(reader, first);
        }

        declaration read = {{first, reader->at}, NULL};
        for (size_t k = 0; k < reader->declared.count; k++) {
            symbol *next = reader->declared.items[k];
            next->declaration = source->declarations.count;
            read.declared = next->kind == SYMBOL_VARIABLE || next->kind == SYMBOL_FUNCTION ? next : read.declared;
        }
        APPEND(source->run, source->declarations, read);
    }
}

/* ---- Bodies ---- */

static void follow_pragmas(parser *reader, const function *read)
{
    unit *source = reader->source;
    source->is_unfused |= read->is_unfused;
    for (const token *at = read->tokens.first; at < read->tokens.end; at++) {
        const char *objection = at->pragmas->objection ? at->pragmas->objection : at->pragmas->next.objection;
        if (objection) {
            refuse(source, at, "%s", objection);
        }
        source->is_unfused |= at->pragmas->is_unfused;
    }
}

void read_body(unit *source, symbol *defined)
{
    parser *reader = source->parser;
    const signature *takes = defined->type->signature;
    reader->at = defined->function->tokens.first;
    reader->body = (body_state){.function = defined};
    follow_pragmas(reader, defined->function);

    open_scope(reader);
    for (size_t k = 0; k < takes->parameters.count; k++) {
        symbol *parameter = takes->parameters.items[k];
        require_complete(source, parameter->place, parameter->type);
        if (parameter->name) {
            bind(reader, parameter);
        }
    }
    statement *body = read_block(reader);
    close_scope(reader);
    if (reader->body.assembly) {
        raise_failure(source, reader->body.assembly);
    }
    check_gotos(reader);
    finish_prints(reader);

    statement_list whole = {0};
    if (takes->lengths) {
        add_statement(&whole, new_statement(source, STATEMENT_EXPRESSION, defined->place, takes->lengths));
    }
    add_statements(&whole, body->inner);
    body->inner = whole;
    defined->function->body = body;
}
