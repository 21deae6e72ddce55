/* Makes the round of a loop kernel: a function that inlines the kernel's own. */
#include "outline.h"

typedef struct kernel_job {
    outline shape;
    const entry_point *spread;
} kernel_job;

/* if (can_run) { round } return can_run; */
static statement *body_of_round(outline *shape)
{
    unit *source = shape->source;
    const token *at = shape->root->place;
    statement *round = close_outline(shape), *choice = new_statement(source, STATEMENT_IF, at, can_run(shape));
    statement_list body = {0};
    choice->body = round;
    add_statement(&body, choice);
    add_statement(&body, new_statement(source, STATEMENT_RETURN, at, can_run(shape)));
    return new_block(source, at, body);
}

/* What a lane has in place of the kernel's argument, given the round's parameter. */
static expression *argument_of_lane(outline *shape, const argument *taken, symbol *parameter)
{
    unit *source = shape->source;
    if (!taken->mechanism) {
        return taken->fixed_value ? taken->fixed_value : name_of(source, parameter->place, parameter);
    }
    if (!taken->mechanism->reduces && !taken->mechanism->sums) {
        give_up(shape, parameter->place, "this parameter has hooks");
    }
    local *state = new_local(shape, "rq_state", parameter->place, parameter->type);
    state->mechanism = taken->mechanism;
    state->all_lanes = parameter;
    state->varies = true;
    parameter->type = derive(source->run, TYPE_POINTER, basic_type(TYPE_VOID));
    return name_of(source, parameter->place, state->symbol);
}

static void make_kernel_round(void *data)
{
    kernel_job *job = data;
    outline *shape = &job->shape;
    unit *source = shape->source;
    const symbol *written = job->spread->kernel->function;
    const size_t rank = (size_t)job->spread->kernel->rank;

    signature *takes = allocate(source->run, sizeof *takes);
    takes->is_prototype = true;
    for (size_t k = 0; k < written->type->signature->parameters.count; k++) {
        const symbol *next = written->type->signature->parameters.items[k];
        APPEND(source->run, takes->parameters, new_variable(source, "rq_given", written->place, next->type));
        takes->parameters.items[k]->place = next->place ? next->place : written->place;
    }
    expression *index = open_outline(shape, written->place, takes->parameters.items[rank - 1]);
    expression_list arguments = {0};
    for (size_t k = 0; k < takes->parameters.count; k++) {
        symbol *next = takes->parameters.items[k];
        expression *passed = k >= rank ? argument_of_lane(shape, &job->spread->arguments.items[k - rank], next)
                                       : name_of(source, written->place, next);
        APPEND(source->run, arguments, k == rank - 1 ? index : passed);
    }
    copy_function(shape, written->place, written, arguments);

    const function known = {.body = body_of_round(shape), .is_always_inline = true};
    type *of = derive(source->run, TYPE_FUNCTION, basic_type(TYPE_BOOL));
    of->signature = takes;
    symbol *round = new_variable(source, "rq_round", written->place, of);
    round->kind = SYMBOL_FUNCTION;
    round->printed_name = format(source->run, "rq_vector_round_of_%s", job->spread->name);
    round->function = duplicate(source->run, &known, sizeof known);
    APPEND(source->run, source->functions, round);
}

spreading spread_iterations(unit *source, const entry_point *spread)
{
    kernel_job job = {{.source = source, .keeps_names = true}, spread};
    return attempt_round(&job.shape, make_kernel_round);
}
