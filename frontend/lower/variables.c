/* Lowers declarations and compound literals. */
#include "lower.h"

/* An object with more bytes than this for each value in its initializer is mostly zeros. */
#define SPARSE_BYTES 256

/* Lowers an initializer's values in place, in the order in which they were written. */
static void lower_values(lowerer *state, initializer *given)
{
    bool any_acts = false;
    for (size_t k = 0; k < given->values.count; k++) {
        any_acts |= acts(given->values.items[k]->value);
    }
    for (size_t k = 0; k < given->values.count; k++) {
        initializer *next = given->values.items[k];
        next->value = lower_value(state, next->value);
        next->value = any_acts ? settle(state, next->value) : next->value;
    }
    given->value = given->value ? lower_value(state, given->value) : NULL;
}

/* ---- Initializers as statements ---- */

static void assign_parts(lowerer *state, expression *place, const initializer *given)
{
    unit *source = state->source;
    if (given->value) {
        emit(state, lower_value(state, assign(source, given->value->place, OPERATION_NONE, place, given->value)));
    }
    for (size_t k = 0; k < given->parts.count; k++) {
        const initializer *part = given->parts.items[k];
        if (part && !(part->value && is_null_constant(part->value))) {
            expression *inner = part_of(source, place, k);
            inner->type = without(source->run, inner->type, QUALIFIER_CONST); /* No member is printed with it. */
            assign_parts(state, inner, part);
        }
    }
}

/* Gives a variable that was declared with no value the lowered one that it had. */
static void fill(lowerer *state, symbol *variable, const initializer *given)
{
    unit *source = state->source;
    const token *at = variable->place;
    if (!given->value) {
        expression *address = address_of(source, at, name_of(source, at, variable)),
                   *size = size_expression(source, at, variable->type);
        emit(state, lower_value(state, call_built_in(source, at, "memset", address, small_constant(source, at, 0), size,
                                                     NULL)));
    }
    assign_parts(state, name_of(source, at, variable), given);
}

/* Takes a variable's initializer away, and the `const` that would keep it from getting its value. */
static initializer *take_initializer(lowerer *state, symbol *variable)
{
    initializer *given = variable->initial;
    variable->initial = NULL;
    variable->type = without(state->source->run, variable->type, QUALIFIER_CONST);
    return given;
}

/* ---- Declarations ---- */

static bool is_constant_table(const symbol *variable)
{
    const initializer *given = variable->initial;
    bool is_constant = item_type(variable->type)->qualifiers == QUALIFIER_CONST && !given->value;
    for (size_t k = 0; k < given->values.count; k++) {
        is_constant &= given->values.items[k]->value->kind == EXPRESSION_CONSTANT;
    }
    return is_constant && variable->type->kind == TYPE_ARRAY && !holds_pointer(variable->type);
}

/* A device's compiler takes minutes over the zeros in `int a[50000] = {[49999] = 1}`, once they are written out. */
static bool is_sparse(const symbol *variable)
{
    return !variable->initial->value && size_of(variable->type) / SPARSE_BYTES > variable->initial->values.count + 16;
}

/* Compilers may leave the rest of a union as it was, where programs count on zeros. OpenCL has no bit-fields. */
static bool takes_braces(const lowerer *state, const type *of)
{
    return !holds_union(of) && !(state->source->is_for_opencl && holds_bit_field(of));
}

void lower_static(lowerer *state, symbol *variable)
{
    if (!variable->initial) {
        variable->initial = allocate(state->source->run, sizeof *variable->initial);
    }
    lower_values(state, variable->initial);
}

/* A CPU's OpenCL runtime lays the variables of a block's threads side by side, and forgets their alignment. */
static bool needs_aligning(const lowerer *state, const symbol *variable)
{
    const uint32_t natural = natural_alignment(variable->type);
    return state->source->is_for_opencl && !variable->is_static && !variable->is_private &&
           (natural > 16 || variable->alignment > natural || alignment_of(variable->type) > natural);
}

/* Declares bytes enough to find an aligned place in, which then stands in for the variable. */
static void lower_aligned_declaration(lowerer *state, symbol *variable)
{
    unit *source = state->source;
    const token *at = variable->place;
    const uint32_t alignment =
        variable->alignment > alignment_of(variable->type) ? variable->alignment : alignment_of(variable->type);
    const type *bytes = array_of(source->run, basic_type(TYPE_CHAR), size_of(variable->type) + alignment);
    expression *room = declare_in(state, state->current, new_variable(source, "rq_room", at, bytes));
    initializer *given = take_initializer(state, variable);
    variable->stand_in =
        indirect(source, at,
                 cast(source, at, derive(source->run, TYPE_POINTER, variable->type),
                      call_provided(source, at, derive(source->run, TYPE_POINTER, basic_type(TYPE_VOID)), "rq_align",
                                    room, small_constant(source, at, (int)alignment), NULL)));
    variable->stand_in->is_lowered = true;
    if (given) {
        lower_values(state, given);
        fill(state, variable, given);
    }
}

void lower_declaration(lowerer *state, symbol *variable)
{
    if (needs_aligning(state, variable)) {
        lower_aligned_declaration(state, variable);
        return;
    }
    statement_list *const outer = state->current, before = {0};
    bool needs_statements = false;
    if (variable->is_static) {
        lower_static(state, variable);
    } else if (!variable->initial) {
        take_initializer(state, variable);
    } else {
        state->current = &before;
        lower_values(state, variable->initial);
        state->current = outer;
        needs_statements = before.first || state->function->function->has_jumps || is_sparse(variable) ||
                           (!variable->initial->value && !takes_braces(state, variable->type));
    }

    declare_in(state, outer, variable);
    if (needs_statements && !before.first && is_constant_table(variable)) {
        variable->is_static = true;
    } else if (needs_statements) {
        const initializer *given = take_initializer(state, variable);
        add_statements(outer, before);
        fill(state, variable, given);
    }
}

expression *lower_literal(lowerer *state, expression *literal)
{
    symbol *variable = literal->symbol;
    const type *of = variable->type;
    lower_values(state, variable->initial);
    if (!variable->may_change && variable->initial->value) {
        return variable->initial->value;
    }
    if (!variable->may_change && of->kind == TYPE_RECORD && of->record->depth == 0 && takes_braces(state, of) &&
        !of->qualifiers) {
        return copy_expression(state->source, literal);
    }
    const initializer *given = take_initializer(state, variable);
    for (size_t k = 0; k < given->values.count; k++) { /* After a jump back, they may read the object itself. */
        given->values.items[k]->value = settle(state, given->values.items[k]->value);
    }
    expression *name = declare_in(state, state->block, variable);
    fill(state, variable, given);
    return name;
}

expression *string_as_variable(lowerer *state, const expression *string)
{
    unit *source = state->source;
    symbol *variable = new_variable(source, "rq_string", string->place, string->type);
    variable->is_static = true;
    variable->scope = FILE_SCOPE;
    variable->initial = allocate(source->run, sizeof *variable->initial);
    for (size_t k = 0; k < string->type->length; k++) {
        APPEND(source->run, variable->initial->parts,
               single_value(source, integer_constant(source, string->place, string->type->target, string->units[k])));
    }
    APPEND(source->run, source->statics, variable);
    return name_of(source, string->place, variable);
}
