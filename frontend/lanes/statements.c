/* Copies statements and functions into an outline. */
#include "outline.h"

/* The constant bounds up to which compilers unroll a loop by themselves, and below which a round asks them to. */
#define SHORT_LOOP 8
#define COUNTED_LOOP 32

/* The blocks that the jumps of a statement leave. */
typedef struct exits {
    step *on_break, *on_continue, *on_return;
    expression *result;
} exits;

step *add_step(outline *shape, step_kind kind, const token *place, expression *value)
{
    context *run = shape->source->run;
    count_work(shape, place);
    step *made = allocate(run, sizeof *made);
    *made = (step){kind, place, shape->parent, .value = value ? split_variables(shape, value) : NULL};
    APPEND(run, *shape->current, made);
    APPEND(run, shape->steps, made);
    return made;
}

position go_to(outline *shape, position next)
{
    const position before = {shape->parent, shape->current};
    shape->parent = next.parent;
    shape->current = next.current;
    return before;
}

const step *loop_around(const step *inner)
{
    while (inner && inner->kind != STEP_LOOP) {
        inner = inner->parent;
    }
    return inner;
}

bool is_innermost(const step *asked)
{
    do {
        asked = asked->parent;
    } while (asked && (asked->kind != STEP_LOOP || asked->is_short));
    return asked && !asked->holds_long_loop;
}

/* Adds a step, and goes into its body. */
static step *open_step(outline *shape, step_kind kind, const token *place, expression *value)
{
    step *made = add_step(shape, kind, place, value);
    go_to(shape, (position){made, &made->body});
    return made;
}

/* Nothing follows a jump in its list, so one that stands directly in its block needs no step. */
static void add_leave(outline *shape, const token *place, step *target)
{
    if (shape->parent != target) {
        add_step(shape, STEP_LEAVE, place, NULL)->target = target;
    }
}

static void copy_list(outline *shape, statement_list copied, const exits *to);

static void copy_condition(outline *shape, expression *condition, step *whole_loop)
{
    if (condition && !(condition->kind == EXPRESSION_CONSTANT && is_true(condition))) {
        const position here = {shape->parent, shape->current};
        expression *ends = unary(shape->source, condition->place, OPERATION_NOT, copy_value(shape, condition));
        open_step(shape, STEP_IF, condition->place, ends);
        add_leave(shape, condition->place, whole_loop);
        go_to(shape, here);
    }
}

/* The constant that a loop counts up to, or NULL. No result rests on this. */
static const expression *bound_of(const statement *loop)
{
    expression *test = loop->value;
    if (!test || test->kind != EXPRESSION_BINARY) {
        return test && is_null_constant(test) ? test : NULL;
    }
    const bool counts_up = loop->step && (test->operation == OPERATION_LESS || test->operation == OPERATION_AT_MOST);
    return counts_up && is_integer(test->right->type) ? constant_under(test->right) : NULL;
}

/* whole: { start; loop { if (!condition) leave whole; pass: { body } step; } } */
static void copy_loop(outline *shape, const statement *copied, exits to)
{
    if (copied->place->pragmas->next.is_independent) {
        give_up(shape, copied->place, "a pragma asks for this inner loop to be vectorised instead");
    }
    to.on_break = open_step(shape, STEP_BLOCK, copied->place, NULL);
    copy_list(shape, copied->inner, &to);
    step *loop = open_step(shape, STEP_LOOP, copied->place, NULL);
    const expression *bound = bound_of(copied);
    loop->most_passes = bound && is_integer(bound->type) && bound->bits < COUNTED_LOOP ? (int)bound->bits + 1 : 0;
    loop->is_short = loop->most_passes > 0 && bound->bits <= SHORT_LOOP;
    for (step *outer = loop->parent; outer && !loop->is_short; outer = outer->parent) {
        outer->holds_long_loop = true;
    }
    shape->result.has_open_loop |= !bound;
    copy_condition(shape, copied->kind == STATEMENT_FOR ? copied->value : NULL, to.on_break);
    to.on_continue = open_step(shape, STEP_BLOCK, copied->place, NULL);
    copy_list(shape, copied->body->inner, &to);
    go_to(shape, (position){loop, &loop->body});
    copy_action(shape, copied->step);
    copy_condition(shape, copied->kind == STATEMENT_DO ? copied->value : NULL, to.on_break);
}

