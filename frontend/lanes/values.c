/*
 * Copies expressions into an outline. Lowered code means the same in any order that C allows, so an assignment or a
 * call inside an expression may become steps before it.
 */
#include "outline.h"

static void require_plain(outline *shape, const expression *value)
{
    if ((value->type->qualifiers & QUALIFIER_VOLATILE) || value->is_atomic_read) {
        give_up(shape, value->place, "this access is volatile");
    }
    if (value->kind == EXPRESSION_NAME && value->symbol == shape->unbound) {
        give_up(shape, value->place, "this variable is named in its own first value");
    }
    if (value->type->kind == TYPE_COMPLEX) {
        give_up(shape, value->place, "lanes do not hold complex numbers");
    }
}

/* ---- What is not always evaluated ---- */

/* Copies `condition ? ways[0] : ways[1]`. It becomes steps, unless both ways only compute. */
static expression *copy_choice(outline *shape, const expression *value, expression *condition, expression *ways[2])
{
    unit *source = shape->source;
    condition = copy_value(shape, condition);
    const unsigned hazards = shape->hazards;
    step_list aside = {0};
    const position here = go_to(shape, (position){shape->parent, &aside});
    step *choice = add_step(shape, STEP_IF, value->place, small_constant(source, value->place, 0));
    const position branches[] = {{choice, &choice->body}, {choice, &choice->other}};
    for (int k = 0; k < 2; k++) {
        go_to(shape, branches[k]);
        ways[k] = copy_value(shape, ways[k]);
    }
    go_to(shape, here);
    if (shape->hazards == hazards && choice->body.count + choice->other.count == 0 && is_scalar(value->type)) {
        expression *made = new_expression(source, EXPRESSION_CONDITIONAL, value->place, value->type, ways[0], ways[1]);
        made->condition = condition;
        return made;
    }

    expression *result = value->type->kind == TYPE_VOID ? NULL : new_local_value(shape, value->place, value->type);
    choice->value = split_variables(shape, condition);
    APPEND(source->run, *shape->current, choice);
    for (int k = 0; k < 2 && result; k++) {
        go_to(shape, branches[k]);
        add_assignment(shape, value->place, result, ways[k]);
    }
    go_to(shape, here);
    return result;
}

static expression *copy_logic(outline *shape, const expression *value)
{
    unit *source = shape->source;
    const bool is_or = value->operation == OPERATION_OR;
    expression *truth =
        new_expression(source, EXPRESSION_CAST, value->place, basic_type(TYPE_BOOL), value->right, NULL);
    expression *ways[2];
    ways[is_or] = new_expression(source, EXPRESSION_CAST, value->place, value->type, truth, NULL);
    ways[!is_or] = small_constant(source, value->place, is_or);
    return copy_choice(shape, value, value->left, ways);
}

/* ---- Assignments and calls ---- */

/* Returns the assignment's value, if that `is_used`. */
static expression *copy_assignment(outline *shape, const expression *value, bool is_used)
{
    expression *right = copy_value(shape, value->right), *left = copy_value(shape, value->left);
    expression *result = is_used ? new_local_value(shape, value->place, value->type) : NULL;
    left = is_used ? pin_place(shape, left) : left;
    if (is_used && value->gives_old_value) {
        add_assignment(shape, value->place, result, left);
    }
    if (value->operation) {
        expression *update = new_expression(shape->source, EXPRESSION_ASSIGN, value->place, value->type, left, right);
        update->operation = value->operation;
        add_step(shape, STEP_DO, value->place, update);
    } else {
        add_assignment(shape, value->place, left, right);
    }
    if (is_used && !value->gives_old_value) {
        add_assignment(shape, value->place, result, left);
    }
    return result;
}

/* The variable of the iteration that a call sets to zeros, if it is a memset of a whole one. Otherwise NULL. */
static expression *cleared_by(const expression *call)
{
    const symbol *called = call->kind == EXPRESSION_CALL ? callee_of(call) : NULL;
    if (!called || !called->is_provided || !same(called->name->text, "memset")) {
        return NULL;
    }
    expression *const *given = call->arguments->items;
    const expression *start = given[0];
    while (start->kind == EXPRESSION_CAST && start->type->kind == TYPE_POINTER) {
        start = start->left;
    }
    const bool is_address = start->kind == EXPRESSION_ADDRESS || start->kind == EXPRESSION_DECAY;
    expression *whole = is_address && start->left->kind == EXPRESSION_NAME ? start->left->symbol->stand_in : NULL;
    const bool is_all = whole && given[2]->kind == EXPRESSION_CONSTANT && given[2]->bits == size_of(whole->type);
    return is_all && local_of(whole) && is_null_constant(given[1]) ? whole : NULL;
}

