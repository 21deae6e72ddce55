/* Declarations, outside functions and inside them. */
#include "parser.h"

bool read_assertion(parser *reader)
{
    while (is(reader->at, "__extension__") && is(reader->at + 1, "_Static_assert")) {
        advance(reader);
    }
    const token *place = reader->at;
    if (!accept(reader, "_Static_assert")) {
        return false;
    }
    expect(reader, "(");
    const bool holds = is_true(read_constant(reader));
    const char *message = accept(reader, ",") ? bytes_of(reader->source, read_string(reader)) : "";
    expect(reader, ")");
    expect(reader, ";");
    if (!holds) {
        reject(reader->source, place, "static assertion failed: %s", message ? message : "");
    }
    return true;
}

/* ---- Typedefs ---- */

static const type *with_typedef_attributes(parser *reader, const declarator *declared)
{
    const type *of = declared->type;
    const uint32_t alignment = declared->attributes.alignment;
    if (of->kind == TYPE_RECORD && !of->record->name && !of->record->typedef_name && is(reader->at, ";") &&
        alignment > of->record->alignment && of->record->size % alignment == 0) {
        of->record->alignment = alignment; /* The struct has no other name, so devices may count on it too. */
    }
    if (!alignment && !declared->attributes.may_alias) {
        return of;
    }
    type *marked = copy_type(reader->run, of);
    marked->alignment = alignment ? alignment : marked->alignment;
    marked->may_alias |= declared->attributes.may_alias;
    return marked;
}

static void declare_typedef(parser *reader, const declarator *declared)
{
    const type *of = with_typedef_attributes(reader, declared);
    token *name = declared->name;
    symbol *earlier = look_up(name);
    if (earlier && earlier->kind == SYMBOL_TYPEDEF && is_outermost(reader) && are_compatible(earlier->type, of) &&
        earlier->type->qualifiers == of->qualifiers) {
        return; /* As when <stdint.h> repeats a built-in. */
    }
    name->symbol = declare(reader, SYMBOL_TYPEDEF, name, of);
    name->symbol->failure = declared->attributes.objection;
    record *named = of->alias ? NULL : of->record;
    if (named && !named->typedef_name && (!named->name || named->place->file == name->file)) {
        named->typedef_name = name->word;
    }
}

/* ---- Functions, and variables outside them ---- */

/* The symbol that a name has at file scope, even if that comes later in the file. */
static symbol *linked_symbol(const parser *reader, const token *name, symbol_kind kind)
{
    const unsigned scope = reader->scope == BUILT_IN_SCOPE ? BUILT_IN_SCOPE : FILE_SCOPE;
    symbol *found = name->word->ordinary;
    while (found && found->scope > scope) {
        found = found->shadowed;
    }
    return found && found->scope == scope && found->kind == kind ? found : NULL;
}

static symbol *declare_linked(parser *reader, symbol_kind kind, const declarator *declared)
{
    symbol *linked = linked_symbol(reader, declared->name, kind);
    if (!linked) {
        linked = declare(reader, kind, declared->name, declared->type);
        linked->is_static = kind == SYMBOL_VARIABLE;
        linked->function = kind == SYMBOL_FUNCTION ? allocate(reader->run, sizeof *linked->function) : NULL;
    } else if (!is_outermost(reader)) {
        declare(reader, kind, declared->name, declared->type)->stands_for = linked;
        linked->is_declared_inside = true;
        return linked;
    } else {
        APPEND(reader->run, reader->declared, linked);
    }
    if (declared->attributes.objection) {
        linked->failure = declared->attributes.objection;
    }
    return linked;
}

static symbol *declare_function(parser *reader, const specifiers *start, const declarator *declared)
{
    symbol *named = declare_linked(reader, SYMBOL_FUNCTION, declared);
    function *known = named->function;
    if (!named->type->signature->is_prototype) {
        named->type = declared->type;
    }
    if (start->is_kernel && !is_outermost(reader)) {
        refuse(reader->source, declared->name, "a kernel must be declared outside every function");
    }
    if (start->is_kernel && !known->is_kernel) {
        APPEND(reader->run, reader->source->kernels, (kernel){.function = named});
    }
    known->is_kernel |= start->is_kernel;
    mark_kernel(reader, start, named, declared->type);
    known->features |= declared->attributes.features;
    known->is_inline |= start->is_inline;
    known->is_always_inline |= declared->attributes.is_always_inline;
    known->is_never_inline |= declared->attributes.is_never_inline;
    known->is_unfused |= declared->attributes.is_unfused;
    known->role = declared->attributes.role ? declared->attributes.role : known->role;
    return named;
}

/* Reads the parameters' types that old C puts before a body, and returns the prototype that they amount to. */
static const type *read_old_parameters(parser *reader, const type *declared)
{
    signature *takes = duplicate(reader->run, declared->signature, sizeof *takes);
    open_scope(reader);
    while (!is(reader->at, "{")) {
        const specifiers start = read_specifiers(reader);
        do {
            symbol *typed = read_parameter(reader, &start);
            for (size_t k = 0; k < takes->parameters.count; k++) {
                takes->parameters.items[k] =
                    takes->parameters.items[k]->name == typed->name ? typed : takes->parameters.items[k];
            }
        } while (accept(reader, ","));
        expect(reader, ";");
    }
    close_scope(reader);
    takes->lengths = swap_lengths(reader, NULL);
    takes->is_prototype = true;
    type *prototype = copy_type(reader->run, declared);
    prototype->signature = takes;
    return prototype;
}

