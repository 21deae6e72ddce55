/* Moving through tokens, and keeping track of scopes. */
#include "parser.h"

bool is(const token *at, const char *spelling)
{
    return same(at->word->text, spelling);
}

bool is_identifier(const token *at)
{
    return at->kind == TOKEN_NAME && at->word->keyword == KEYWORD_NONE;
}

void fail_to_parse(parser *reader, const char *wanted)
{
    const token *at = reader->at;
    reader->source->may_be_invalid_c = at->kind != TOKEN_END; /* There a compiler names no line of the user's. */
    fail(reader->run, place_of(reader->source, at), "expected %s before %s", wanted,
         at->kind == TOKEN_END ? "the end of the file" : format(reader->run, "'%s'", at->word->text));
}

token *advance(parser *reader)
{
    if (reader->at->kind == TOKEN_END) {
        fail_to_parse(reader, "more");
    }
    return reader->at++;
}

bool accept(parser *reader, const char *spelling)
{
    if (!is(reader->at, spelling)) {
        return false;
    }
    reader->at++;
    return true;
}

void expect(parser *reader, const char *spelling)
{
    if (!accept(reader, spelling)) {
        fail_to_parse(reader, format(reader->run, "'%s'", spelling));
    }
}

token *expect_identifier(parser *reader)
{
    if (!is_identifier(reader->at)) {
        fail_to_parse(reader, "a name");
    }
    return reader->at++;
}

void skip_parentheses(parser *reader)
{
    expect(reader, "(");
    for (size_t open = 1; open > 0;) {
        const token *passed = advance(reader);
        open += is(passed, "(");
        open -= is(passed, ")");
    }
}

void refuse(parser *reader, const token *at, const char *reason)
{
    if (!reader->declaration->refusal) {
        reader->declaration->refused_at = at;
        reader->declaration->refusal = reason;
    }
}

void refuse_unknown(parser *reader, const token *name)
{
    refuse(reader, name,
           format(reader->run,
                  "'%s' is not part of the kernel language, or its header is not included. Of the C library, devices "
                  "have the double and float functions of <math.h>, printf, abs, labs, llabs, memcpy and memset",
                  name->word->text));
}

void check_nesting(parser *reader, unsigned depth)
{
    if (depth > MAX_NESTING) {
        fail(reader->run, place_of(reader->source, reader->at), "this is nested more than %d levels deep", MAX_NESTING);
    }
}

void nest(parser *reader)
{
    check_nesting(reader, ++reader->nesting);
}

static symbol **binding_of(word *name, symbol_kind kind)
{
    return kind == SYMBOL_TAG ? &name->tag : &name->ordinary;
}

void open_scope(parser *reader)
{
    reader->scope++;
}

void close_scope(parser *reader)
{
    while (reader->locals.count > 0 && reader->locals.items[reader->locals.count - 1]->scope == reader->scope) {
        const symbol *local = reader->locals.items[--reader->locals.count];
        *binding_of(local->name, local->kind) = local->shadowed;
    }
    reader->scope--;
}

void bind(parser *reader, symbol *declared)
{
    symbol **binding = binding_of(declared->name, declared->kind);
    if (*binding == declared) {
        return;
    }
    declared->scope = reader->scope;
    declared->shadowed = *binding;
    *binding = declared;
    if (reader->scope > 0) {
        APPEND(reader->run, reader->locals, declared);
    }
}

void attach(parser *reader, symbol *declared)
{
    if (reader->scope == 0 && !declared->is_built_in) {
        APPEND(reader->run, declared->declarations, reader->declaration);
    }
}

symbol *declare(parser *reader, token *name, symbol_kind kind, type *of)
{
    symbol *declared = *binding_of(name->word, kind);
    if (!declared || declared->scope != reader->scope || declared->kind != kind) {
        declared = allocate(reader->run, sizeof *declared);
        *declared = (symbol){.kind = kind, .name = name->word, .place = name, .type = of};
        declared->is_built_in = name->file->is_built_in;
        bind(reader, declared);
    }
    attach(reader, declared);
    name->symbol = declared;
    return declared;
}

void wrap(parser *reader, span tokens, const char *before, const char *after)
{
    tokens.first->spelling = format(reader->run, "%s%s", before, tokens.first->spelling);
    tokens.end[-1].spelling = format(reader->run, "%s%s", tokens.end[-1].spelling, after);
}

void respell(span tokens, const char *spelling)
{
    for (token *at = tokens.first; at < tokens.end; at++) {
        at->spelling = at == tokens.first ? spelling : "";
    }
}
