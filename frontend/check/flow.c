/* The walk over statements, which keeps track of the zone and of what the next barrier is needed for. */
#include "effects.h"

/* 1 if a condition holds on devices alone, -1 if on the host alone, and otherwise 0. */
static int device_sense(const expression *condition)
{
    if (condition->kind == EXPRESSION_UNARY && condition->operation == OPERATION_NOT) {
        return -device_sense(condition->left);
    }
    return condition->kind == EXPRESSION_CALL && callee_of(condition) &&
           callee_of(condition)->function->role == ROLE_ON_DEVICE;
}

static void walk_branch(analysis *state, statement *branch, bool is_host_only)
{
    const zone outer = state->zone;
    state->zone = is_host_only && !state->function->has_labels ? ZONE_HOST_ONLY : outer;
    walk_statement(state, branch);
    state->zone = outer;
}

static void walk_if(analysis *state, const statement *walked)
{
    evaluate(state, walked->value);
    const hazards before = state->pending;
    walk_branch(state, walked->body, device_sense(walked->value) < 0);
    const hazards after = state->pending;
    state->pending = before;
    walk_branch(state, walked->other, device_sense(walked->value) > 0);
    join_hazards(state, after);
}

static hazards *carried_by(analysis *state, statement *loop)
{
    if (!loop->carried) {
        loop->carried = allocate(state->source->run, sizeof *loop->carried);
    }
    return loop->carried;
}

/* A loop or a switch. Whatever is pending where it may be entered, left or repeated is taken to be at all those points.
 */
static void walk_loop(analysis *state, statement *loop)
{
    for (statement *next = loop->inner.first; next; next = next->next) {
        walk_statement(state, next);
    }
    carry_hazards(state, carried_by(state, loop));
    evaluate(state, loop->value);
    carry_hazards(state, loop->carried);
    walk_statement(state, loop->body);
    carry_hazards(state, loop->carried);
    evaluate(state, loop->step);
    carry_hazards(state, loop->carried);
}

static void walk_thread_loop(analysis *state, statement *loop)
{
    const zone outer = state->zone;
    note_barrier(state, loop->place);
    evaluate(state, loop->value);
    evaluate(state, loop->begin);
    evaluate(state, loop->step);
    state->zone = outer == ZONE_OUTSIDE ? ZONE_INSIDE : outer;
    state->thread_loop = loop;
    walk_statement(state, loop->body);
    state->thread_loop = NULL;
    state->zone = outer;
    if (loop->form != EACH_THREAD_NOWAIT) {
        state->pending = (hazards){0};
    }
}

void walk_statement(analysis *state, statement *walked)
{
    if (!walked) {
        return;
    }
    switch (walked->kind) {
    case STATEMENT_BLOCK:
        for (statement *next = walked->inner.first; next; next = next->next) {
            walk_statement(state, next);
        }
        break;
    case STATEMENT_EXPRESSION:
        evaluate(state, walked->value);
        break;
    case STATEMENT_DECLARATION:
        initialize(state, walked->variable);
        break;
    case STATEMENT_IF:
        walk_if(state, walked);
        break;
    case STATEMENT_FOR:
    case STATEMENT_DO:
    case STATEMENT_SWITCH:
        walk_loop(state, walked);
        break;
    case STATEMENT_THREADS:
        walk_thread_loop(state, walked);
        break;
    case STATEMENT_CASE:
    case STATEMENT_BREAK:
    case STATEMENT_CONTINUE:
        carry_hazards(state, carried_by(state, walked->other));
        break;
    case STATEMENT_LABEL:
    case STATEMENT_GOTO:
        carry_hazards(state, &state->summary->at_labels);
        break;
    case STATEMENT_RETURN:
        learn(state, &state->summary->returned, evaluate(state, walked->value));
        carry_hazards(state, &state->summary->at_exits);
        state->pending = (hazards){0};
        break;
    }
}

void walk_body(analysis *state)
{
    state->zone = ZONE_OUTSIDE;
    state->pending = (hazards){.reads = state->summary->scratch->whole};
    walk_statement(state, state->function->body);
    expose_contents(state, state->summary->exposed, state->function->body->place); /* An integer reaches those too. */
    carry_hazards(state, &state->summary->at_exits);
}
