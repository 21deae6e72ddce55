/* RQ_REDUCER and RQ_HOOKS. Each backend's header turns them into what it needs, so they are printed as they are. */
#include "parser.h"

static symbol *read_function_name(parser *reader, size_t parameter_count)
{
    expect(reader, ",");
    const token *place = reader->at;
    expression *named = read_assignment(reader);
    named = named->kind == EXPRESSION_ADDRESS ? named->left : named;
    if (named->kind != EXPRESSION_NAME || !named->symbol->function) {
        reject(reader->source, place, "expected the name of a function");
    }
    const signature *takes = named->symbol->type->signature;
    if (takes->is_prototype && takes->parameters.count != parameter_count) {
        reject(reader->source, place, "'%s' must take %zu arguments", named->symbol->name->text, parameter_count);
    }
    return named->symbol;
}

/* Declares `void NAME_combine(NAME *, value)`. */
static void declare_combine(parser *reader, mechanism *reducer)
{
    const symbol *name = reducer->name;
    const type *types[] = {derive(reader->run, TYPE_POINTER, name->type), reducer->reduces};
    signature *takes = allocate(reader->run, sizeof *takes);
    takes->is_prototype = true;
    for (size_t k = 0; k < 2; k++) {
        symbol *parameter = duplicate(reader->run, &(symbol){.type = types[k]}, sizeof(symbol));
        APPEND(reader->run, takes->parameters, parameter);
    }
    type *combines = derive(reader->run, TYPE_FUNCTION, basic_type(TYPE_VOID));
    combines->signature = takes;

    symbol made = {.kind = SYMBOL_FUNCTION, .type = combines, .place = name->place, .first_place = name->place};
    made.name = word_for(reader->source, format(reader->run, "%s_combine", name->name->text));
    made.function = duplicate(reader->run, &(function){.role = ROLE_COMBINE, .mechanism = reducer}, sizeof(function));
    made.is_provided = true;
    reducer->combine = duplicate(reader->run, &made, sizeof made);
    bind(reader, reducer->combine);
}

/* Reads the name of a type that only a backend can look into, and the type of the values that it is fed. */
static const type *read_opaque_type(parser *reader, mechanism *reducer)
{
    token *name = expect_name(reader);
    symbol *tag = look_up_tag(name);
    if (!tag || tag->type->kind != TYPE_RECORD || tag->type->record->is_complete) {
        tag = declare(reader, SYMBOL_TAG, name, new_tagged_type(reader, RECORD_STRUCT, name, name->word));
    }
    tag->type->record->mechanism = reducer;
    reducer->name = declare(reader, SYMBOL_TYPEDEF, name, tag->type);
    expect(reader, ",");
    return without(reader->run, read_type_name(reader), ALL_QUALIFIERS);
}

static void read_reducer(parser *reader, mechanism *reducer)
{
    const token *name = reader->at;
    reducer->reduces = read_opaque_type(reader, reducer);
    require_complete(reader->source, name, reducer->reduces);
    if (reducer->reduces->kind == TYPE_ARRAY) {
        reject(reader->source, name, "a reducer's value cannot be an array: put it in a struct");
    }
    if (!reducer->name->is_provided) {
        reducer->first = read_function_name(reader, 0);
        reducer->second = read_function_name(reader, 2);
    }
    declare_combine(reader, reducer);
}

static void read_hooks(parser *reader, mechanism *hooks)
{
    const token *name = advance(reader);
    hooks->name = look_up(name);
    if (!hooks->name || hooks->name->kind != SYMBOL_TYPEDEF || hooks->name->is_provided) {
        refuse(reader->source, name, "RQ_HOOKS needs the name of a typedef of your own");
    }
    require_complete(reader->source, name, hooks->name->type);
    hooks->first = read_function_name(reader, 2);
    hooks->second = read_function_name(reader, 2);
    expect(reader, ",");
    hooks->needs_barrier = is_true(read_constant(reader));
    hooks->name->mechanism = hooks;
    if (hooks->name->type->kind == TYPE_RECORD) {
        hooks->name->type->record->mechanism = hooks;
    }
}

bool read_mechanism(parser *reader)
{
    const token *first = reader->at;
    const bool sums = is(first, "RQ_ARRAY_SUM") && reader->scope == BUILT_IN_SCOPE;
    if (!sums && !is(first, "RQ_REDUCER") && !is(first, "RQ_HOOKS")) {
        return false;
    }
    mechanism *read = allocate(reader->run, sizeof *read);
    advance(reader);
    expect(reader, "(");
    if (sums) {
        read->sums = read_opaque_type(reader, read);
    } else {
        (is(first, "RQ_REDUCER") ? read_reducer : read_hooks)(reader, read);
    }
    expect(reader, ")");
    expect(reader, ";");
    return true;
}
