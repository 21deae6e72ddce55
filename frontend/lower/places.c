/* Lowers the expressions that stand for objects, and the pointers to them. */
#include "lower.h"

bool is_flattened(const type *of)
{
    return of->kind == TYPE_ARRAY && (has_run_time_size(of) || size_of(of) == 0);
}

/* A cast, an address or an indirection of what is lowered already. */
static expression *lowered(lowerer *state, expression_kind kind, const type *of, expression *operand)
{
    expression *made = new_expression(state->source, kind, operand->place, of, operand, NULL);
    made->is_lowered = true;
    return made;
}

static const type *pointer_to(const lowerer *state, const type *target)
{
    return derive(state->source->run, TYPE_POINTER, target);
}

/* What a lowered pointer points to, taken for an object of that type. */
static expression *pointed_to_as(lowerer *state, expression *pointer, const type *of)
{
    return lowered(state, EXPRESSION_INDIRECT, of, lowered(state, EXPRESSION_CAST, pointer_to(state, of), pointer));
}

static expression *lowered_address(lowerer *state, expression *place)
{
    return lowered(state, EXPRESSION_ADDRESS, pointer_to(state, place->type), place);
}

/* ---- Places that may be misaligned, or may alias others ---- */

static bool is_misaligned(const type *of)
{
    return of->alignment && of->alignment < natural_alignment(of);
}

/* A struct with one member of that type. Only as a struct's does every device's compiler heed those attributes. */
static const type *loose_struct(lowerer *state, const token *place, const type *of)
{
    context *run = state->source->run;
    for (size_t k = 0; k < state->loose.count; k++) {
        const member *held = &state->loose.items[k]->record->members.items[0];
        if (of->kind != TYPE_POINTER && are_compatible(held->type, of) && held->is_packed == is_misaligned(of)) {
            return state->loose.items[k];
        }
    }
    type *plain = copy_type(run, of);
    plain->qualifiers = plain->alignment = 0;
    record *holder = allocate(run, sizeof *holder);
    *holder = (record){.name = word_for(state->source, "rq_loose"), .place = place, .alignment = 1, .may_alias = true};
    APPEND(run, holder->members,
           ((member){word_for(state->source, "value"), place, plain, .is_packed = is_misaligned(of)}));
    lay_out_record(holder, 0, false);
    APPEND(run, state->loose, copy_type(run, &(type){.kind = TYPE_RECORD, .weight = 1, .record = holder}));
    return state->loose.items[state->loose.count - 1];
}

static expression *lower_indirection(lowerer *state, const expression *place)
{
    unit *source = state->source;
    const type *of = place->type;
    expression *pointer = lower_value(state, place->left);
    if (of->kind == TYPE_ARRAY || !is_complete(of) || !(is_misaligned(of) || of->may_alias)) {
        expression *made = new_expression(source, EXPRESSION_INDIRECT, place->place, of, pointer, NULL);
        made->is_atomic_read = place->is_atomic_read;
        return made;
    }
    const type *loose =
        qualified(source->run, loose_struct(state, place->place, of), of->qualifiers & QUALIFIER_VOLATILE);
    return member_of(source, place->place, pointed_to_as(state, pointer, loose), &loose->record->members.items[0]);
}

/* ---- Places ---- */

static expression *lower_place(lowerer *state, expression *place);

static expression *lower_member(lowerer *state, const expression *place)
{
    unit *source = state->source;
    const member *chosen = place->member;
    expression *whole = lower_place(state, place->left);
    if (whole->kind == EXPRESSION_COMPLEX && !acts(whole)) {
        return chosen->offset ? whole->right : whole->left;
    }
    const bool needs_address = is_aggregate(chosen->type) || (chosen->is_bit_field && source->is_for_opencl);
    if ((!is_lvalue(whole) || whole->kind == EXPRESSION_LITERAL) && needs_address) {
        whole = copy_to_variable(state, whole);
    }
    if (!is_printed_member(chosen)) {
        expression *bytes =
            lowered(state, EXPRESSION_CAST, pointer_to(state, basic_type(TYPE_CHAR)), lowered_address(state, whole));
        expression *offset = integer_constant(source, place->place, basic_type(TYPE_LONG), chosen->offset);
        return pointed_to_as(state, binary(source, place->place, OPERATION_ADD, bytes, offset), place->type);
    }
    expression *made = copy_expression(source, place);
    made->left = whole;
    if (!is_volatile_struct(item_type(chosen->type))) {
        return made;
    }
    made->type = without(source->run, made->type, QUALIFIER_VOLATILE); /* C++ could not copy a struct that said so. */
    return pointed_to_as(state, lowered_address(state, made), place->type);
}

static expression *lower_place(lowerer *state, expression *place)
{
    expression *made = place;
    if (place->is_lowered) {
        return place;
    }
    switch (place->kind) {
    case EXPRESSION_NAME:
        if (place->symbol->is_temporary) {
            place->symbol->is_temporary = false;
            declare_in(state, &state->temporaries, place->symbol);
        }
        if (place->symbol->stand_in) {
            return place->symbol->stand_in;
        }
        if (place->symbol->storage) {
            made = copy_expression(state->source, place);
            made->type = qualified(state->source->run, place->symbol->storage, QUALIFIER_CONST);
            return pointed_to_as(state, lowered_address(state, made), place->type);
        }
        return place;
    case EXPRESSION_MINE: /* Its thread is a variable or a constant, so there is nothing in it to lower. */
        return place;
    case EXPRESSION_STRING:
        return string_as_variable(state, place);
    case EXPRESSION_LITERAL:
        made = lower_literal(state, place);
        break;
    case EXPRESSION_MEMBER:
        made = lower_member(state, place);
        break;
    case EXPRESSION_INDIRECT:
        made = lower_indirection(state, place);
        break;
    default:
        return lower_value(state, place);
    }
    made->is_lowered = true;
    return made;
}

