/* Finds the steps for which the lanes must take turns, and judges whether a round pays. */
#include "outline.h"

/* A lane's arrays may take this much, so that a round's stay in the first cache. */
#define MAX_ARRAY_BYTES 2048

/* In additions: what a round must save for each access that its lanes make in turn, and what some things save. */
#define SCATTERED_COST 4U
#define UNEVEN_SCATTERED_COST 6U /* In a loop that some lanes leave early. */
#define QUOTIENT_COST 4U
#define CALL_COST 8U

/* What some steps hold. */
typedef struct tally {
    visitor walk;
    outline *shape;
    const step *current;
    note scattered, obstacle; /* The first scattered access, and the first of all else that is serial. */
    unsigned accesses, cost, arithmetic, divisions_saved;
} tally;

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
    return divides_integers(seen) ? "vectors cannot divide integers by a variable" : NULL;
}

static void count_expression(visitor *walk, expression *seen)
{
    tally *sum = (tally *)walk;
    if (!sum->obstacle.text) {
        sum->obstacle = (note){seen->place, objection_to(sum->shape, seen)};
    }
    const expression *whole = sum->current->value;
    const bool is_stored = whole->kind == EXPRESSION_ASSIGN && whole->left == seen;
    if (is_scattered(sum->shape, seen) && (is_stored || !is_plain_gather(sum->shape, sum->current, seen))) {
        const note here = {seen->place, "neighbouring iterations do not touch neighbouring items here"};
        sum->scattered = sum->scattered.text ? sum->scattered : here;
        sum->accesses += is_scalar(seen->type);
    } else if (is_floating(seen->type) && seen->kind == EXPRESSION_CALL) {
        sum->arithmetic += CALL_COST;
    } else if (is_floating(seen->type) && seen->operation != OPERATION_NONE) {
        sum->arithmetic += seen->operation == OPERATION_DIVIDE ? QUOTIENT_COST : 1;
    }
}

static void count_step(tally *sum, const step *counted)
{
    sum->divisions_saved += counted->divisions_saved;
    if (!counted->is_shared || counted->diverges) {
        sum->current = counted;
        visit_expression(&sum->walk, counted->value);
    }
    for (size_t k = 0; !counted->is_shared && k < counted->body.count + counted->other.count; k++) {
        count_step(sum,
                   k < counted->body.count ? counted->body.items[k] : counted->other.items[k - counted->body.count]);
    }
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

/* Notes what is serial in a step whose parent is shared, and adds it to `total` if the time goes there. */
static void weigh_step(outline *shape, step *next, tally *total)
{
    tally own = {{.on_expression = count_expression}, .shape = shape};
    count_step(&own, next);
    next->serial = own.obstacle.text ? own.obstacle : own.scattered;
    if (!is_innermost(next) && shape->root->holds_long_loop) {
        return;
    }
    if (own.obstacle.text || (own.scattered.text && own.arithmetic > 0)) {
        give_up(shape, next->serial.place, next->serial.text);
    }
    total->scattered = total->scattered.text ? total->scattered : own.scattered;
    const bool is_uneven = loop_around(next) && loop_around(next)->is_escaped;
    const unsigned accesses = own.accesses > 0 ? own.accesses : own.scattered.text != NULL;
    total->cost += accesses * (is_uneven ? UNEVEN_SCATTERED_COST : SCATTERED_COST);
    total->arithmetic += own.arithmetic;
    total->divisions_saved += own.divisions_saved;
}

/*
 * Whether a loop's lanes part only at its test, which compares a counter that they share. If it may reassociate, a
 * compiler vectorises such a loop by itself, and leaves no lane idle.
 */
static bool is_uneven_count(const step *loop)
{
    const step *test = loop->body.count > 2 ? loop->body.items[loop->body.count - 3] : NULL;
    const step *last = test ? loop->body.items[loop->body.count - 1] : NULL;
    if (!test || test->kind != STEP_IF || !test->diverges || !is_shared_assignment(last) ||
        assigned_by(last)->is_base) {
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
    if (shape->source->is_fast && next->kind == STEP_LOOP && !next->holds_long_loop && is_uneven_count(next)) {
        give_up(shape, next->place, "this loop's count differs between iterations");
    }
    if (shape->root->holds_long_loop && leaves_one_lane(shape, next)) {
        give_up(shape, next->place, "this leaves the work to one lane");
    }
}

void require_gain(outline *shape)
{
    tally total = {0};
    for (size_t k = 0; k < shape->steps.count; k++) {
        step *next = shape->steps.items[k];
        if (next->parent->is_shared) {
            weigh_step(shape, next, &total);
        }
        for (step *outer = next; outer && next->diverges; outer = outer->parent) {
            outer->holds_divergence = true;
        }
    }
    /* Unless it looks addresses up and must keep its order, a compiler vectorises an inner loop by itself, and better.
     */
    const bool gathers_pay = shape->looks_up_addresses && !shape->source->is_fast;
    const unsigned saved = (gathers_pay ? total.arithmetic : 0) + total.divisions_saved * QUOTIENT_COST;
    if (saved < total.cost || (saved == 0 && !shape->root->holds_long_loop)) {
        give_up(shape, total.scattered.place, total.scattered.text);
    }
    for (size_t k = 0; k < shape->steps.count; k++) {
        require_gain_of(shape, shape->steps.items[k]);
    }
    require_small_arrays(shape);
}
