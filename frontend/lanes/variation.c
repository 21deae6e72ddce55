/*
 * Finds what is the same in all the lanes that are running, and so is worked out once for a round.
 *
 * That covers a load from an address which is: no iteration may write what another reads. A variable is the same if it
 * gets only such values, and never while a lane that will go on to see it is waiting.
 */
#include "outline.h"

typedef struct search {
    visitor walk;
    outline *shape;
    bool varies, is_costly;
} search;

bool divides_integers(const expression *asked)
{
    const bool divides = asked->operation == OPERATION_DIVIDE || asked->operation == OPERATION_REMAINDER;
    if (!divides || !asked->right || !is_integer(asked->right->type)) {
        return false;
    }
    const expression *divisor = constant_under(asked->right);
    return !divisor || !is_integer(divisor->type) || (signed_wide)divisor->bits <= 0;
}

static void search_expression(visitor *walk, expression *seen)
{
    search *found = (search *)walk;
    const symbol *called = seen->kind == EXPRESSION_CALL ? callee_of(seen) : NULL;
    const call_form form = called && called->is_provided ? form_of_call(found->shape, seen) : CALL_VECTOR;
    found->varies |= (local_of(seen) && local_of(seen)->varies) || form >= CALL_FEED;
    found->is_costly |= seen->kind == EXPRESSION_INDIRECT || (local_of(seen) && seen->right) || form == CALL_SCALAR ||
                        divides_integers(seen);
}

static search look_at(outline *shape, expression *value)
{
    search found = {.walk.on_expression = search_expression, .shape = shape};
    visit_expression(&found.walk, value);
    return found;
}

bool varies(outline *shape, expression *value)
{
    return look_at(shape, value).varies;
}

local *assigned_by(const step *asked)
{
    return asked->kind == STEP_DO && asked->value->kind == EXPRESSION_ASSIGN ? local_of(asked->value->left) : NULL;
}

bool is_shared_assignment(const step *asked)
{
    return assigned_by(asked) && !assigned_by(asked)->varies;
}

/* ---- What varies and diverges ---- */

static bool diverges_between(const step *inner, const step *outer)
{
    for (inner = inner->parent; inner != outer; inner = inner->parent) {
        if (inner->diverges) {
            return true;
        }
    }
    return false;
}

/* Returns whether it found something new. */
static bool follow_step(outline *shape, step *next)
{
    local *assigned = assigned_by(next);
    if (assigned && !assigned->varies) {
        return assigned->varies = varies(shape, next->value) || diverges_between(next, assigned->scope);
    }
    if (next->kind == STEP_IF && !next->diverges) {
        return next->diverges = varies(shape, next->value);
    }
    if (next->kind != STEP_LEAVE || next->diverges || !diverges_between(next, next->target)) {
        return false;
    }
    for (step *left = next; left != next->target; left = left->parent) {
        left->is_escaped = true;
    }
    return next->diverges = next->target->diverges = true;
}

void find_variation(outline *shape)
{
    for (bool has_news = true; has_news;) {
        has_news = false;
        count_work(shape, shape->root->place);
        shape->work += shape->steps.count / 8;
        for (size_t k = 0; k < shape->steps.count; k++) {
            has_news |= follow_step(shape, shape->steps.items[k]);
        }
    }
}

/* ---- What runs once ---- */

void share(step *shared)
{
    for (; !shared->is_shared; shared = shared->parent) {
        shared->is_shared = true;
    }
}

step *take_out(outline *shape, expression *value)
{
    expression *kept = new_local_value(shape, value->place, value->type);
    step *made = add_step(shape, STEP_DO, value->place, NULL);
    made->value = new_expression(shape->source, EXPRESSION_ASSIGN, value->place, kept->type, kept,
                                 copy_expression(shape->source, value));
    *value = *kept;
    return made;
}

void for_each_operand(outline *shape, expression *value,
                      void (*look)(outline *shape, expression *operand, bool is_read))
{
    if (value->kind == EXPRESSION_CONDITIONAL) { /* Its ways only compute. */
        look(shape, value->condition, true);
        return;
    }
    if (value->left) {
        look(shape, value->left, value->kind != EXPRESSION_ASSIGN && value->kind != EXPRESSION_ADDRESS);
    }
    if (value->right) {
        look(shape, value->right, true);
    }
    for (size_t k = 0; value->kind == EXPRESSION_CALL && k < value->arguments->count; k++) {
        look(shape, value->arguments->items[k], true);
    }
}

/* A compiler vectorises no load that some lanes must skip, if its address is the same in all. */
static void take_out_loads(outline *shape, expression *value, bool is_read)
{
    const search found = look_at(shape, value);
    if (found.is_costly && is_read && !found.varies && is_scalar(value->type) && value->type->kind != TYPE_COMPLEX) {
        share(take_out(shape, value));
    } else if (found.is_costly) {
        for_each_operand(shape, value, take_out_loads);
    }
}

/* Any other step that does not vary may be repeated in each lane, if what is around it is. */
static bool must_be_shared(outline *shape, const step *asked)
{
    if (is_shared_assignment(asked)) {
        return assigned_by(asked)->scope != asked->parent || look_at(shape, asked->value).is_costly;
    }
    if (asked->kind == STEP_IF) {
        return !asked->diverges && look_at(shape, asked->value).is_costly;
    }
    return asked->kind == STEP_LOOP || (asked->kind == STEP_LEAVE && !asked->diverges);
}

static void share_in_list(outline *shape, step *parent, step_list *list)
{
    const step_list before = *list;
    *list = (step_list){0};
    for (size_t k = 0; k < before.count; k++) {
        step *next = before.items[k];
        go_to(shape, (position){parent, list});
        if (must_be_shared(shape, next)) {
            share(next);
        } else if (next->value) {
            take_out_loads(shape, next->value, next->kind == STEP_IF);
        }
        APPEND(shape->source->run, *list, next);
        share_in_list(shape, next, &next->body);
        share_in_list(shape, next, &next->other);
    }
}

void find_shared_steps(outline *shape)
{
    share_in_list(shape, shape->root, &shape->root->body);
    for (size_t k = 0; k < shape->steps.count; k++) {
        step *next = shape->steps.items[k];
        const bool is_the_same = next->kind == STEP_DO ? is_shared_assignment(next) : !next->diverges;
        next->is_shared |= is_the_same && next->parent->is_shared;
    }
}
