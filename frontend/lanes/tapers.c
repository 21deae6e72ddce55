/*
 * A loop tapers if its lanes leave it from the last one down, as in the loop that threads of a GPU share. The lanes
 * that run are then the first so many, and need no masks:
 *
 *     for (k = start + t; k < end; k += 32)       for (; (running = min(running, end - base)) > 0; base += 32)
 *         sum += x[k];                                RQ_FIRST_LANES(lane, running) sum[lane] += x[base + lane];
 */
#include "outline.h"

expression *comparison_of(const step *asked)
{
    const bool is_test = asked->kind == STEP_IF && asked->parent->kind == STEP_LOOP && asked->other.count == 0 &&
                         asked->body.count == 1 && asked->body.items[0]->kind == STEP_LEAVE &&
                         asked->body.items[0]->target == asked->parent->parent &&
                         asked->value->operation == OPERATION_NOT;
    expression *test = is_test ? asked->value->left : NULL;
    return test && (test->operation == OPERATION_LESS || test->operation == OPERATION_AT_MOST) ? test : NULL;
}

local *running_lanes(const step *inner)
{
    while (inner && !inner->running) {
        inner = inner->parent;
    }
    return inner ? inner->running : NULL;
}

/* Whether the lanes may part in a step, other than at a test. */
static bool parts_lanes(const step *asked, const step *test)
{
    bool parts = asked != test && asked->diverges;
    for (size_t k = 0; asked != test && k < asked->body.count + asked->other.count; k++) {
        parts |=
            parts_lanes(k < asked->body.count ? asked->body.items[k] : asked->other.items[k - asked->body.count], test);
    }
    return parts;
}

/* Whether all lanes enter a test's loop, and the test alone makes some leave before others. */
static bool tapers(outline *shape, const step *test)
{
    const step *loop = test->parent;
    for (const step *outer = loop->parent->parent; outer; outer = outer->parent) {
        if (outer->diverges) {
            return false;
        }
    }
    return !loop->holds_long_loop && !loop->running && !varies(shape, test->least) &&
           !varies(shape, comparison_of(test)->right) && !parts_lanes(loop, test);
}

static expression *as_word(unit *source, expression *value)
{
    return convert(source, copy_expression(source, value), basic_type(TYPE_UNSIGNED_LONG));
}

/* Adds the steps that lower the count to the lanes that pass a test. */
static void count_down(outline *shape, const step *test, const local *running)
{
    unit *source = shape->source;
    const token *at = test->place;
    expression *comparison = comparison_of(test), *least = test->least, *end = comparison->right;
    take_out(shape, least);
    take_out(shape, end);
    expression *before = name_of(source, at, running->symbol);
    expression *gap = binary(source, at, OPERATION_SUBTRACT, as_word(source, end), as_word(source, least));
    expression *passing = binary(source, at, OPERATION_ADD, convert(source, gap, before->type),
                                 small_constant(source, at, comparison->operation == OPERATION_AT_MOST));
    expression *fewer = conditional(source, at, binary(source, at, OPERATION_LESS, gap, before), passing, before);
    add_assignment(shape, at, before,
                   conditional(source, at, binary(source, at, comparison->operation, least, end), fewer,
                               small_constant(source, at, 0)));
}

/* Empties a list of steps, goes to it, and returns what it had. */
static step_list start_again(outline *shape, step *parent)
{
    const step_list before = parent->body;
    parent->body = (step_list){0};
    go_to(shape, (position){parent, &parent->body});
    return before;
}

/* What varies in the loop stays so. But its lanes no longer wait, and it ends for all when none is left. */
static void make_taper(outline *shape, step *test)
{
    unit *source = shape->source;
    const token *at = test->place;
    step *loop = test->parent, *whole = loop->parent, *leave = test->body.items[0];
    whole->body.count--;
    go_to(shape, (position){whole, &whole->body});
    loop->running = new_local(shape, "rq_running", at, basic_type(TYPE_INT));
    expression *running = name_of(source, at, loop->running->symbol);
    add_assignment(shape, at, running, small_constant(source, at, RQ_HOST_LANES));
    APPEND(source->run, whole->body, loop);

    const step_list steps = start_again(shape, loop);
    for (size_t k = 0; k < steps.count; k++) {
        if (steps.items[k] == test) {
            count_down(shape, test, loop->running);
        }
        APPEND(source->run, loop->body, steps.items[k]);
    }
    test->value = unary(source, at, OPERATION_NOT, running);
    for (step *calmed = leave; calmed != whole->parent; calmed = calmed->parent) {
        calmed->diverges = calmed->is_escaped = false;
    }
}

void find_tapers(outline *shape)
{
    for (size_t k = 0; k < shape->steps.count; k++) {
        step *next = shape->steps.items[k];
        if (next->least && tapers(shape, next)) {
            make_taper(shape, next);
        }
    }
}
