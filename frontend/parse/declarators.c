/* Declarators: the pointers, arrays and parameters around a name. */
#include "parser.h"

/* How many types one may be written with, through its typedefs. Each use of a typedef prints them all. */
#define MAX_TYPE_WEIGHT (4 * MAX_MEMBERS)
#define MAX_ARRAY_BYTES ((uint64_t)1 << 46)

/* What a declarator finds besides a type. */
typedef struct declarator_state {
    declarator *found;
    bool is_parameter;
    unsigned bracket_qualifiers; /* As in `x[restrict]`. */
} declarator_state;

static const type *read_suffixes(parser *reader, declarator_state *state, const type *base, bool is_first);

static const type *checked(parser *reader, const type *made)
{
    unsigned depth = 0;
    for (const type *inner = made; inner->target; inner = inner->target) {
        depth++;
    }
    if (made->weight > MAX_TYPE_WEIGHT || depth > MAX_NESTING) {
        refuse(reader->source, reader->at, "this type is too intricate, or nested more than %d levels deep",
               MAX_NESTING);
    }
    return made;
}

/* ---- Arrays ---- */

/* A run-time length is worked out once, where its declarator stands. */
static symbol *hold_length(parser *reader, expression *length)
{
    unit *source = reader->source;
    if (is_outermost(reader)) {
        reject(source, length->place, "the length of an array outside a function must be a constant");
    }
    expression *held = hold(reader, &reader->lengths, convert(source, length, basic_type(TYPE_LONG)));
    return held->symbol;
}

static bool assigns_or_calls(const expression *asked)
{
    return asked && (asked->kind == EXPRESSION_ASSIGN || asked->kind == EXPRESSION_CALL ||
                     assigns_or_calls(asked->left) || assigns_or_calls(asked->right));
}

static const type *read_array(parser *reader, declarator_state *state, const type *base, bool is_first)
{
    unit *source = reader->source;
    const token *place = advance(reader);
    const type *marks = basic_type(TYPE_INT);
    while (accept(reader, "static") || reader->at->word->keyword == KEYWORD_QUALIFIER) {
        marks = reader->at->word->keyword == KEYWORD_QUALIFIER ? read_qualifier(reader, marks) : marks;
    }
    expression *length = NULL;
    if (is(reader->at, "*") && is(reader->at + 1, "]")) {
        length = new_temporary(reader, advance(reader), basic_type(TYPE_LONG));
    } else if (!is(reader->at, "]")) {
        length = fold_fully(source, value_of(source, read_assignment(reader)));
    }
    expect(reader, "]");
    if (length && !is_integer(length->type)) {
        reject(source, place, "an array's length must be an integer");
    }

    type made = {.length = UNKNOWN_LENGTH};
    if (is_first && state->is_parameter) {
        state->bracket_qualifiers = marks->qualifiers;
        if (assigns_or_calls(length)) { /* The parameter is only a pointer, but its length is still evaluated. */
            hold_length(reader, length);
        }
    } else if (length && length->kind != EXPRESSION_CONSTANT) {
        made = (type){.length = 0, .length_variable = hold_length(reader, length)};
    } else if (length) {
        made.length = length->bits <= MAX_ARRAY_BYTES ? (uint64_t)length->bits : MAX_ARRAY_BYTES + 1;
    }
    const type *item = read_suffixes(reader, state, base, false);
    require_complete(source, place, item);
    if (made.length != UNKNOWN_LENGTH && made.length > MAX_ARRAY_BYTES / (size_of(item) ? size_of(item) : 1)) {
        reject(source, place, "this array's length is negative or too large");
    }
    type *array = derive(reader->run, TYPE_ARRAY, item);
    array->length = made.length;
    array->length_variable = made.length_variable;
    return array;
}

/* ---- Functions ---- */

static declarator read_any_declarator(parser *reader, const specifiers *start, declarator_state *state);

symbol *read_parameter(parser *reader, const specifiers *start)
{
    token *place = reader->at;
    declarator_state state = {.is_parameter = true};
    const declarator found = read_any_declarator(reader, start, &state);
    const type *of = found.type;
    if (of->kind == TYPE_ARRAY) {
        of = qualified(reader->run, derive(reader->run, TYPE_POINTER, of->target), state.bracket_qualifiers);
    } else if (of->kind == TYPE_FUNCTION) {
        of = derive(reader->run, TYPE_POINTER, of);
    }
    symbol *declared = found.name ? declare(reader, SYMBOL_VARIABLE, found.name, of)
                                  : duplicate(reader->run, &(symbol){.type = of, .place = place}, sizeof(symbol));
    declared->is_parameter = true;
    declared->is_local_memory = start->is_local_memory;
    mark_parameter(reader, start, declared);
    return declared;
}

/* The names alone, as before prototypes. A definition gives their types later. */
static void read_parameter_names(parser *reader, signature *takes)
{
    do {
        symbol *declared = declare(reader, SYMBOL_VARIABLE, expect_name(reader), basic_type(TYPE_INT));
        declared->is_parameter = true;
        APPEND(reader->run, takes->parameters, declared);
    } while (accept(reader, ",") && takes->parameters.count < MAX_MEMBERS);
}

