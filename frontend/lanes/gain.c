/* Finds the steps for which the lanes must take turns, and judges whether a round pays. */
#include "outline.h"

/* A lane's arrays may take this much, so that a round's stay in the first cache. */
#define MAX_ARRAY_BYTES 2048

typedef struct search {
    visitor walk;
    outline *shape;
    note *serial;
} search;

/* Whether an integer or a pointer is one more in each lane than in the one before. */
static bool is_consecutive(outline *shape, const expression *value)
{
    const expression *left = value->left;
    if (value->kind == EXPRESSION_CAST) {
        const bool keeps_unit =
            value->type->kind == TYPE_POINTER
                ? left->type->kind == TYPE_POINTER && !is_aggregate(left->type->target)
                : is_integer(value->type) && is_signed(left->type) && size_of(value->type) >= size_of(left->type);
        return keeps_unit && is_consecutive(shape, left);
    }
    if (value->kind != EXPRESSION_BINARY) {
        return local_of(value) == shape->lane;
    }
    if (!varies(shape, value->right)) {
        return adds_or_subtracts(value) && is_consecutive(shape, left);
    }
    return value->operation == OPERATION_ADD && !varies(shape, value->left) && is_consecutive(shape, value->right);
}

static bool is_scattered(outline *shape, const expression *place)
{
    if (local_of(place)) {
        return place->right && varies(shape, place->right);
    }
    if (place->kind == EXPRESSION_MEMBER || (place->kind == EXPRESSION_MINE && !is_scalar(place->type))) {
        return varies(shape, place->left);
    }
    if (place->kind != EXPRESSION_INDIRECT) {
        return false;
    }
    return is_scalar(place->type) ? !is_consecutive(shape, place->left) : varies(shape, place->left);
}

static const char *objection_to(outline *shape, const expression *seen)
{
    if (seen->kind == EXPRESSION_CALL) {
        const symbol *called = callee_of(seen);
        const call_form form =
            called->is_provided || called->function->is_never_inline ? form_of_call(shape, seen) : CALL_VECTOR;
        return form == CALL_SCALAR || form == CALL_ACTING
                   ? format(shape->source->run, "%s has no form for vectors",
                            feeds(seen) ? "this kind of sum or reducer" : called->name->text)
                   : NULL;
    }
    if (divides_integers(seen)) {
        return "vectors cannot divide integers by a variable";
    }
    return is_scattered(shape, seen) ? "neighbouring iterations do not touch neighbouring items here" : NULL;
}

static void search_expression(visitor *walk, expression *seen)
{
    const search *found = (search *)walk;
    const char *objection = found->serial->text ? NULL : objection_to(found->shape, seen);
    if (objection) {
        *found->serial = (note){seen->place, objection};
    }
}

bool is_innermost(const step *asked)
{
    do {
        asked = asked->parent;
    } while (asked && (asked->kind != STEP_LOOP || asked->is_short));
    return asked && !asked->holds_long_loop;
}

static void require_small_arrays(outline *shape)
{
    uint64_t bytes = 0;
    for (size_t k = 0; k < shape->locals.count; k++) {
        const local *next = shape->locals.items[k];
        const type *of = next->symbol->type;
        bytes += of->kind == TYPE_ARRAY && next->varies ? size_of(of) : 0;
        if (bytes > MAX_ARRAY_BYTES) {
            give_up(shape, next->symbol->place, "this array is too large to have one in each lane");
        }
    }
}

/* Finds what is serial in a step, and notes it in the outermost step that runs whole. */
static void find_serial(outline *shape, step *next)
{
    if (next->is_shared && !next->diverges) {
        return;
    }
    step *whole = next;
    while (!whole->parent->is_shared) {
        whole = whole->parent;
    }
    search found = {{.on_expression = search_expression}, shape, &whole->serial};
    visit_expression(&found.walk, next->value);
}

/*
 * Whether a loop's lanes part only at its test, which compares a counter that they share. If it may reassociate, a
 * compiler vectorises such a loop by itself, and leaves no lane idle.
 */
static bool is_uneven_count(const step *loop)
{
    const step *test = loop->body.count > 2 ? loop->body.items[loop->body.count - 3] : NULL;
    if (!test || test->kind != STEP_IF || !test->diverges ||
        !is_shared_assignment(loop->body.items[loop->body.count - 1])) {
        return false;
    }
    return !loop->body.items[loop->body.count - 2]->holds_divergence;
}

/* Whether it is like `if (t == 0) { loop }`, or `if (t != 0) continue;` outside the loops. */
static bool leaves_one_lane(outline *shape, const step *asked)
{
    expression *test = asked->value;
    if (asked->kind != STEP_IF || loop_around(asked)) {
        return false;
    }
    const bool picks = asked->holds_long_loop ? test->operation == OPERATION_EQUAL && asked->other.count == 0
                                              : test->operation == OPERATION_UNEQUAL && asked->is_escaped;
    return picks && is_consecutive(shape, test->left) && !varies(shape, test->right);
}

static void require_gain_of(outline *shape, const step *next)
{
    if (next->serial.text && (is_innermost(next) || !shape->root->holds_long_loop)) {
        give_up(shape, next->serial.place, next->serial.text);
    }
    if (shape->source->is_fast && next->kind == STEP_LOOP && !next->holds_long_loop && is_uneven_count(next)) {
        give_up(shape, next->place, "this loop's count differs between iterations");
    }
    if (shape->root->holds_long_loop && leaves_one_lane(shape, next)) {
        give_up(shape, next->place, "this leaves the work to one lane");
    }
}

void require_gain(outline *shape)
{
    for (size_t k = 0; k < shape->steps.count; k++) {
        step *next = shape->steps.items[k];
        find_serial(shape, next);
        for (step *outer = next->parent; outer && next->kind == STEP_LOOP && !next->is_short; outer = outer->parent) {
            outer->holds_long_loop = true;
        }
        for (step *outer = next; outer && next->diverges; outer = outer->parent) {
            outer->holds_divergence = true;
        }
    }
    for (size_t k = 0; k < shape->steps.count; k++) {
        require_gain_of(shape, shape->steps.items[k]);
    }
    if (!shape->root->holds_long_loop) {
        give_up(shape, NULL, NULL);
    }
    require_small_arrays(shape);
}
