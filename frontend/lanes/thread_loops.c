/* Makes the rounds of thread loops. */
#include "check.h"
#include "outline.h"

typedef struct thread_job {
    outline shape;
    statement *loop;
} thread_job;

static expression *declare_index(unit *source, statement_list *list, const statement *loop, const char *stem,
                                 expression *value)
{
    statement *made =
        new_declaration(source, loop->place, new_variable(source, stem, loop->place, loop->variable->type));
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

    const bool is_aligned = !loop->begin || is_null_constant(loop->begin);
    shape->first_traits = (integer_traits){.is_aligned = is_aligned, .is_natural = is_aligned};
    bind_variable(shape, loop->variable, open_outline(shape, at, first->symbol));
    copy_thread(shape, loop->body);
    statement *rounds = new_statement(source, STATEMENT_FOR, at, NULL);
    rounds->body = close_outline(shape);
    const token *turns_needed_at = shape->result.function->function->turns_needed_at;
    if (turns_needed_at) {
        give_up(shape, turns_needed_at, "this may count on a CPU's running a block's threads in turn");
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
        state->function->function->tests_device_at = seen->place;
    }
}

/* On a CPU, a block's threads share one argument with hooks, and code for a CPU alone is free of the rules. */
static void find_need_for_turns(unit *source, const kernel *root)
{
    const symbol_list functions = functions_under(source, root);
    const token *found = NULL;
    for (size_t k = 0; k < root->arguments.count; k++) {
        const argument *next = &root->arguments.items[k];
        found = next->kind == RQ_PARAMETER_HOOKS && !is_array_sum(next) ? root->function->place : found;
    }
    for (size_t k = 0; !found && k < functions.count; k++) {
        found = functions.items[k]->function->tests_device_at;
    }
    for (size_t k = 0; found && k < functions.count; k++) {
        functions.items[k]->function->turns_needed_at = found;
    }
}

static void survey_unit(void *data)
{
    survey *state = data;
    unit *source = state->source;
    for (size_t k = 0; k < source->functions.count; k++) {
        state->function = source->functions.items[k];
        visit_statement(&state->walk, state->function->function->body);
    }
    for (size_t k = 0; k < source->kernels.count; k++) {
        if (source->kernels.items[k].rank == 0) {
            find_need_for_turns(source, &source->kernels.items[k]);
        }
    }
}

spreading_list spread_thread_loops(unit *source, bool wants_rounds)
{
    survey state = {{survey_expression, survey_statement}, .source = source};
    run_on_tree(source->run, survey_unit, &state);
    for (size_t k = 0; wants_rounds && k < state.found.count; k++) {
        spreading *next = &state.found.items[k];
        thread_job job = {{.source = source, .result = *next}, next->thread_loop};
        *next = attempt_round(&job.shape, make_thread_round);
    }
    return state.found;
}
