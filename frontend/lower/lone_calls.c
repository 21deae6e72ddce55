/*
 * Calls for OpenCL, which has no function pointers, no recursion, and no way to end a thread. So each call is a
 * statement of its own, `{ result = f(...); }`, which print/frames.c can turn into the push of a frame.
 *
 * A function's address is its number among those whose address is taken. A call through one tests for each in turn.
 *
 * A thread that stops notes that, and each call is followed by a return if it has. All of a block's threads must come
 * to each barrier, so one that stops in a thread loop goes on to that loop's, where the others learn of it.
 */
#include "check.h"
#include "lower.h"

bool takes_thread(const symbol *callee)
{
    const function *called = callee->function;
    return !callee->is_provided || called->role == ROLE_STOP || called->role == ROLE_CHECK_STACK ||
           (called->mechanism && called->mechanism->first);
}

/* ---- Stops ---- */

static void emit_if_stopped(lowerer *state, statement_list *into, const token *at, statement_list then)
{
    add_statement(
        into, new_if(state->source, provided_name(state->source, at, "RQ_HAS_STOPPED", basic_type(TYPE_BOOL)), then));
}

static void leave_if_stopped(lowerer *state, const token *at)
{
    statement_list *const outer = state->current, leave = {0};
    if (state->end_of_pass) {
        add_statement(&leave, new_statement(state->source, STATEMENT_GOTO, at, NULL));
        leave.first->label = state->end_of_pass;
    } else {
        state->current = &leave;
        return_anything(state, at);
        state->current = outer;
    }
    emit_if_stopped(state, outer, at, leave);
}

void emit_loop_with_stops(lowerer *state, statement *loop)
{
    unit *source = state->source;
    statement *end = new_statement(source, STATEMENT_LABEL, loop->place, NULL);
    statement *leave = new_statement(source, STATEMENT_BREAK, loop->place, NULL);
    end->label = state->end_of_pass =
        duplicate(source->run, &(label){.name = fresh_word(source, "rq_end")}, sizeof(label));
    loop->body = lower_block(state, loop->body, NULL);
    state->end_of_pass = NULL;
    add_statement(&loop->body->inner, end);
    emit_if_stopped(state, &loop->body->inner, loop->place, (statement_list){leave, leave});
    add_statement(state->current, loop);
    leave_if_stopped(state, loop->place);
}

/* ---- Calls ---- */

static expression *emit_direct_call(lowerer *state, expression *call)
{
    statement_list *const outer = state->current, alone = {0};
    expression *result = result_variable(state, call);
    state->current = &alone;
    if (result) {
        emit_assignment(state, result, call);
    } else {
        emit(state, call);
    }
    state->current = outer;
    add_statement(outer, new_block(state->source, call->place, alone));
    return result;
}

/* Programs call through pointers of slightly other types, and count on the bits being passed as they are. */
static bool passes_as(const type *given, const type *taken)
{
    const bool are_words =
        (given->kind == TYPE_POINTER || is_integer(given)) && (taken->kind == TYPE_POINTER || is_integer(taken));
    return are_compatible(given, taken) ||
           (are_words && (given->kind == TYPE_POINTER) == (taken->kind == TYPE_POINTER));
}

/* Only a function that the analysis of calls took for a callee, or there might be a cycle that it does not know. */
static bool may_be_called(const expression *call, const symbol *candidate)
{
    const signature *takes = candidate->type->signature;
    bool may =
        fits_call(candidate, call) && (call->type->kind == TYPE_VOID || passes_as(candidate->type->target, call->type));
    for (size_t k = 0; may && k < takes->parameters.count; k++) {
        may = passes_as(call->arguments->items[k]->type, takes->parameters.items[k]->type);
    }
    return may;
}

static expression *passed_as(unit *source, expression *value, const type *to)
{
    return to->kind == TYPE_RECORD ? value : cast(source, value->place, to, value);
}

/* The statements that call one function in place of a pointer. */
static statement_list call_instead(lowerer *state, const expression *call, symbol *callee, expression *result)
{
    unit *source = state->source;
    const signature *takes = callee->type->signature;
    statement_list *const outer = state->current, made = {0};
    expression *direct = new_expression(source, EXPRESSION_CALL, call->place, callee->type->target,
                                        name_of(source, call->place, callee), NULL);
    direct->arguments = allocate(source->run, sizeof *direct->arguments);
    for (size_t k = 0; k < takes->parameters.count; k++) {
        APPEND(source->run, *direct->arguments,
               passed_as(source, call->arguments->items[k], takes->parameters.items[k]->type));
    }
    state->current = &made;
    expression *own_result = emit_direct_call(state, direct);
    if (result) {
        emit_assignment(state, result, passed_as(source, own_result, result->type));
    }
    state->current = outer;
    return made;
}

static expression *emit_call_through_pointer(lowerer *state, expression *call)
{
    unit *source = state->source;
    const token *at = call->place;
    expression *number = copy_to_variable(state, cast(source, at, basic_type(TYPE_UNSIGNED_LONG), call->left));
    for (size_t k = 0; k < call->arguments->count; k++) {
        call->arguments->items[k] = copy_to_variable(state, call->arguments->items[k]);
    }
    expression *result = result_variable(state, call);
    for (size_t k = 0; k < source->addressed.count; k++) {
        symbol *candidate = source->addressed.items[k];
        if (may_be_called(call, candidate)) {
            expression *is_it = binary(source, at, OPERATION_EQUAL, number, small_constant(source, at, (int)k + 1));
            add_statement(state->current, new_if(source, is_it, call_instead(state, call, candidate, result)));
        }
    }
    return result;
}

expression *emit_lone_call(lowerer *state, expression *call)
{
    expression *result = callee_of(call) ? emit_direct_call(state, call) : emit_call_through_pointer(state, call);
    if (state->heeds_stops) {
        leave_if_stopped(state, call->place);
    }
    return result;
}
