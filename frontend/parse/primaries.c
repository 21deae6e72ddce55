/* The expressions that operators are applied to: names, literals, and the forms that take a type. */
#include "parser.h"

#include <math.h>

/* ---- Names ---- */

/* The built-in of that name, which `__builtin_` may come before. */
static symbol *built_in_named(unit *source, const word *name)
{
    if (name->built_in || !starts_with(name->text, "__builtin_")) {
        return name->built_in;
    }
    const char *bare = name->text + strlen("__builtin_");
    symbol *own = word_for(source, format(source->run, "rq_gnu_%s", bare))->built_in;
    return own ? own : word_for(source, bare)->built_in;
}

/* What stands in for a built-in under --fp=strict, when library/elementary.h has been read. Otherwise itself. */
static symbol *strict_form_of(unit *source, symbol *built_in)
{
    const char *name = built_in->name->text;
    if (!built_in->is_provided || !source->is_unfused) {
        return built_in;
    }
    symbol *own =
        word_for(source, format(source->run, "rq_own_%s", name + (starts_with(name, "rq_") ? 3 : 0)))->built_in;
    return own ? own : built_in;
}

symbol *resolve_function(unit *source, symbol *declared)
{
    /* The C library's headers have inline bodies for some, which lead into the rest of it. */
    const bool has_own_body = declared->function->tokens.first && !declared->place->file->is_system;
    symbol *built_in =
        has_own_body || declared->is_provided || declared->failure ? NULL : built_in_named(source, declared->name);
    return strict_form_of(source, built_in && built_in->function ? built_in : declared);
}

/* The names that a module's source uses as constants with no declaration, and that C23 does. */
static expression *named_constant(parser *reader, const token *name)
{
    unit *source = reader->source;
    const char *spelling = name->word->text;
    if (is_one_of(spelling, "__func__ __FUNCTION__ __PRETTY_FUNCTION__") && reader->body.function) {
        return constant_string(source, name, reader->body.function->name->text);
    }
    if (is_one_of(spelling, "NULL nullptr")) {
        return integer_constant(source, name, derive(reader->run, TYPE_POINTER, basic_type(TYPE_VOID)), 0);
    }
    if (is_one_of(spelling, "true false")) {
        return integer_constant(source, name, basic_type(TYPE_BOOL), is(name, "true"));
    }
    if (!source->stub_folder && is_one_of(spelling, "INFINITY NAN HUGE_VAL HUGE_VALF")) {
        return real_constant(source, name, basic_type(is(name, "HUGE_VAL") ? TYPE_DOUBLE : TYPE_FLOAT),
                             is(name, "NAN") ? NAN : INFINITY);
    }
    return NULL;
}

/* A function that is called with no declaration. It may be defined later, or stand where it is never evaluated. */
static symbol *implicit_function(parser *reader, const token *name)
{
    symbol *later = name->word->ordinary;
    if (later && later->function) {
        return later;
    }
    type *of = derive(reader->run, TYPE_FUNCTION, basic_type(TYPE_INT));
    of->signature = allocate(reader->run, sizeof *of->signature);
    const symbol made = {.kind = SYMBOL_FUNCTION,
                         .name = name->word,
                         .type = of,
                         .place = name,
                         .scope = FILE_SCOPE,
                         .function = allocate(reader->run, sizeof(function))};
    return duplicate(reader->run, &made, sizeof made);
}

static expression *read_name(parser *reader)
{
    unit *source = reader->source;
    token *name = advance(reader);
    symbol *used = look_up(name);
    if (!used) {
        expression *constant = named_constant(reader, name);
        if (constant) {
            return constant;
        }
        if (!built_in_named(source, name->word) && (name->word->failure || !is(reader->at, "("))) {
            reject_name(reader, name);
        }
        used = implicit_function(reader, name);
    }
    used = used->stands_for ? used->stands_for : used;
    if (used->kind == SYMBOL_TYPEDEF) {
        reject(source, name, "'%s' is a type, and a value is needed here", name->word->text);
    }
    if (used->kind == SYMBOL_CONSTANT) {
        name->symbol = used;
        return integer_constant(source, name, used->type, used->value);
    }
    if (used->failure && used->kind == SYMBOL_VARIABLE && !is_complete(used->type)) {
        raise_for_use(source, used->failure, name, name->word->text); /* Its initializer would have given a length. */
    }
    if (used->is_private) {
        refuse(source, name, "'%s' is RQ_PRIVATE: write RQ_MINE(%s, t) in a thread loop", name->word->text,
               name->word->text);
    }
    if (used->function) {
        check_not_called(source, used, name);
    }
    if (used->reached_through) {
        const type *pointer = derive(reader->run, TYPE_POINTER, used->type);
        return indirect(source, name, cast(source, name, pointer, name_of(source, name, used->reached_through)));
    }
    return name_of(source, name, used->function && reader->body.function ? resolve_function(source, used) : used);
}

/* ---- Forms that take a type ---- */

static expression *read_generic(parser *reader, const token *place)
{
    expression *control = read_assignment(reader), *chosen = NULL, *fallback = NULL;
    const type *of = is_integer(control->type) ? control->type : value_of(reader->source, control)->type;
    while (accept(reader, ",")) {
        const type *offered = accept(reader, "default") ? NULL : read_type_name(reader);
        expect(reader, ":");
        expression *value = read_assignment(reader);
        if (!offered) {
            fallback = value;
        } else if (!chosen && !offered->qualifiers && are_compatible(of, offered)) {
            chosen = value;
        }
    }
    if (!chosen && !fallback) {
        reject(reader->source, place, "_Generic has no choice for this type");
    }
    return chosen ? chosen : fallback;
}