static void read_prototype(parser *reader, signature *takes)
{
    takes->is_prototype = true;
    do {
        if (accept(reader, "...")) {
            takes->is_variadic = true;
            return;
        }
        const specifiers start = read_specifiers(reader);
        symbol *declared = read_parameter(reader, &start);
        if (declared->type->kind == TYPE_VOID && takes->parameters.count == 0 && !declared->name) {
            return;
        }
        if (takes->parameters.count == MAX_MEMBERS) {
            refuse(reader->source, declared->place, "a function may have at most %d parameters", MAX_MEMBERS);
        }
        APPEND(reader->run, takes->parameters, declared);
    } while (accept(reader, ","));
}

static const type *read_function(parser *reader, declarator_state *state, const type *base)
{
    const token *place = advance(reader), *first = reader->at;
    signature *takes = allocate(reader->run, sizeof *takes);
    expression *outer_lengths = swap_lengths(reader, NULL);
    open_scope(reader);
    if (is_identifier(first) && !starts_type(first) && !first->word->failure &&
        (is(first + 1, ",") || is(first + 1, ")"))) {
        read_parameter_names(reader, takes);
    } else if (!is(first, ")")) {
        read_prototype(reader, takes);
    }
    close_scope(reader);
    expect(reader, ")");
    takes->lengths = swap_lengths(reader, outer_lengths);

    const type *result = read_suffixes(reader, state, base, false);
    if (result->kind == TYPE_ARRAY || result->kind == TYPE_FUNCTION) {
        reject(reader->source, place, "a function cannot return an array or a function");
    }
    type *made = derive(reader->run, TYPE_FUNCTION, without(reader->run, result, ALL_QUALIFIERS));
    made->signature = takes;
    for (size_t k = 0; k < takes->parameters.count && made->weight <= MAX_TYPE_WEIGHT; k++) {
        made->weight += takes->parameters.items[k]->type->weight;
    }
    return made;
}

/* ---- Whole declarators ---- */

static const type *read_suffixes(parser *reader, declarator_state *state, const type *base, bool is_first)
{
    const bool is_array = is(reader->at, "[") && !is(reader->at + 1, "[");
    if (!is_array && !is(reader->at, "(")) {
        return base;
    }
    enter(reader);
    const type *made = is_array ? read_array(reader, state, base, is_first) : read_function(reader, state, base);
    leave(reader);
    return checked(reader, made);
}

/* Whether the parenthesis that is next holds a declarator, and not parameters. */
static bool is_nested(parser *reader)
{
    token *const opening = advance(reader);
    while (accept(reader, "__attribute__")) {
        skip_brackets(reader);
    }
    const token *first = reader->at;
    reader->at = opening;
    return !is(first, ")") && !starts_type(first) && first->word->keyword != KEYWORD_STORAGE;
}

static const type *read_around_name(parser *reader, declarator_state *state, const type *base)
{
    read_attributes(reader, &state->found->attributes);
    while (accept(reader, "*")) {
        base = checked(reader, derive(reader->run, TYPE_POINTER, base));
        for (; reader->at->word->keyword == KEYWORD_QUALIFIER || is(reader->at, "__attribute__");
             read_attributes(reader, &state->found->attributes)) {
            base = reader->at->word->keyword == KEYWORD_QUALIFIER ? read_qualifier(reader, base) : base;
        }
    }
    if (!is(reader->at, "(") || !is_nested(reader)) {
        if (is_identifier(reader->at)) {
            state->found->name = advance(reader);
        }
        return read_suffixes(reader, state, base, true);
    }

    /* What follows the parentheses applies first. */
    enter(reader);
    token *const inside = reader->at + 1;
    skip_brackets(reader);
    base = read_suffixes(reader, state, base, is_identifier(inside) && is(inside + 1, ")"));
    token *const end = reader->at;
    reader->at = inside;
    base = read_around_name(reader, state, base);
    expect(reader, ")");
    reader->at = end;
    leave(reader);
    return base;
}

static declarator read_any_declarator(parser *reader, const specifiers *start, declarator_state *state)
{
    if (!start->type) {
        reject(reader->source, reader->at, "__auto_type needs a plain name and a value");
    }
    declarator found = {.attributes = start->attributes};
    state->found = &found;
    found.type = read_around_name(reader, state, start->type);
    state->found = NULL;
    if (accept(reader, "__asm__")) {
        if (found.type->kind == TYPE_FUNCTION && !reader->at->file->is_system) {
            found.attributes.objection = new_failure(reader->source, reader->at,
                                                     "devices know a function by its name in C, and by no name in "
                                                     "assembly: call the function that it stands for");
        }
        skip_brackets(reader);
    }
    read_attributes(reader, &found.attributes);
    found.type = with_mode(reader, found.type, &found.attributes);
    return found;
}

declarator read_declarator(parser *reader, const specifiers *start)
{
    return read_any_declarator(reader, start, &(declarator_state){0});
}

const type *read_type_name(parser *reader)
{
    enter(reader);
    const specifiers start = read_specifiers(reader);
    const declarator found = read_declarator(reader, &start);
    if (found.name) {
        reject(reader->source, found.name, "expected a type with no name");
    }
    leave(reader);
    return found.type;
}
