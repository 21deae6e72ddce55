/* Makes the rounds of thread loops. */
#include "outline.h"

typedef struct thread_job {
    outline shape;
    statement *loop;
    note turns;
} thread_job;

static expression *declare_index(unit *source, statement_list *list, const statement *loop, const char *stem,
                                 expression *value)
{
    statement *made = new_statement(source, STATEMENT_DECLARATION, loop->place, NULL);
    made->variable = new_variable(source, stem, loop->place, loop->variable->type);
    made->variable->initial = single_value(source, value);
    add_statement(list, made);
    return name_of(source, loop->place, made->variable);
}

static expression *size_of_block(unit *source, const statement *loop)
{
    return member_of(source, loop->place, loop->value,
                     find_member(loop->value->type->record, word_for(source, "size")));
}

/* { first = begin; for (; fills && can_run; first += lanes) { round } RQ_EACH_INDEX(block, t, first, end) body } */
static void make_thread_round(void *data)
{
    thread_job *job = data;
    outline *shape = &job->shape;
    unit *source = shape->source;
    statement *loop = job->loop;
    const token *at = loop->place;
    statement_list whole = {0};
    expression *first =
        declare_index(source, &whole, loop, "rq_first", loop->begin ? loop->begin : small_constant(source, at, 0));
    expression *end =
        declare_index(source, &whole, loop, "rq_last", loop->begin ? loop->step : size_of_block(source, loop));

    bind_variable(shape, loop->variable, open_outline(shape, at, first->symbol));
    copy_thread(shape, loop->body);
    statement *rounds = new_statement(source, STATEMENT_FOR, at, NULL);
    rounds->body = close_outline(shape);
    if (job->turns.place) {
        give_up(shape, job->turns.place, job->turns.text);
    }
    expression *fills = call_header(source, at, "RQ_FILLS_ROUND", (symbol *[]){first->symbol, end->symbol, NULL});
    rounds->value = binary(source, at, OPERATION_AND, fills, can_run(shape));
    rounds->step = assign(source, at, OPERATION_ADD, first, small_constant(source, at, RQ_HOST_LANES));
    add_statement(&whole, rounds);

    statement *rest = new_statement(source, STATEMENT_THREADS, at, loop->value);
    rest->form = EACH_INDEX;
    rest->variable = loop->variable;
    rest->begin = first;
    rest->step = end;
    rest->body = loop->body;
    add_statement(&whole, rest);
    *loop = (statement){.kind = STATEMENT_BLOCK, .place = at, .next = loop->next, .inner = whole};
}

/* ---- Finding them ---- */

typedef struct survey {
    visitor walk;
    unit *source;
    const symbol *function;
    spreading_list found;
    note turns; /* What may count on a block's threads taking turns, as they otherwise do on a CPU. */
} survey;

static void survey_statement(visitor *walk, statement *seen)
{
    survey *state = (survey *)walk;
    if (seen->kind == STATEMENT_THREADS && seen->form != ONCE) {
        APPEND(state->source->run, state->found, ((spreading){.function = state->function, .thread_loop = seen}));
    }
}

static void survey_expression(visitor *walk, expression *seen)
{
    survey *state = (survey *)walk;
    if (seen->kind == EXPRESSION_CALL && callee_of(seen) && callee_of(seen)->function->role == ROLE_ON_DEVICE &&
        state->function->scope != BUILT_IN_SCOPE) {
        state->turns = (note){seen->place, "code for a CPU alone may count on the order of the threads"};
    }
}

static void survey_unit(void *data)
{
    survey *state = data;
    const unit *source = state->source;
    for (size_t k = 0; k < source->functions.count; k++) {
        state->function = source->functions.items[k];
        visit_statement(&state->walk, state->function->function->body);
    }
    for (size_t k = 0; k < source->mechanisms.count; k++) {
        const mechanism *next = source->mechanisms.items[k];
        if (!next->reduces && !next->sums) {
            state->turns = (note){next->name->place, "a block's threads share one argument with hooks"};
        }
    }
}

spreading_list spread_thread_loops(unit *source, bool wants_rounds)
{
    survey state = {{survey_expression, survey_statement}, .source = source};
    if (!attempt_on_tree(source->run, survey_unit, &state)) {
        fail_again(source->run);
    }
    for (size_t k = 0; wants_rounds && k < state.found.count; k++) {
        spreading *next = &state.found.items[k];
        thread_job job = {{.source = source, .result = *next}, next->thread_loop, state.turns};
        *next = attempt_round(&job.shape, make_thread_round);
    }
    return state.found;
}
