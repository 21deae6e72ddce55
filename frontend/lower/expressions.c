/* Lowers values. */
#include "lower.h"

/* What a void expression leaves once its statements are emitted. */
static expression *nothing(lowerer *state, const token *place)
{
    return new_expression(state->source, EXPRESSION_CAST, place, basic_type(TYPE_VOID),
                          small_constant(state->source, place, 0), NULL);
}

static expression *with_operands(lowerer *state, const expression *original, expression *left, expression *right)
{
    expression *made = new_expression(state->source, original->kind, original->place, original->type, left, right);
    made->operation = original->operation;
    made->gives_old_value = original->gives_old_value;
    return made;
}

static expression *lower_cast(lowerer *state, expression *value)
{
    const type *from = value->left->type, *to = value->type;
    if (to->kind == TYPE_VOID) {
        emit(state, lower_value(state, value->left));
        return nothing(state, value->place);
    }
    if (from->kind == TYPE_COMPLEX || to->kind == TYPE_COMPLEX) {
        return lower_complex(state, value);
    }
    expression *operand = lower_value(state, value->left);
    const type *integer = from->kind == TYPE_POINTER ? to : from;
    if ((from->kind == TYPE_POINTER) != (to->kind == TYPE_POINTER) && size_of(integer) != 8 && to->kind != TYPE_BOOL) {
        operand = new_expression(state->source, EXPRESSION_CAST, value->place, basic_type(TYPE_LONG), operand, NULL);
    }
    return to->kind == TYPE_RECORD ? operand : with_operands(state, value, operand, NULL);
}

/* ---- What is not always evaluated ---- */

/* A block of `before` and then the use of a lowered value. */
static statement *branch_block(lowerer *state, statement_list before, expression *result, expression *value)
{
    statement_list *outer = state->current;
    state->current = &before;
    if (result) {
        emit_assignment(state, result, value);
    } else {
        emit(state, value);
    }
    state->current = outer;
    return new_block(state->source, value->place, before);
}

/* Lowers `condition ? left : right`, which `value` is or, as && and || are, amounts to. */
static expression *choose(lowerer *state, const expression *value, expression *condition, expression *left,
                          expression *right)
{
    statement_list before_left = {0}, before_right = {0};
    condition = lower_value(state, condition);
    left = lower_apart(state, left, &before_left);
    right = lower_apart(state, right, &before_right);
    if (!before_left.first && !before_right.first && value->kind == EXPRESSION_BINARY) {
        return with_operands(state, value, condition, value->operation == OPERATION_AND ? left : right);
    }
    if (!before_left.first && !before_right.first) {
        expression *made = with_operands(state, value, left, right);
        made->condition = condition;
        return made;
    }
    expression *result = result_variable(state, value);
    if (value->kind == EXPRESSION_BINARY) {
        left = cast(state->source, value->place, basic_type(TYPE_BOOL), left);
        right = cast(state->source, value->place, basic_type(TYPE_BOOL), right);
    }
    statement *choice = new_statement(state->source, STATEMENT_IF, value->place, condition);
    choice->body = branch_block(state, before_left, result, left);
    choice->other = branch_block(state, before_right, result, right);
    add_statement(state->current, choice);
    return result ? result : nothing(state, value->place);
}

static bool is_zero(unit *source, expression *value)
{
    const expression *known = value->height < 4 ? fold_fully(source, value) : value;
    return known->kind == EXPRESSION_CONSTANT && !is_true(known);
}

static expression *lower_binary(lowerer *state, expression *value)
{
    if (value->operation == OPERATION_AND) {
        return choose(state, value, value->left, value->right, small_constant(state->source, value->place, 0));
    }
    if (value->operation == OPERATION_OR) {
        return choose(state, value, value->left, small_constant(state->source, value->place, 1), value->right);
    }
    if (value->left->type->kind == TYPE_COMPLEX || value->right->type->kind == TYPE_COMPLEX) {
        return lower_complex(state, value);
    }
    if (has_odd_stride(value->left->type) && value->operation <= OPERATION_SUBTRACT) {
        return lower_pointer_arithmetic(state, value);
    }
    expression *operands[2];
    lower_operands(state, value, operands);
    for (int k = 0; k < 2 && is_floating(value->type) && adds_or_subtracts(value); k++) {
        /* gcc takes `0.0 - (double)i` for `-(double)i`, and so on, unless a variable is in between. */
        if (state->current && is_zero(state->source, operands[k]) && !is_lvalue(operands[!k]) &&
            operands[!k]->kind != EXPRESSION_CONSTANT) {
            operands[!k] = copy_to_variable(state, operands[!k]);
        }
    }
    return with_operands(state, value, operands[0], operands[1]);
}

static expression *lower_statements(lowerer *state, const expression *value)
{
    expression *result = result_variable(state, value);
    statement *block = lower_block(state, value->body, result);
    add_statement(state->current, block);
    return result ? result : nothing(state, value->place);
}

/* ---- Assignments and calls ---- */

