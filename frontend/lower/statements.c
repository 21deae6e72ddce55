/* Lowers statements and functions. */
#include "lower.h"
#include "parser.h"

static void lower_statement(lowerer *state, const statement *original);

static statement *copy_statement(lowerer *state, const statement *original)
{
    statement *copy = duplicate(state->source->run, original, sizeof *original);
    copy->next = NULL;
    return copy;
}

statement *lower_block(lowerer *state, const statement *block, expression *result)
{
    statement_list *const outer = state->current, *const outer_block = state->block;
    statement *made = copy_statement(state, block);
    made->inner = (statement_list){0};
    state->current = state->block = &made->inner;
    for (const statement *next = block->inner.first; next; next = next->next) {
        if (result && !next->next) {
            emit_assignment(state, result, lower_value(state, next->value));
        } else {
            lower_statement(state, next);
        }
    }
    state->current = outer;
    state->block = outer_block;
    return made;
}

/* ---- Loops ---- */

/* Adds `if (!condition) break;` to the statements that a condition needs. */
static statement_list as_exit(lowerer *state, statement_list before, expression *condition)
{
    unit *source = state->source;
    if (condition) {
        statement *leave = new_statement(source, STATEMENT_BREAK, condition->place, NULL);
        add_statement(&before, new_if(source, unary(source, condition->place, OPERATION_NOT, condition),
                                      (statement_list){leave, leave}));
    }
    return before;
}

/*
 * For a loop whose condition or step needs statements, which `continue` must come to as well:
 *
 *     for (again = 0;; again = 1) { if (again) { between } first body }
 */
static void rebuild_loop(lowerer *state, statement *loop, statement_list between, statement_list first)
{
    unit *source = state->source;
    statement_list body = {0};
    loop->kind = STATEMENT_FOR;
    loop->value = loop->step = NULL;
    if (between.first) {
        expression *again =
            declare_in(state, state->current, new_variable(source, "rq_again", loop->place, basic_type(TYPE_INT)));
        emit_assignment(state, again, small_constant(source, loop->place, 0));
        loop->step = assign(source, loop->place, OPERATION_NONE, again, small_constant(source, loop->place, 1));
        add_statement(&body, new_if(source, again, between));
    }
    add_statements(&body, first);
    add_statement(&body, loop->body);
    loop->body = new_block(source, loop->place, body);
}

/* Whether a loop's parentheses can hold the statements that start it. */
static bool fits_in_loop(const statement *loop, statement_list start)
{
    const statement *only = start.first;
    if (!only || only->next || loop->kind != STATEMENT_FOR) {
        return !only;
    }
    return only->kind == STATEMENT_EXPRESSION || (only->kind == STATEMENT_DECLARATION && only->variable->initial &&
                                                  !only->variable->is_static && is_scalar(only->variable->type));
}

static void lower_loop(lowerer *state, const statement *original)
{
    statement_list *const outer = state->current, *const outer_block = state->block;
    statement_list start = {0}, before_condition = {0}, before_step = {0};
    statement *loop = copy_statement(state, original);
    loop->inner = (statement_list){0};
    state->current = state->block = &start;
    for (const statement *next = original->inner.first; next; next = next->next) {
        lower_statement(state, next);
    }
    loop->value = loop->value ? lower_apart(state, loop->value, &before_condition) : NULL;
    loop->step = loop->step ? lower_apart(state, loop->step, &before_step) : NULL;
    loop->body = lower_block(state, original->body, NULL);
    if (before_condition.first && original->kind == STATEMENT_DO) {
        rebuild_loop(state, loop, as_exit(state, before_condition, loop->value), (statement_list){0});
    } else if (before_condition.first || before_step.first) {
        state->current = &before_step;
        emit(state, loop->step);
        state->current = &start;
        rebuild_loop(state, loop, before_step, as_exit(state, before_condition, loop->value));
    }
    state->current = outer;
    state->block = outer_block;

    if (fits_in_loop(loop, start)) {
        loop->inner = start;
        add_statement(outer, loop);
    } else {
        add_statement(&start, loop);
        add_statement(outer, new_block(state->source, loop->place, start));
    }
}