static void note_definition(parser *reader, symbol *defined, const declarator *declared)
{
    if (!is_outermost(reader)) {
        refuse(reader->source, declared->name,
               "devices have no nested functions: move '%s' outside, and pass it what it needs", defined->name->text);
    }
    defined->type =
        declared->type->signature->is_prototype ? declared->type : read_old_parameters(reader, declared->type);
    defined->place = declared->name;
    if (!is(reader->at, "{")) {
        reject_token(reader, "';' or a body");
    }
    token *first = reader->at;
    skip_brackets(reader);
    defined->function->tokens = (span){first, reader->at};
}

static void declare_static(parser *reader, const specifiers *start, const declarator *declared)
{
    symbol *variable = declare_linked(reader, SYMBOL_VARIABLE, declared);
    if (!is_outermost(reader)) {
        return;
    }
    variable->is_defined |= !start->is_extern;
    variable->type = is_complete(variable->type) ? variable->type : declared->type;
    if (declared->attributes.alignment > variable->alignment) {
        variable->alignment = declared->attributes.alignment;
    }
    if (accept(reader, "=")) {
        variable->place = declared->name;
        read_initializer(reader, variable);
    }
}

/* ---- Variables inside functions ---- */

static void add_lengths(parser *reader, statement_list *into)
{
    if (reader->lengths) {
        const token *place = reader->lengths->place;
        add_statement(into, new_statement(reader->source, STATEMENT_EXPRESSION, place, swap_lengths(reader, NULL)));
    }
}

static void add_declaration(parser *reader, statement_list *into, symbol *variable)
{
    require_complete(reader->source, variable->place, variable->type);
    add_statement(into, new_declaration(reader->source, variable->place, variable));
}

static void declare_local(parser *reader, const specifiers *start, const declarator *declared, statement_list *into)
{
    unit *source = reader->source;
    const token *name = declared->name;
    if (has_run_time_size(declared->type)) {
        refuse(source, name,
               "'%s' is a variable-length array, and devices cannot give it storage: use a constant length, or point "
               "into memory that the kernel is given",
               name->word->text);
    }
    if (declared->attributes.objection) {
        raise_failure(source, declared->attributes.objection);
    }
    if (start->is_local_memory) {
        declare_local_memory(reader, declared, into);
        return;
    }
    symbol *variable = declare(reader, SYMBOL_VARIABLE, declared->name, declared->type);
    variable->is_static = variable->is_defined = start->is_static;
    variable->alignment = declared->attributes.alignment;
    if (accept(reader, "=")) {
        read_initializer(reader, variable);
    }
    add_declaration(reader, into, variable);
}

static void read_inferred(parser *reader, const specifiers *start, statement_list *into)
{
    token *name = expect_name(reader);
    read_attributes(reader, &(attributes){0});
    expect(reader, "=");
    expression *value = value_of(reader->source, read_assignment(reader));
    const type *of = qualified(reader->run, without(reader->run, value->type, ALL_QUALIFIERS), start->qualifiers);
    symbol *variable = declare(reader, SYMBOL_VARIABLE, name, of);
    variable->is_static = start->is_static || is_outermost(reader);
    variable->initial = single_value(reader->source, variable->is_static ? fold_fully(reader->source, value) : value);
    variable->order = ++reader->source->walks;
    add_declaration(reader, into, variable);
}

/* ---- Whole declarations ---- */

/* Returns whether the declarator began a function's definition, which ends the declaration. */
static bool read_one_declarator(parser *reader, const specifiers *start, statement_list *into)
{
    if (!start->type) {
        read_inferred(reader, start, into);
        return false;
    }
    const declarator declared = read_declarator(reader, start);
    if (!declared.name) {
        reject_token(reader, "a name");
    }
    add_lengths(reader, into);
    if (start->is_kernel && (start->is_typedef || declared.type->kind != TYPE_FUNCTION)) {
        refuse(reader->source, declared.name, "RQ_KERNEL marks a function, and '%s' is none",
               declared.name->word->text);
    }
    check_marks(reader, start, &declared);
    if (start->is_typedef) {
        declare_typedef(reader, &declared);
    } else if (declared.type->kind == TYPE_FUNCTION) {
        symbol *named = declare_function(reader, start, &declared);
        if (!is(reader->at, ",") && !is(reader->at, ";")) {
            note_definition(reader, named, &declared);
            return true;
        }
    } else if (is_outermost(reader) || start->is_extern) {
        declare_static(reader, start, &declared);
    } else {
        declare_local(reader, start, &declared, into);
    }
    return false;
}

void read_declaration(parser *reader, statement_list *into)
{
    if (read_assertion(reader)) {
        return;
    }
    expression *outer_lengths = swap_lengths(reader, NULL);
    const specifiers start = read_specifiers(reader);
    bool is_definition = false;
    if (!is(reader->at, ";")) {
        do {
            is_definition = read_one_declarator(reader, &start, into);
        } while (!is_definition && accept(reader, ","));
    }
    if (!is_definition) {
        expect(reader, ";");
    }
    swap_lengths(reader, outer_lengths);
}