/* Whether `left op= right` must be written out as `left = left op right`. */
static bool needs_writing_out(const lowerer *state, const expression *update)
{
    const expression *left = update->left;
    const bool is_floating_sum =
        adds_or_subtracts(update) && (is_floating(left->type) || is_floating(update->right->type));
    const bool needs_sign = is_floating(update->right->type) || update->operation == OPERATION_DIVIDE ||
                            update->operation == OPERATION_REMAINDER || update->operation == OPERATION_SHIFT_RIGHT;
    const bool gets_rewritten = is_wide(left->type) || is_wide(update->right->type) ||
                                update->operation == OPERATION_DIVIDE ||
                                (update->operation == OPERATION_SUBTRACT && is_integer(left->type));
    return (state->source->is_for_opencl && gets_rewritten) || (left->type->kind == TYPE_CHAR && needs_sign) ||
           (state->source->is_fast && multiplies_by_zero(update)) ||
           (is_floating_sum && state->function && state->function->function->spells_fusing) ||
           left->type->kind == TYPE_BOOL || left->type->kind == TYPE_COMPLEX ||
           update->right->type->kind == TYPE_COMPLEX || has_odd_stride(left->type) || is_bit_field(left);
}

static expression *lower_assignment(lowerer *state, const expression *value)
{
    unit *source = state->source;
    const bool takes_result =
        !value->operation && value->left->kind == EXPRESSION_NAME && value->right->kind == EXPRESSION_CALL;
    expression *right = lower_value(state, value->right);
    if (is_volatile_struct(value->left->type)) {
        return assign_volatile_struct(state, value, right);
    }
    if (acts(value->left) || (acts(right) && !takes_result)) {
        right = settle(state, right);
    }
    expression *left = lower_object(state, value->left);
    if (!value->operation || !needs_writing_out(state, value)) {
        return with_operands(state, value, left, right);
    }

    left = settle_place(state, left);
    expression *old = value_of(source, left);
    old = value->gives_old_value ? copy_to_variable(state, old) : old;
    expression *update = lower_value(state, assign(source, value->place, OPERATION_NONE, left,
                                                   binary(source, value->place, value->operation, old, right)));
    if (!value->gives_old_value) {
        return update;
    }
    emit(state, update);
    return convert(source, old, value->type);
}

/* The type that a pointer to a function with no prototype must have, to take these arguments. */
static const type *prototype_for(context *run, const expression *call)
{
    signature *takes = allocate(run, sizeof *takes);
    takes->is_prototype = true;
    for (size_t k = 0; k < call->arguments->count; k++) {
        APPEND(run, takes->parameters,
               duplicate(run, &(symbol){.type = call->arguments->items[k]->type}, sizeof(symbol)));
    }
    type *called = derive(run, TYPE_FUNCTION, call->type);
    called->signature = takes;
    return derive(run, TYPE_POINTER, called);
}

static expression *lower_call(lowerer *state, const expression *value)
{
    unit *source = state->source;
    expression_list operands = {0};
    expression *callee = value->left;
    if (!callee_of(value) && !callee->type->target->signature->is_prototype) {
        callee = cast(source, value->place, prototype_for(source->run, value), callee);
    }
    APPEND(source->run, operands, callee);
    for (size_t k = 0; k < value->arguments->count; k++) {
        APPEND(source->run, operands, value->arguments->items[k]);
    }
    lower_in_order(state, operands.items, operands.count);
    const signature *takes =
        callee->type->kind == TYPE_POINTER ? callee->type->target->signature : callee->type->signature;
    if (takes->is_variadic && !(callee_of(value) && callee_of(value)->is_provided)) {
        for (size_t k = 1 + takes->parameters.count; k < operands.count; k++) {
            emit(state, operands.items[k]); /* With no va_list, the function cannot read it. */
        }
        operands.count = 1 + takes->parameters.count;
    }

    expression *made = with_operands(state, value, operands.items[0], NULL);
    made->arguments =
        duplicate(source->run, &(expression_list){operands.items + 1, operands.count - 1, 0}, sizeof operands);
    for (size_t k = 1; k < operands.count; k++) {
        adopt(source, made, operands.items[k]);
    }
    if (source->is_for_opencl && (!callee_of(made) || takes_thread(callee_of(made)))) {
        expression *result = emit_lone_call(state, made);
        return result ? result : nothing(state, value->place);
    }
    return made;
}

/* ---- Any value ---- */

static expression *lower_by_kind(lowerer *state, expression *value)
{
    switch (value->kind) {
    case EXPRESSION_CONSTANT:
        return value;
    case EXPRESSION_ADDRESS:
    case EXPRESSION_DECAY:
        return lower_address(state, value);
    case EXPRESSION_CAST:
        return lower_cast(state, value);
    case EXPRESSION_UNARY:
        return value->type->kind == TYPE_COMPLEX ? lower_complex(state, value)
                                                 : with_operands(state, value, lower_value(state, value->left), NULL);
    case EXPRESSION_BINARY:
    case EXPRESSION_COMPLEX:
        return lower_binary(state, value);
    case EXPRESSION_ASSIGN:
        return lower_assignment(state, value);
    case EXPRESSION_CONDITIONAL:
        return choose(state, value, value->condition, value->left, value->right);
    case EXPRESSION_COMMA:
        emit(state, lower_value(state, value->left));
        return lower_value(state, value->right);
    case EXPRESSION_CALL:
        return lower_call(state, value);
    case EXPRESSION_STATEMENTS:
        return lower_statements(state, value);
    default:
        return lower_object(state, value);
    }
}

expression *lower_value(lowerer *state, expression *value)
{
    if (value->is_lowered) {
        return value;
    }
    expression *made = lower_by_kind(state, value);
    made->is_lowered = true;
    return made;
}
