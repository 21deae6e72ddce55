/* The parser's view of tokens and scopes. */
#include "parser.h"

/* ---- Tokens ---- */

token *advance(parser *reader)
{
    return reader->at->kind == TOKEN_END ? reader->at : reader->at++;
}

bool accept(parser *reader, const char *spelling)
{
    return is(reader->at, spelling) && advance(reader);
}

void reject_token(parser *reader, const char *wanted)
{
    const token *found = reader->at;
    if (found->kind == TOKEN_END) {
        reject(reader->source, found, "expected %s before the end of the file", wanted);
    }
    reject(reader->source, found, "expected %s before '%.100s'", wanted, found->word->text);
}

token *expect(parser *reader, const char *spelling)
{
    if (!is(reader->at, spelling)) {
        reject_token(reader, format(reader->run, "'%s'", spelling));
    }
    return advance(reader);
}

token *expect_name(parser *reader)
{
    if (!is_identifier(reader->at)) {
        reject_token(reader, "a name");
    }
    return advance(reader);
}

void skip_brackets(parser *reader)
{
    const token *opening = reader->at;
    size_t open = 0;
    do {
        const token *next = advance(reader);
        if (next->kind == TOKEN_END) {
            reject(reader->source, opening, "this '%s' is never closed", opening->word->text);
        }
        if (next->kind == TOKEN_PUNCTUATOR) {
            open += strchr("([{", next->word->text[0]) != NULL;
            open -= strchr(")]}", next->word->text[0]) != NULL;
        }
    } while (open > 0);
}

void enter(parser *reader)
{
    if (++reader->depth > MAX_NESTING) {
        refuse(reader->source, reader->at, "this is nested more than %d levels deep", MAX_NESTING);
    }
}

void leave(parser *reader)
{
    reader->depth--;
}

/* ---- Scopes ---- */

static symbol **meaning_of(const symbol *declared)
{
    return declared->kind == SYMBOL_TAG ? &declared->name->tag : &declared->name->ordinary;
}

void open_scope(parser *reader)
{
    reader->scope = reader->scope > FILE_SCOPE ? reader->scope + 1 : FILE_SCOPE + 1;
}

bool is_outermost(const parser *reader)
{
    return reader->scope <= FILE_SCOPE;
}

void close_scope(parser *reader)
{
    symbol_list *bindings = &reader->bindings;
    for (; bindings->count > 0 && bindings->items[bindings->count - 1]->scope == reader->scope; bindings->count--) {
        const symbol *ended = bindings->items[bindings->count - 1];
        *meaning_of(ended) = ended->shadowed;
    }
    if (--reader->scope == FILE_SCOPE && reader->at <= reader->source->tokens.items + reader->source->portable_end) {
        reader->scope = BUILT_IN_SCOPE;
    }
}

void bind(parser *reader, symbol *declared)
{
    declared->scope = reader->scope;
    declared->shadowed = *meaning_of(declared);
    *meaning_of(declared) = declared;
    APPEND(reader->run, *(is_outermost(reader) ? &reader->declared : &reader->bindings), declared);
    if (reader->scope == BUILT_IN_SCOPE && declared->kind != SYMBOL_TAG) {
        declared->name->built_in = declared;
    }
}

symbol *declare(parser *reader, symbol_kind kind, token *name, const type *of)
{
    const unit *source = reader->source;
    symbol *declared = allocate(reader->run, sizeof *declared);
    *declared = (symbol){.kind = kind, .name = name->word, .type = of, .place = name, .first_place = name};
    declared->is_provided = is_outermost(reader) && name < source->tokens.items + source->provided_end;
    declared->thread_loop = reader->body.thread_loop;
    bind(reader, declared);
    return declared;
}

/* A body is read after the whole file, and must not see what comes after it. */
static symbol *visible_at(symbol *innermost, const token *name)
{
    while (innermost && innermost->first_place > name) {
        innermost = innermost->shadowed;
    }
    return innermost;
}

symbol *look_up(const token *name)
{
    return visible_at(name->word->ordinary, name);
}

symbol *look_up_tag(const token *name)
{
    return visible_at(name->word->tag, name);
}

void reject_name(parser *reader, const token *name)
{
    if (name->word->failure) {
        raise_for_use(reader->source, name->word->failure, name, name->word->text);
    }
    reject(reader->source, name, "'%s' is not declared", name->word->text);
}

/* ---- Variables of the parser's own ---- */

expression *swap_lengths(parser *reader, expression *outer)
{
    expression *inner = reader->lengths;
    reader->lengths = outer;
    return inner;
}

expression *new_temporary(parser *reader, const token *place, const type *of)
{
    symbol *made = new_variable(reader->source, "rq_held", place, without(reader->run, of, ALL_QUALIFIERS));
    made->is_temporary = true;
    return name_of(reader->source, place, made);
}

expression *hold(parser *reader, expression **steps, expression *value)
{
    unit *source = reader->source;
    value = value_of(source, value);
    if (value->kind == EXPRESSION_CONSTANT) {
        return value;
    }
    expression *held = new_temporary(reader, value->place, value->type);
    *steps = comma(source, *steps, assign(source, value->place, OPERATION_NONE, held, value));
    return held;
}
