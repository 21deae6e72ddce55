/* Reads declarators: the pointers, arrays and parameter lists around a name. */
#include "parser.h"

static declarator read_nested(parser *reader, type *base);

/* C++ takes no `static`, qualifier or variable between a parameter's brackets: `x[const n]` becomes `(*const x)`. */
static void respell_as_pointer(parser *reader, const declarator *declared)
{
    const span bounds = declared->type->bounds;
    const bool moves_name = declared->name && declared->name + 2 == bounds.first && declared->type->bracket_qualifiers;
    bool is_leading = true;
    for (token *at = bounds.first; at < bounds.end; at++) {
        is_leading &= at->word->keyword == KEYWORD_QUALIFIER || is(at, "static");
        if (!moves_name || !is_leading || is(at, "static")) {
            at->spelling = "";
        }
    }
    if (moves_name) {
        bounds.end->spelling = format(reader->run, " %s)", declared->name->spelling);
        bounds.first[-1].spelling = "*";
        declared->name->spelling = "(";
    }
}

void drop_writable_restrict(type *of)
{
    for (; of && of->kind != TYPE_FUNCTION; of = of->target) {
        if (of->kind == TYPE_POINTER && !(qualifiers_of(of->target) & QUALIFIER_CONST)) {
            of->qualifiers &= ~(unsigned)QUALIFIER_RESTRICT;
            for (token *at = of->bounds.first; at != of->bounds.end; at++) {
                at->spelling = is(at, "restrict") ? "" : at->spelling;
            }
        }
    }
}

/* The type that a parameter really has: an array or a function is a pointer. */
static type *adjust_parameter(parser *reader, const declarator *declared)
{
    const type *meaning = underlying(declared->type);
    if (meaning->kind == TYPE_FUNCTION) {
        return derive(reader->run, TYPE_POINTER, declared->type);
    }
    if (meaning->kind != TYPE_ARRAY) {
        return declared->type;
    }
    type *item = without(reader->run, meaning->target, 0);
    item->qualifiers |= qualifiers_of(declared->type);
    type *pointer = derive(reader->run, TYPE_POINTER, item);
    pointer->qualifiers = meaning->bracket_qualifiers;
    pointer->bounds = meaning->bounds;
    if (meaning == declared->type) {
        respell_as_pointer(reader, declared);
    }
    return pointer;
}

/* Devices have no arrays whose length is a variable. */
static void refuse_variable_lengths(parser *reader, const type *of)
{
    for (; of && (of->kind == TYPE_POINTER || of->kind == TYPE_ARRAY); of = of->target) {
        for (const token *at = of->bounds.first; of->kind == TYPE_ARRAY && at < of->bounds.end && !is(at, "sizeof");
             at++) {
            const symbol *used = at->symbol;
            if (used && used->kind == SYMBOL_OBJECT && !used->is_constant) {
                refuse(reader, at,
                       "devices have no variable-length arrays: use a constant length, or compute the index");
            }
        }
    }
}

/* Checks a declarator's whole type, and remembers the names that may need a cast in C++. */
static type *finish_type(parser *reader, const token *name, type *declared)
{
    unsigned depth = 0;
    for (const type *part = declared; part; part = part->target) {
        check_nesting(reader, ++depth);
        if (name && part->kind == TYPE_POINTER && is_arithmetic(part->target, "void")) {
            name->word->names_void_pointer = true;
        }
    }
    refuse_variable_lengths(reader, declared);
    return declared;
}

static parameter read_parameter(parser *reader)
{
    parameter read = {.place = reader->at};
    const specifiers common = read_specifiers(reader);
    const declarator declared = read_nested(reader, common.type);
    read.type = finish_type(reader, declared.name, adjust_parameter(reader, &declared));
    read.is_local = common.is_local;
    if (declared.name) {
        read.place = declared.name;
        read.symbol = declare(reader, declared.name, SYMBOL_OBJECT, read.type);
    }
    return read;
}

static type *read_function_suffix(parser *reader)
{
    type *function = derive(reader->run, TYPE_FUNCTION, NULL);
    if (is(reader->at, "void") && is(reader->at + 1, ")")) {
        advance(reader);
    }
    open_scope(reader);
    for (bool more = !is(reader->at, ")"); more; more = accept(reader, ",")) {
        if (accept(reader, "...")) {
            function->is_variadic = true;
        } else {
            const parameter read = read_parameter(reader);
            APPEND(reader->run, function->parameters, read);
        }
    }
    close_scope(reader);
    expect(reader, ")");
    return function;
}

static type *read_array_suffix(parser *reader)
{
    type *array = derive(reader->run, TYPE_ARRAY, NULL);
    array->bounds.first = reader->at;
    do {
        array->bracket_qualifiers |= read_qualifiers(reader);
    } while (accept(reader, "static"));
    array->bounds.end = read_expression(reader).end;
    expect(reader, "]");
    return array;
}

static type *read_suffixes(parser *reader, type *base)
{
    type *outermost = base, **rest = &outermost;
    while (is(reader->at, "(") || is(reader->at, "[")) {
        *rest = is(advance(reader), "(") ? read_function_suffix(reader) : read_array_suffix(reader);
        rest = &(*rest)->target;
    }
    *rest = base;
    return outermost;
}

/* Whether a parenthesis here holds a declarator, and not parameters. */
static bool starts_nested_declarator(const token *at)
{
    return is(at, "(") && (is_one_of(at[1].word->text, "* ( [") || (is_identifier(at + 1) && !starts_type(at + 1)));
}

static declarator read_nested(parser *reader, type *base)
{
    declarator declared = {0};
    nest(reader);
    while (accept(reader, "*")) {
        base = derive(reader->run, TYPE_POINTER, base);
        base->bounds.first = reader->at;
        base->qualifiers = read_qualifiers(reader);
        base->bounds.end = reader->at;
    }
    if (starts_nested_declarator(reader->at)) {
        /* What is inside applies to a type that is only known after the parenthesis closes. */
        type *outside = derive(reader->run, TYPE_OPAQUE, NULL);
        advance(reader);
        declared = read_nested(reader, outside);
        expect(reader, ")");
        *outside = *read_suffixes(reader, base);
    } else {
        declared.name = is_identifier(reader->at) ? advance(reader) : NULL;
        declared.type = read_suffixes(reader, base);
    }
    if (is(reader->at, "__asm__")) {
        refuse(reader, advance(reader), "assembler names are not part of the kernel language");
        skip_parentheses(reader);
    }
    read_qualifiers(reader);
    reader->nesting--;
    return declared;
}

declarator read_declarator(parser *reader, type *base)
{
    const declarator declared = read_nested(reader, base);
    finish_type(reader, declared.name, declared.type);
    return declared;
}

type *read_type_name(parser *reader)
{
    return read_declarator(reader, read_specifiers(reader).type).type;
}