/* The macros evaluate their arguments more than once, and with the loop's own variable in scope. */
static expression *macro_argument(lowerer *state, expression *value, const symbol *loop_variable)
{
    const bool is_plain =
        value->kind == EXPRESSION_CONSTANT ||
        (value->kind == EXPRESSION_NAME && (!loop_variable || value->symbol->name != loop_variable->name));
    return is_plain ? value : copy_to_variable(state, value);
}

static void lower_thread_loop(lowerer *state, statement *loop)
{
    expression *operands[] = {loop->value, loop->begin, loop->step};
    const size_t count = loop->begin ? 3 : 1;
    lower_in_order(state, operands, count);
    for (size_t k = 0; k < count; k++) {
        operands[k] = macro_argument(state, operands[k], loop->variable);
    }
    loop->value = operands[0];
    loop->begin = operands[1];
    loop->step = operands[2];
    if (loop->needs_barrier_first) {
        emit(state, call_built_in(state->source, loop->place, "rq_block_barrier", loop->value, NULL));
    }
    if (loop->form == EACH_THREAD_NOWAIT && (state->source->always_waits || state->heeds_stops)) {
        loop->form = EACH_THREAD;
    }
    if (state->heeds_stops) {
        emit_loop_with_stops(state, loop);
    } else {
        loop->body = lower_block(state, loop->body, NULL);
        add_statement(state->current, loop);
    }
}

/* ---- Other statements ---- */

/* Adds `if (selector is within the case) to = value;` */
static void redirect_case(lowerer *state, const statement *next, expression *selector, expression *to,
                          expression *value)
{
    unit *source = state->source;
    const token *at = selector->place;
    expression *is_within =
        binary(source, at, OPERATION_AND, binary(source, at, OPERATION_AT_LEAST, selector, next->value),
               binary(source, at, OPERATION_AT_MOST, selector, next->step ? next->step : next->value));
    statement *set = new_statement(source, STATEMENT_EXPRESSION, at, assign(source, at, OPERATION_NONE, to, value));
    add_statement(state->current, new_if(source, is_within, (statement_list){set, set}));
}

/* OpenCL has no wide integers to switch on, so the cases are numbered. */
static expression *number_cases(lowerer *state, const statement *choice, expression *selector)
{
    unit *source = state->source;
    expression *number = copy_to_variable(state, small_constant(source, choice->place, -1));
    for (size_t k = 0; k < choice->cases.count; k++) {
        statement *next = choice->cases.items[k];
        if (next->value) {
            redirect_case(state, next, selector, number, small_constant(source, choice->place, (int)k));
            next->value = small_constant(source, next->place, (int)k);
            next->step = NULL;
        }
    }
    return number;
}

/* A value within `case first ... last` becomes `first`. */
static expression *lower_selector(lowerer *state, const statement *choice)
{
    expression *value = lower_value(state, choice->value), *copy = NULL;
    if (state->source->is_for_opencl && is_wide(value->type)) {
        return number_cases(state, choice, copy_to_variable(state, value));
    }
    for (size_t k = 0; k < choice->cases.count; k++) {
        const statement *next = choice->cases.items[k];
        if (next->step) {
            copy = copy ? copy : copy_to_variable(state, value);
            redirect_case(state, next, copy, copy, next->value);
        }
    }
    return copy ? copy : value;
}

/* C lets a function end with no value if its caller uses none, and C++ does not. */
void return_anything(lowerer *state, const token *place)
{
    unit *source = state->source;
    const type *result = state->function->type->target;
    statement *made = new_statement(source, STATEMENT_RETURN, place, NULL);
    if (result->kind == TYPE_RECORD) {
        made->value = declare_in(state, state->current, new_variable(source, "rq_nothing", place, result));
    } else if (result->kind != TYPE_VOID) {
        made->value = lower_value(state, convert(source, small_constant(source, place, 0), result));
    }
    add_statement(state->current, made);
}