/* ---- Volatile structs, which C++ cannot copy ---- */

static void copy_volatile(lowerer *state, expression *to, expression *from)
{
    unit *source = state->source;
    const token *at = from->place;
    const uint32_t one = alignment_of(to->type), other = alignment_of(from->type);
    expression *alignment = small_constant(source, at, (int)(one < other ? one : other));
    emit(state, lower_value(state, call_built_in(source, at, "rq_copy_volatile", lowered_address(state, to),
                                                 lowered_address(state, from), size_expression(source, at, to->type),
                                                 alignment, NULL)));
}

static expression *read_volatile_struct(lowerer *state, expression *place)
{
    const type *of = without(state->source->run, place->type, ALL_QUALIFIERS);
    expression *copy = declare_in(state, state->current, new_variable(state->source, "rq_value", place->place, of));
    copy_volatile(state, copy, place);
    return copy;
}

expression *assign_volatile_struct(lowerer *state, const expression *value, expression *right)
{
    unit *source = state->source;
    right = settle(state, right);
    expression *place = settle_place(state, lower_place(state, value->left)), *old = NULL;
    if (value->operation) {
        old = read_volatile_struct(state, place);
        right = convert(source, binary(source, value->place, value->operation, old, right), old->type);
    }
    expression *copy = copy_to_variable(state, lower_value(state, right));
    copy_volatile(state, place, copy);
    return value->gives_old_value ? old : copy;
}

expression *lower_object(lowerer *state, expression *place)
{
    place = lower_place(state, place);
    const type *of = place->type;
    if (place->kind == EXPRESSION_INDIRECT && (!is_complete(of) || of->kind == TYPE_ARRAY)) {
        return lowered(state, EXPRESSION_CAST, basic_type(TYPE_VOID), place->left); /* There is nothing to read. */
    }
    return is_volatile_struct(of) && is_lvalue(place) ? read_volatile_struct(state, place) : place;
}

expression *settle_place(lowerer *state, expression *place)
{
    if (place->kind != EXPRESSION_MEMBER && place->kind != EXPRESSION_INDIRECT) {
        return place;
    }
    expression *made = copy_expression(state->source, place);
    made->left = place->kind == EXPRESSION_MEMBER ? settle_place(state, place->left) : settle(state, place->left);
    return made;
}

/* ---- Pointers ---- */

expression *lower_address(lowerer *state, expression *address)
{
    const bool decays = address->kind == EXPRESSION_DECAY;
    expression *place = address->left;
    /* OpenCL's string literals are in a memory that no plain pointer reaches. */
    if (!decays || place->kind != EXPRESSION_STRING || place->type->target->kind != TYPE_CHAR ||
        state->source->is_for_opencl) {
        place = lower_place(state, place);
    }
    if (place->kind == EXPRESSION_INDIRECT && (!decays || is_flattened(place->type))) {
        return lowered(state, EXPRESSION_CAST, address->type, place->left);
    }

    /* As it is printed, a string or a static variable is const, and a name has the type that it got last. */
    const type *printed = place->kind == EXPRESSION_NAME ? place->symbol->type : place->type;
    if (place->kind == EXPRESSION_STRING || (variable_under(place) && variable_under(place)->is_static)) {
        printed = qualified(state->source->run, printed, QUALIFIER_CONST);
    }
    expression *made = lowered(state, address->kind, pointer_to(state, decays ? printed->target : printed), place);
    return lowered(state, EXPRESSION_CAST, address->type, made);
}

bool has_odd_stride(const type *pointer)
{
    return pointer->kind == TYPE_POINTER && (!is_complete(pointer->target) || is_flattened(pointer->target));
}

expression *lower_pointer_arithmetic(lowerer *state, expression *value)
{
    unit *source = state->source;
    const token *at = value->place;
    const type *item = value->left->type->target, *count_type = basic_type(TYPE_LONG);
    expression *stride = NULL;
    for (; is_flattened(item); item = item->target) {
        expression *length = item->length_variable ? name_of(source, at, item->length_variable)
                                                   : integer_constant(source, at, count_type, item->length);
        stride = stride ? binary(source, at, OPERATION_MULTIPLY, stride, length) : length;
    }
    const type *plain = pointer_to(state, is_complete(item) ? item : basic_type(TYPE_CHAR));
    expression *operands[2];
    lower_operands(state, value, operands);
    expression *left = cast(source, at, plain, operands[0]);
    if (value->type->kind != TYPE_POINTER) {
        expression *items = binary(source, at, OPERATION_SUBTRACT, left, cast(source, at, plain, operands[1]));
        return lower_value(state, stride ? binary(source, at, OPERATION_DIVIDE, items, stride) : items);
    }
    expression *items =
        stride ? binary(source, at, OPERATION_MULTIPLY, convert(source, operands[1], count_type), stride) : operands[1];
    return lower_value(state, cast(source, at, value->type, binary(source, at, value->operation, left, items)));
}