static expression *read_offsetof(parser *reader, const token *place)
{
    unit *source = reader->source;
    const type *size_type = basic_type(TYPE_UNSIGNED_LONG);
    const type *of = read_type_name(reader);
    expression *offset = integer_constant(source, place, size_type, 0);
    expect(reader, ",");
    do {
        const expression *part = read_member(reader, new_temporary(reader, place, of));
        for (of = part->type; part->kind == EXPRESSION_MEMBER; part = part->left) {
            offset = binary(source, place, OPERATION_ADD, offset,
                            integer_constant(source, place, size_type, part->member->offset));
        }
        while (of->kind == TYPE_ARRAY && accept(reader, "[")) {
            of = of->target;
            expression *index = convert(source, read_expression(reader), size_type);
            expect(reader, "]");
            offset = binary(source, place, OPERATION_ADD, offset,
                            binary(source, place, OPERATION_MULTIPLY, index, size_expression(source, place, of)));
        }
    } while (accept(reader, "."));
    return offset;
}

static expression *read_types_compatible(parser *reader, const token *place)
{
    const type *left = read_type_name(reader);
    expect(reader, ",");
    return small_constant(reader->source, place, are_compatible(left, read_type_name(reader)));
}

static expression *read_choice(parser *reader, const token *place)
{
    (void)place;
    const bool takes_first = is_true(read_constant(reader));
    expect(reader, ",");
    expression *first = read_assignment(reader);
    expect(reader, ",");
    expression *second = read_assignment(reader);
    return takes_first ? first : second;
}

static expression *read_variable_argument(parser *reader, const token *place)
{
    refuse(reader->source, place,
           "a variadic function cannot read its arguments on a device: pass an array and its length");
}

/* Each is read from after its opening parenthesis up to its closing one. */
static const struct {
    const char *name;
    expression *(*read)(parser *reader, const token *place);
} special_forms[] = {
    {"_Generic", read_generic},
    {"RQ_MINE", read_mine},
    {"offsetof", read_offsetof},
    {"__builtin_offsetof", read_offsetof},
    {"__builtin_types_compatible_p", read_types_compatible},
    {"__builtin_choose_expr", read_choice},
    {"__builtin_va_arg", read_variable_argument},
};

expression *read_compound_literal(parser *reader, const token *place, const type *of)
{
    unit *source = reader->source;
    if (has_run_time_size(of)) {
        reject(source, place, "a compound literal cannot be a variable-length array");
    }
    symbol *object = new_variable(source, "rq_literal", place, of);
    object->thread_loop = reader->body.thread_loop;
    object->is_static = !reader->body.function;
    object->scope = object->is_static ? FILE_SCOPE : object->scope;
    read_initializer(reader, object);
    expression *made = name_of(source, place, object);
    if (!object->is_static) {
        made->kind = EXPRESSION_LITERAL;
        adopt(source, made, object->initial->value);
        for (size_t k = 0; k < object->initial->values.count; k++) {
            adopt(source, made, object->initial->values.items[k]->value);
        }
    }
    return made;
}

/* ---- All of them ---- */

static expression *read_statements(parser *reader, const token *place)
{
    unit *source = reader->source;
    if (!reader->body.function) {
        reject(source, place, "a statement expression must be inside a function");
    }
    const uint32_t tallest_before = source->tallest;
    source->tallest = 0;
    statement *block = read_block(reader), *last = block->inner.last;
    const type *of = basic_type(TYPE_VOID);
    if (last && last->kind == STATEMENT_EXPRESSION) {
        last->value = value_of(source, last->value);
        of = without(reader->run, last->value->type, ALL_QUALIFIERS);
    }
    expression *made = new_expression(source, EXPRESSION_STATEMENTS, place, of, NULL, NULL);
    made->body = block;
    adopt(source, made, &(expression){.height = source->tallest});
    source->tallest = tallest_before > source->tallest ? tallest_before : source->tallest;
    return made;
}

static expression *read_enclosed(parser *reader, expression *inner)
{
    expect(reader, ")");
    return inner;
}

expression *read_primary(parser *reader)
{
    const token *place = reader->at;
    switch (place->kind) {
    case TOKEN_NUMBER:
        return read_number(reader);
    case TOKEN_CHARACTER:
        return read_character(reader);
    case TOKEN_STRING:
        return read_string(reader);
    default:
        break;
    }
    if (accept(reader, "(")) {
        return read_enclosed(reader, is(reader->at, "{") ? read_statements(reader, place) : read_expression(reader));
    }
    for (size_t k = 0; is(place + 1, "(") && k < sizeof special_forms / sizeof *special_forms; k++) {
        if (is(place, special_forms[k].name)) {
            reader->at += 2;
            return read_enclosed(reader, special_forms[k].read(reader, place));
        }
    }
    if (accept(reader, "RQ_LITERAL")) {
        expect(reader, "(");
        const type *of = read_type_name(reader);
        expect(reader, ")");
        return read_compound_literal(reader, place, of);
    }
    if (!is_identifier(place)) {
        reject_token(reader, "an expression");
    }
    return read_name(reader);
}