static expression *copy_call(outline *shape, const expression *value)
{
    unit *source = shape->source;
    const symbol *called = callee_of(value);
    if (!called) {
        give_up(shape, value->place, "this call goes through a pointer");
    }
    if (called->function->role == ROLE_PRINT || called->function->role == ROLE_FENCE) {
        give_up(shape, value->place, "an iteration that prints or has a fence runs whole");
    }
    if (called->function->role == ROLE_ATOMIC && loop_around(shape->parent)) {
        give_up(shape, value->place, "with an atomic in a loop, one lane might wait for another");
    }
    expression_list arguments = {0};
    for (size_t k = 0; k < value->arguments->count; k++) {
        expression *passed = copy_value(shape, value->arguments->items[k]);
        APPEND(source->run, arguments, passed);
    }
    expression *made = copy_expression(source, value);
    const call_form form = form_of_call(shape, made);
    if (form == CALL_INLINED) {
        return copy_function(shape, value->place, called, arguments);
    }
    shape->hazards += form != CALL_VECTOR;
    made->arguments = duplicate(source->run, &arguments, sizeof arguments);
    if (value->type->kind == TYPE_VOID) {
        add_step(shape, STEP_DO, value->place, made);
        return NULL;
    }
    if (form != CALL_ACTING && is_scalar(value->type)) {
        return made;
    }
    if (!is_scalar(value->type)) {
        give_up(shape, value->place, "this built-in gives a struct");
    }
    expression *result = new_local_value(shape, value->place, value->type);
    add_assignment(shape, value->place, result, made);
    return result;
}

/* ---- Any expression ---- */

static expression *copy_operands(outline *shape, const expression *value)
{
    expression *made = copy_expression(shape->source, value);
    made->left = value->left ? copy_value(shape, value->left) : NULL;
    made->right = value->right ? copy_value(shape, value->right) : NULL;
    shape->hazards += value->kind == EXPRESSION_INDIRECT || divides_integers(made);
    return made;
}

/* A compiler cannot tell that `(int)i` rises by one from lane to lane, unless the sum comes after the conversion. */
static expression *keep_consecutive(outline *shape, expression *conversion)
{
    unit *source = shape->source;
    const expression *sum = conversion->left;
    const bool narrows_index = conversion->type->kind == TYPE_INT && sum && sum->kind == EXPRESSION_BINARY &&
                               sum->left->kind == EXPRESSION_NAME && sum->left->symbol == shape->first;
    if (!narrows_index) {
        return conversion;
    }
    shape->needs_small_indices = true;
    return binary(source, sum->place, OPERATION_ADD, convert(source, sum->left, conversion->type),
                  name_of(source, sum->place, shape->lane->symbol));
}

expression *copy_value(outline *shape, expression *value)
{
    count_work(shape, value->place);
    require_plain(shape, value);
    switch (value->kind) {
    case EXPRESSION_NAME:
        return value->symbol->stand_in ? value->symbol->stand_in : value;
    case EXPRESSION_LITERAL: {
        expression *made = new_local_value(shape, value->place, value->type);
        copy_initializer(shape, made, value->symbol->initial);
        return made;
    }
    case EXPRESSION_CAST:
        if (value->type->kind == TYPE_VOID) {
            copy_action(shape, value->left);
            return NULL;
        }
        return keep_consecutive(shape, copy_operands(shape, value));
    case EXPRESSION_BINARY:
        return value->operation >= OPERATION_AND ? copy_logic(shape, value) : copy_operands(shape, value);
    case EXPRESSION_ASSIGN:
        return copy_assignment(shape, value, true);
    case EXPRESSION_CONDITIONAL:
        return copy_choice(shape, value, value->condition, (expression *[]){value->left, value->right});
    case EXPRESSION_COMMA:
        copy_action(shape, value->left);
        return copy_value(shape, value->right);
    case EXPRESSION_CALL:
        return copy_call(shape, value);
    default:
        return copy_operands(shape, value);
    }
}

void copy_action(outline *shape, expression *action)
{
    if (action && cleared_by(action)) {
        copy_initializer(shape, cleared_by(action), NULL);
    } else if (action && action->kind == EXPRESSION_ASSIGN) {
        copy_assignment(shape, action, false);
    } else if (action && action->kind == EXPRESSION_COMMA) {
        copy_action(shape, action->left);
        copy_action(shape, action->right);
    } else if (action) {
        copy_value(shape, action);
    }
}