static void lower_statement(lowerer *state, const statement *original)
{
    statement *made = copy_statement(state, original);
    switch (original->kind) {
    case STATEMENT_BLOCK:
        made = lower_block(state, original, NULL);
        break;
    case STATEMENT_EXPRESSION:
        emit(state, lower_value(state, original->value));
        return;
    case STATEMENT_DECLARATION:
        if (original->variable->scope > FILE_SCOPE) {
            lower_declaration(state, original->variable);
        }
        return;
    case STATEMENT_IF:
        made->value = lower_value(state, made->value);
        made->body = lower_block(state, made->body, NULL);
        made->other = made->other ? lower_block(state, made->other, NULL) : NULL;
        break;
    case STATEMENT_FOR:
    case STATEMENT_DO:
        lower_loop(state, original);
        return;
    case STATEMENT_SWITCH:
        made->value = lower_selector(state, original);
        made->body = lower_block(state, made->body, NULL);
        break;
    case STATEMENT_CASE:
        if (made->step && !is_true(binary(state->source, made->place, OPERATION_AT_MOST, made->value, made->step))) {
            return; /* The range is empty. */
        }
        break;
    case STATEMENT_RETURN:
        made->value = made->value ? lower_value(state, made->value) : NULL;
        if (!made->value || made->value->type->kind == TYPE_VOID) {
            emit(state, made->value);
            return_anything(state, made->place);
            return;
        }
        break;
    case STATEMENT_THREADS:
        lower_thread_loop(state, made);
        return;
    default:
        break;
    }
    add_statement(state->current, made);
}

/* ---- Functions ---- */

static void lower_function(lowerer *state, symbol *lowered)
{
    unit *source = state->source;
    statement_list start = {0};
    state->function = source->current = lowered;
    state->temporaries = (statement_list){0};
    state->current = &start;
    /* OpenCL has no stack but the one that print/frames.c makes. That takes declarations with no initializers. */
    lowered->function->has_jumps |= source->is_for_opencl && lowered->function->is_recursive;
    if (source->is_for_opencl ? lowered->function->is_recursive : lowered->function->checks_stack) {
        expression *message = stop_message(source, lowered->place, lowered->name->text);
        emit(state, lower_value(state, call_built_in(source, lowered->place, "RQ_CHECK_STACK", message, NULL)));
    }
    if (state->linker && lowered->function->names_static_pointers) {
        emit(state, call(source, lowered->place, name_of(source, lowered->place, state->linker), (expression_list){0}));
    }
    statement *body = lower_block(state, lowered->function->body, NULL);
    if (lowered->type->target->kind != TYPE_VOID && (!body->inner.last || body->inner.last->kind != STATEMENT_RETURN)) {
        state->current = &body->inner;
        return_anything(state, body->end);
    }
    for (statement *next = state->temporaries.first; next; next = next->next) {
        next->place = body->place;
    }
    add_statements(&start, state->temporaries);
    add_statements(&start, body->inner);
    body->inner = start;
    lowered->function->body = body;
    state->current = NULL;
}

void lower_unit(unit *source)
{
    lowerer state = {.source = source, .linker = link_statics(source)};
    for (size_t k = 0; k < source->kernels.count; k++) {
        state.heeds_stops |= source->is_for_opencl && can_stop(&source->kernels.items[k]);
    }
    for (size_t k = 0; k < source->functions.count; k++) {
        lower_function(&state, source->functions.items[k]);
    }
    for (size_t k = 0; k < source->statics.count; k++) {
        lower_static(&state, source->current = source->statics.items[k]);
    }
    source->current = NULL;
}