static void copy_if(outline *shape, const statement *copied, const exits *to)
{
    step *choice = open_step(shape, STEP_IF, copied->place, copy_value(shape, copied->value));
    copy_list(shape, copied->body->inner, to);
    if (copied->other) {
        go_to(shape, (position){choice, &choice->other});
        copy_list(shape, copied->other->inner, to);
    }
}

static void copy_declaration(outline *shape, symbol *variable)
{
    const initializer *given = variable->is_static ? NULL : variable->initial;
    const symbol *const outer = shape->unbound;
    shape->unbound = variable;
    expression *value = given && given->value ? copy_value(shape, given->value) : NULL;
    shape->unbound = outer;
    bind_variable(shape, variable, value);
    if (given && !given->value) {
        copy_initializer(shape, variable->stand_in, given);
    }
}

/* Returns whether the next statement can be reached. */
static bool copy_statement(outline *shape, const statement *copied, const exits *to)
{
    switch (copied->kind) {
    case STATEMENT_BLOCK:
        open_step(shape, STEP_BLOCK, copied->place, NULL);
        copy_list(shape, copied->inner, to);
        return true;
    case STATEMENT_EXPRESSION:
        copy_action(shape, copied->value);
        return true;
    case STATEMENT_DECLARATION:
        copy_declaration(shape, copied->variable);
        return true;
    case STATEMENT_IF:
        copy_if(shape, copied, to);
        return true;
    case STATEMENT_FOR:
    case STATEMENT_DO:
        copy_loop(shape, copied, *to);
        return true;
    case STATEMENT_BREAK:
    case STATEMENT_CONTINUE:
        add_leave(shape, copied->place, copied->kind == STATEMENT_BREAK ? to->on_break : to->on_continue);
        return false;
    case STATEMENT_RETURN:
        if (copied->value) {
            add_assignment(shape, copied->place, to->result, copy_value(shape, copied->value));
        }
        add_leave(shape, copied->place, to->on_return);
        return false;
    default:
        give_up(shape, copied->place, "lanes do not go through a switch, a goto or a label");
    }
}

static void copy_list(outline *shape, statement_list copied, const exits *to)
{
    const position here = {shape->parent, shape->current};
    for (const statement *next = copied.first; next && copy_statement(shape, next, to); next = next->next) {
        go_to(shape, here);
    }
    go_to(shape, here);
}

void copy_thread(outline *shape, const statement *body)
{
    copy_list(shape, body->inner, &(exits){.on_continue = shape->root});
}

expression *copy_function(outline *shape, const token *at, const symbol *called, expression_list arguments)
{
    const function *known = called->function;
    const signature *takes = called->type->signature;
    const type *gives = called->type->target;
    if (known->is_recursive || known->checks_stack || known->is_never_inline) {
        give_up(shape, at, "this call cannot be inlined");
    }
    if (known->names_static_pointers || arguments.count != takes->parameters.count) {
        give_up(shape, at, "this function uses static pointers, or has no prototype");
    }
    exits to = {.result = gives->kind == TYPE_VOID ? NULL : new_local_value(shape, at, gives)};
    const position here = {shape->parent, shape->current};
    to.on_return = open_step(shape, STEP_BLOCK, at, NULL);
    for (size_t k = 0; k < arguments.count; k++) {
        bind_variable(shape, takes->parameters.items[k], arguments.items[k]);
    }
    copy_list(shape, known->body->inner, &to);
    go_to(shape, here);
    return to.result;
}
